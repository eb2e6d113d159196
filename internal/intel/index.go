package intel

import (
	"encoding/binary"
	"iter"
	"math/bits"

	"lymer/internal/event"
)

const (
	blockSize = 1 << 20
	// With their index, these two keep a Set under 200 MiB.
	maxStoreSize = 128 << 20
	maxEntries   = 4_000_000

	entryHeader = 10 // a key and the size of its text
)

// A store holds keys and the indicators' text, end to end in blocks that
// never move and that the collector need not look into.
type store struct {
	blocks         [][]byte
	entries, stems int
	// recentStems saves storing again what thousands of paths or URLs start with.
	recentStems [1024]uint64
}

// A place is an entry's offset in a store, counting every block as full.
type place uint32

func (s *store) end() place {
	if len(s.blocks) == 0 {
		return 0
	}
	return place((len(s.blocks)-1)*blockSize + len(s.blocks[len(s.blocks)-1]))
}

func (s *store) full() bool { return s.end() >= maxStoreSize || s.entries >= maxEntries }

func (s *store) add(key uint64, text string) {
	s.entries++
	s.write(key, text)
}

// addStem stores a key with no text, which is only for the filter.
func (s *store) addStem(key uint64) {
	if recent := &s.recentStems[key%uint64(len(s.recentStems))]; *recent != key {
		*recent = key
		s.stems++
		s.write(key, "")
	}
}

func (s *store) write(key uint64, text string) {
	if len(s.blocks) == 0 || len(s.blocks[len(s.blocks)-1])+entryHeader+len(text) > blockSize {
		s.blocks = append(s.blocks, make([]byte, 0, blockSize))
	}
	block := &s.blocks[len(s.blocks)-1]
	*block = append(binary.LittleEndian.AppendUint16(binary.LittleEndian.AppendUint64(*block, key), uint16(len(text))), text...)
}

func (s *store) at(p place) (key uint64, text string) {
	entry := s.blocks[p/blockSize][p%blockSize:]
	size := binary.LittleEndian.Uint16(entry[8:])
	return binary.LittleEndian.Uint64(entry), event.Borrow(entry[entryHeader:][:size])
}

// places yields the place of every entry and stem, rising.
func (s *store) places() iter.Seq[place] {
	return func(yield func(place) bool) {
		for i, block := range s.blocks {
			for at := 0; at < len(block); at += entryHeader + int(binary.LittleEndian.Uint16(block[at+8:])) {
				if !yield(place(i*blockSize + at)) {
					return
				}
			}
		}
	}
}

// A span is the entries from one place up to, and without, another.
type span struct{ from, to place }

// An index finds a store's entries by key.
type index struct {
	count int
	// filter is a Bloom filter of 16 bits a key. Unlike the slots, it fits in a processor's cache.
	filter []uint64
	// slots is open-addressed. Each holds a key's tag and its entry's place, or 0.
	slots []uint64
}

// newIndex leaves out the entries in withdrawn, which is in rising order.
func newIndex(s *store, withdrawn []span) index {
	x := index{filter: make([]uint64, (s.entries+s.stems)/4+1), slots: make([]uint64, s.entries*3/2+1)}
	for p := range s.places() {
		key, text := s.at(p)
		x.filter[scale(key, len(x.filter))] |= filterBits(key)
		for len(withdrawn) > 0 && withdrawn[0].to <= p {
			withdrawn = withdrawn[1:]
		}
		if text == "" || len(withdrawn) > 0 && withdrawn[0].from <= p {
			continue
		}
		// Of two spellings the lesser is kept, so that the order of the lists does not matter.
		slot := x.slot(key, s)
		if *slot == 0 {
			x.count++
		} else if _, held := s.at(place(*slot)); held <= text {
			continue
		}
		*slot = tag(key)<<32 | uint64(p)
	}
	return x
}

func (x *index) mayHold(key uint64) bool {
	return filterBits(key)&^x.filter[scale(key, len(x.filter))] == 0
}

// slot returns the slot that holds key, or the empty one where it belongs.
func (x *index) slot(key uint64, s *store) *uint64 {
	for i := scale(key, len(x.slots)); ; i++ {
		if i == len(x.slots) {
			i = 0
		}
		slot := &x.slots[i]
		if *slot == 0 {
			return slot
		}
		if *slot>>32 == tag(key) {
			if held, _ := s.at(place(*slot)); held == key {
				return slot
			}
		}
	}
}

// scale picks one of size positions by key's high bits. The low ones make its tag and its filterBits.
func scale(key uint64, size int) int {
	position, _ := bits.Mul64(key, uint64(size))
	return int(position)
}

func tag(key uint64) uint64 { return key&0xffffffff | 1 }

func filterBits(key uint64) uint64 {
	return 1<<(key&63) | 1<<(key>>6&63) | 1<<(key>>12&63) | 1<<(key>>18&63)
}
