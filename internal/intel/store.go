package intel

import (
	"encoding/binary"
	"iter"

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

func (s *store) key(p place) uint64 {
	return binary.LittleEndian.Uint64(s.blocks[p/blockSize][p%blockSize:])
}

func (s *store) text(p place) string {
	stored := s.blocks[p/blockSize][p%blockSize:]
	return event.Borrow(stored[entryHeader:][:binary.LittleEndian.Uint16(stored[8:])])
}

// An entry is a key and where it is stored.
type entry struct {
	key     uint64
	place   place
	inSlots bool // or only in the filter, as a stem is
}

// all yields every entry in rising order of place.
func (s *store) all() iter.Seq[entry] {
	return func(yield func(entry) bool) {
		for i, block := range s.blocks {
			for p := place(i * blockSize); int(p) < i*blockSize+len(block); {
				size := place(len(s.text(p)))
				if !yield(entry{s.key(p), p, size > 0}) {
					return
				}
				p += entryHeader + size
			}
		}
	}
}

// A span is the entries from one place up to, and without, another.
type span struct{ from, to place }
