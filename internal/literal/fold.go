package literal

import (
	"encoding/binary"
	"slices"
	"unicode"
	"unicode/utf8"
)

// Fold returns text in the one letter case that searches use.
func Fold(text string) string {
	for i := range len(text) {
		if c := text[i]; c >= utf8.RuneSelf || 'A' <= c && c <= 'Z' {
			return string(AppendFolded(nil, []byte(text)))
		}
	}
	return text
}

// AppendFolded appends text in lower case. A letter outside ASCII never folds
// into it, so a search for ASCII words may skip the folding.
func AppendFolded(dst, text []byte) []byte {
	const ones = 0x0101010101010101
	dst = slices.Grow(dst, len(text))
	for len(text) > 0 {
		if len(text) >= 8 {
			if eight := binary.LittleEndian.Uint64(text); eight&(0x80*ones) == 0 {
				upper := (eight + (0x80-'A')*ones) &^ (eight + (0x80-'Z'-1)*ones) & (0x80 * ones)
				dst, text = binary.LittleEndian.AppendUint64(dst, eight|upper>>2), text[8:]
				continue
			}
		}
		if text[0] < utf8.RuneSelf {
			dst, text = append(dst, lowerASCII(text[0])), text[1:]
			continue
		}
		r, size := utf8.DecodeRune(text)
		if lower := unicode.ToLower(r); lower != r && lower >= utf8.RuneSelf {
			dst = utf8.AppendRune(dst, lower)
		} else {
			dst = append(dst, text[:size]...)
		}
		text = text[size:]
	}
	return dst
}

func lowerASCII(c byte) byte {
	if c-'A' <= 'Z'-'A' {
		return c + 'a' - 'A'
	}
	return c
}
