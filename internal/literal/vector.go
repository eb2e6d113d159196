package literal

import (
	"encoding/binary"
	"slices"
)

// vectorWords is the most words for which nibbleMasks still pass over nearly all text.
const vectorWords = 40

const caseNibble = caseBits >> 4 & 15

// nibbleMasks sort a few grams into eight buckets, a bit each, for a vector unit
// to test 32 positions at once. They are indexed by a byte's place in the gram,
// its low or high nibble, and that nibble's value. A position is worth a look
// when one bucket's bit is set in all eight look-ups.
type nibbleMasks [4][2][16]uint8

func newNibbleMasks(entries []entry, width int) *nibbleMasks {
	var grams []string
	for _, e := range entries {
		grams = append(grams, string(binary.NativeEndian.AppendUint32(nil, e.gram)))
	}
	// Like grams share a bucket, where they add the fewest combinations that no word has.
	slices.Sort(grams)
	grams = slices.Compact(grams)
	var masks nibbleMasks
	for i, gram := range grams {
		bucket := uint8(1) << (i * 8 / len(grams))
		for place := range masks {
			low, high := &masks[place][0], &masks[place][1]
			for nibble := range byte(16) {
				if place >= width || nibble == gram[place]&15 {
					low[nibble] |= bucket
				}
				if place >= width || nibble|caseNibble == gram[place]>>4 {
					high[nibble] |= bucket
				}
			}
		}
	}
	return &masks
}
