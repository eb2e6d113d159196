package intel

import (
	"math/bits"
	"runtime"
)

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
	// A page that is read before it is first written faults twice.
	clear(x.filter)
	clear(x.slots)
	// Entries go in by batches, so that their waits for memory overlap.
	batch := make([]entry, 0, 256)
	for e := range s.all() {
		for len(withdrawn) > 0 && withdrawn[0].to <= e.place {
			withdrawn = withdrawn[1:]
		}
		e.inSlots = e.inSlots && (len(withdrawn) == 0 || e.place < withdrawn[0].from)
		if batch = append(batch, e); len(batch) == cap(batch) {
			x.insert(batch, s)
			batch = batch[:0]
		}
	}
	x.insert(batch, s)
	return x
}

func (x *index) insert(batch []entry, s *store) {
	var fetched uint64
	for _, e := range batch {
		x.filter[scale(e.key, len(x.filter))] |= filterBits(e.key)
		fetched |= x.slots[scale(e.key, len(x.slots))]
	}
	runtime.KeepAlive(fetched) // the slots were read only to bring them into the cache
	for _, e := range batch {
		if !e.inSlots {
			continue
		}
		slot := x.slot(e.key, s)
		if *slot == 0 {
			x.count++
		} else if s.text(place(*slot)) <= s.text(e.place) {
			continue // of two spellings the lesser is kept, so that the order of the lists does not matter
		}
		*slot = tag(e.key)<<32 | uint64(e.place)
	}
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
		if *slot == 0 || *slot>>32 == tag(key) && s.key(place(*slot)) == key {
			return slot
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
