package sigma

import (
	"bytes"
	"hash/maphash"

	"lymer/internal/event"
)

const (
	memoSlots   = 1 << 13
	memoBytes   = 2 << 20
	memoLongest = 32 << 10
	memoEnd     = 512
)

// A memo remembers which atoms a stored value made true, since image paths, call
// traces and command lines repeat. It starts afresh when its memory is used up.
type memo struct {
	seed  maphash.Seed
	slots []memoSlot
	raw   []byte
	atoms []int32
}

type memoSlot struct {
	hash               uint64
	index              *fieldIndex
	encoding           *event.Encoding
	rawFrom, rawTo     uint32
	atomsFrom, atomsTo uint32
}

// recall returns the atoms of a field's value, and whether it is remembered. If not, pass hash to store.
func (m *memo) recall(index *fieldIndex, f event.Field) (atoms []int32, hash uint64, found bool) {
	if m.slots == nil {
		m.seed, m.slots, m.raw = maphash.MakeSeed(), make([]memoSlot, memoSlots), make([]byte, 0, memoBytes+memoLongest)
	}
	// The whole value is compared below, so its ends are enough to choose a slot.
	if size := len(f.Raw); size <= 2*memoEnd {
		hash = maphash.Bytes(m.seed, f.Raw)
	} else {
		hash = maphash.Bytes(m.seed, f.Raw[:memoEnd]) + 3*maphash.Bytes(m.seed, f.Raw[size-memoEnd:]) + uint64(size)
	}
	hash ^= index.salt
	slot := &m.slots[hash%memoSlots]
	if slot.hash != hash || slot.index != index || slot.encoding != f.Encoding || !bytes.Equal(m.raw[slot.rawFrom:slot.rawTo], f.Raw) {
		return nil, hash, false
	}
	return m.atoms[slot.atomsFrom:slot.atomsTo], hash, true
}

func (m *memo) store(index *fieldIndex, f event.Field, hash uint64, atoms []int32) {
	if len(f.Raw) > memoLongest {
		return
	}
	if len(m.raw)+4*len(m.atoms) > memoBytes {
		clear(m.slots)
		m.raw, m.atoms = m.raw[:0], m.atoms[:0]
	}
	slot := memoSlot{hash: hash, index: index, encoding: f.Encoding, rawFrom: uint32(len(m.raw)), atomsFrom: uint32(len(m.atoms))}
	m.raw, m.atoms = append(m.raw, f.Raw...), append(m.atoms, atoms...)
	slot.rawTo, slot.atomsTo = uint32(len(m.raw)), uint32(len(m.atoms))
	m.slots[hash%memoSlots] = slot
}
