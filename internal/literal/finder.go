package literal

import (
	"encoding/binary"
	"slices"
	"unsafe"
)

// A Finder finds the words that occur anywhere in a text, whatever the text's
// ASCII letter case.
//
// It files each word under a gram: a few of its bytes that look rare. A scan
// hashes the text's grams and compares words only where a small table says that
// one is filed. Unlike an automaton's, its steps do not wait for one another, it
// builds in a millisecond, and when all words are long it can skip positions.
type Finder struct {
	tiers []*tier
}

// A tier holds the words that share a gram width.
type tier struct {
	width   int
	mask    uint32 // keeps the gram's bytes of a four-byte load
	stride  int    // every word is filed under this many consecutive grams
	shift   uint32
	filter  []uint8  // by hash: whether any entry has it
	starts  []uint32 // by hash/bucketSlots: where its entries begin
	entries []entry
	words   []Word
	masks   *nibbleMasks // set when the words are few and there is a vector unit
}

type entry struct {
	gram         uint32
	offset, word int32
}

const (
	caseBits    = 0x20202020
	multiplier  = 0x9e3779b1
	maxStride   = 8
	bucketSlots = 8
	vectorReach = 35 // the bytes that skipVector reads in one step
)

// NewFinder indexes words, none of which may be empty.
func NewFinder(words []Word) *Finder { return newFinder(words, hasVector()) }

func newFinder(words []Word, vector bool) *Finder {
	byWidth := map[int][]Word{}
	for _, word := range words {
		width := min(len(word.Text), 4)
		if width == 3 {
			width = 2
		}
		byWidth[width] = append(byWidth[width], word)
	}
	f := &Finder{}
	for _, width := range []int{4, 2, 1} {
		if len(byWidth[width]) > 0 {
			f.tiers = append(f.tiers, newTier(byWidth[width], width, vector && len(byWidth[width]) <= vectorWords))
		}
	}
	return f
}

func (t *tier) gramAt(text string, at int) uint32 {
	if len(text)-at < 4 {
		return t.lastGram(text[at:])
	}
	return (binary.NativeEndian.Uint32(unsafe.Slice(unsafe.StringData(text[at:]), 4)) | caseBits) & t.mask
}

func (t *tier) lastGram(tail string) uint32 {
	var four [4]byte
	copy(four[:], tail)
	return (binary.NativeEndian.Uint32(four[:]) | caseBits) & t.mask
}

func (t *tier) hash(gram uint32) uint32 { return gram * multiplier >> (t.shift & 31) }

// Scan marks the ids of the words found.
func (f *Finder) Scan(text string, marks *Marks) {
	for _, t := range f.tiers {
		t.scan(text, marks)
	}
}

// Any reports whether text holds any word.
func (f *Finder) Any(text string) bool {
	return slices.ContainsFunc(f.tiers, func(t *tier) bool { return t.scan(text, nil) })
}

// scan stops at the first word, and reports it, when marks is nil.
func (t *tier) scan(text string, marks *Marks) bool {
	for at, last := 0, len(text)-t.width; at <= last; {
		var stop int
		if t.masks == nil || len(text) < vectorReach {
			at = t.skip(text, at)
			stop = at + 3*t.stride
		} else {
			at = skipVector(t.masks, text, at)
			if stop = at; at > len(text)-vectorReach {
				// A last step that overlaps the one before leaves few positions to test singly.
				at = max(at, skipVector(t.masks, text, len(text)-vectorReach))
				stop = last
			}
		}
		for stop = min(stop, last); at <= stop; at += t.stride {
			if gram := t.gramAt(text, at); t.filter[t.hash(gram)] != 0 && t.confirm(text, at, gram, marks) {
				return true
			}
		}
	}
	return false
}

// skip passes over positions four at a time while none has a filed gram. This
// loop sees every byte of every event, so it does without bounds checks: the
// loads end before the text does, and a hash is below the filter's length.
func (t *tier) skip(text string, at int) int {
	base, filter := unsafe.Pointer(unsafe.StringData(text)), unsafe.Pointer(unsafe.SliceData(t.filter))
	stride, mask, shift := t.stride, t.mask, t.shift&31
	filed := func(at int) uint8 {
		gram := (binary.NativeEndian.Uint32((*[4]byte)(unsafe.Add(base, at))[:]) | caseBits) & mask
		return *(*uint8)(unsafe.Add(filter, gram*multiplier>>shift))
	}
	for last := len(text) - 3*stride - 4; at <= last; at += 4 * stride {
		if filed(at)|filed(at+stride)|filed(at+2*stride)|filed(at+3*stride) != 0 {
			break
		}
	}
	return at
}

func (t *tier) confirm(text string, at int, gram uint32, marks *Marks) bool {
	bucket := t.hash(gram) / bucketSlots
	for _, e := range t.entries[t.starts[bucket]:t.starts[bucket+1]] {
		start := at - int(e.offset)
		if e.gram != gram || start < 0 || !hasPrefixFold(text[start:], t.words[e.word].Text) {
			continue
		}
		if marks == nil {
			return true
		}
		marks.Add(t.words[e.word].IDs...)
	}
	return false
}

func hasPrefixFold(text, folded string) bool {
	if len(text) < len(folded) {
		return false
	}
	for i := range len(folded) {
		if lowerASCII(text[i]) != folded[i] {
			return false
		}
	}
	return true
}
