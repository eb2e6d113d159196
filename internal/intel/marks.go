package intel

import (
	"encoding/binary"
	"math/bits"
	"unicode"
	"unicode/utf8"

	"lymer/internal/event"
)

// Text is tested eight bytes at a time, which spares the processor a guess at
// each. A test's result is its marks: the high bit of each byte that passes.
const (
	eachByte = 0x0101010101010101
	allMarks = 0x80 * eachByte
)

// eightAt returns the bytes of text from at on, padded with zeros.
func eightAt(text string, at int) (eight uint64) {
	if len(text) >= 8 {
		from := min(at, len(text)-8)
		return binary.LittleEndian.Uint64(event.Bytes(text)[from:]) >> (8 * uint(at-from))
	}
	for i := len(text) - 1; i >= at; i-- {
		eight = eight<<8 | uint64(text[i])
	}
	return eight
}

// between marks the ASCII bytes from low to high. One sum reaches a byte's high bit at low, and the other past high.
func between(eight, low, high uint64) uint64 {
	ascii := eight &^ allMarks
	return (ascii + (0x80-low)*eachByte) &^ (ascii + (0x7f-high)*eachByte) &^ eight & allMarks
}

func hexMarks(eight uint64) uint64 { return between(eight, '0', '9') | between(eight, 'a', 'f') }

// wordMarks marks letters, digits, hyphens, underscores and all that is not ASCII.
func wordMarks(eight uint64) uint64 {
	return between(eight, '0', '9') | between(eight, 'a', 'z') | between(eight, '-', '-') | between(eight, '_', '_') | eight&allMarks
}

// marked counts the bytes before the first that has no mark.
func marked(marks uint64) int { return bits.TrailingZeros64(marks^allMarks) / 8 }

// hexSize counts the hex digits that text starts with.
func hexSize(text string) int {
	for size := 0; ; size += 8 {
		if marks := hexMarks(eightAt(text, size)); marks != allMarks {
			return size + marked(marks)
		}
	}
}

// wordEnd returns the position of the first byte from at on that is not inWord.
func wordEnd(text string, at int) int {
	for ; ; at += 8 {
		if marks := wordMarks(eightAt(text, at)); marks != allMarks {
			return at + marked(marks)
		}
	}
}

func isASCII(text string) bool {
	var seen uint64
	for at := 0; at < len(text); at += 8 {
		seen |= eightAt(text, at)
	}
	return seen&allMarks == 0
}

func appendLower(dst []byte, text string) []byte {
	for at := 0; at < len(text); {
		if eight := eightAt(text, at); eight&allMarks == 0 {
			size := min(len(text)-at, 8)
			dst = binary.LittleEndian.AppendUint64(dst, eight|between(eight, 'A', 'Z')>>2)
			dst, at = dst[:len(dst)-8+size], at+size
		} else {
			r, size := utf8.DecodeRuneInString(text[at:])
			dst, at = utf8.AppendRune(dst, unicode.ToLower(r)), at+size
		}
	}
	return dst
}
