package intel

import (
	"encoding/binary"
	"net/netip"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"lymer/internal/event"
)

// What a byte can be part of. Capitals are in no class, since text is lowered first.
const (
	hexByte = 1 << iota
	otherWordByte
)

var byteClasses = func() (table [256]uint8) {
	for c := range table {
		switch {
		case '0' <= c && c <= '9', 'a' <= c && c <= 'f':
			table[c] = hexByte
		case 'g' <= c && c <= 'z', c == '-', c == '_', c >= utf8.RuneSelf:
			table[c] = otherWordByte
		}
	}
	return table
}()

func inWord(c byte) bool { return byteClasses[c] != 0 }

// firstToken returns the word, or the one other byte, that starts text, which is in lower
// case and not empty. A word may hold dots, but not at its ends; dots is 1 if it does, else 0.
func firstToken(text string) (token string, dots uint8) {
	if !inWord(text[0]) {
		return text[:1], 0
	}
	end := 1
	for {
		for end < len(text) && inWord(text[end]) {
			end++
		}
		next := end
		for next < len(text) && text[next] == '.' {
			next++
		}
		if next == len(text) || !inWord(text[next]) {
			return text[:end], dots
		}
		end, dots = next, 1
	}
}

// after returns what follows text's first token. A run of backslashes counts as one, since scripts double them.
func after(text, token string) string {
	end := len(token)
	for token[0] == '\\' && end < len(text) && text[end] == '\\' {
		end++
	}
	return text[end:]
}

const (
	eachByte = 0x0101010101010101
	highBits = 0x80 * eachByte
)

func appendLower(dst []byte, text string) []byte {
	dst = slices.Grow(dst, len(text))
	for len(text) > 0 {
		if len(text) >= 8 {
			if eight := binary.LittleEndian.Uint64(event.Bytes(text)); eight&highBits == 0 {
				// One sum reaches a byte's high bit from A on, and the other past Z.
				capitals := (eight + (0x80-'A')*eachByte) &^ (eight + (0x7f-'Z')*eachByte) & highBits
				dst, text = binary.LittleEndian.AppendUint64(dst, eight|capitals>>2), text[8:]
				continue
			}
		}
		if c := text[0]; c < utf8.RuneSelf {
			if c-'A' <= 'Z'-'A' {
				c += 'a' - 'A'
			}
			dst, text = append(dst, c), text[1:]
			continue
		}
		r, size := utf8.DecodeRuneInString(text)
		dst, text = utf8.AppendRune(dst, unicode.ToLower(r)), text[size:]
	}
	return dst
}

func isASCII(text string) bool {
	var seen uint64
	for ; len(text) >= 8; text = text[8:] {
		seen |= binary.LittleEndian.Uint64(event.Bytes(text))
	}
	for i := range len(text) {
		seen |= uint64(text[i])
	}
	return seen&highBits == 0
}

// isHash knows MD5, SHA-1 and SHA-256, in lower case.
func isHash(text string) bool {
	if len(text) != 32 && len(text) != 40 && len(text) != 64 {
		return false
	}
	common := uint8(hexByte)
	for i := range len(text) {
		common &= byteClasses[text[i]]
	}
	return common != 0
}

// The two parsers stand in for netip.ParseAddr, which allocates an error for every word that is no address.

func parseIPv4(text string) (address netip.Addr, ok bool) {
	if len(text) < len("0.0.0.0") || text[0] > '9' {
		return address, false
	}
	var octets [4]byte
	for i := range octets {
		value, size := leadingNumber(text, 10, 3)
		if size == 0 || value > 255 || size > 1 && text[0] == '0' {
			return address, false
		}
		octets[i], text = byte(value), text[size:]
		if i < len(octets)-1 {
			if text, ok = strings.CutPrefix(text, "."); !ok {
				return address, false
			}
		}
	}
	return netip.AddrFrom4(octets), text == ""
}

// parseIPv6 leaves out the form that ends in an IPv4 address, which is found as that.
func parseIPv6(text string) (address netip.Addr, ok bool) {
	before, after, shortened := strings.Cut(text, "::")
	var front, back [16]byte
	frontSize, frontOK := parseGroups(before, &front)
	backSize, backOK := parseGroups(after, &back)
	if !frontOK || !backOK || shortened != (frontSize+backSize < len(front)) || frontSize+backSize > len(front) {
		return address, false
	}
	copy(front[len(front)-backSize:], back[:backSize])
	return netip.AddrFrom16(front), true
}

func parseGroups(text string, out *[16]byte) (size int, ok bool) {
	for more := text != ""; more; size += 2 {
		var group string
		group, text, more = strings.Cut(text, ":")
		value, digits := leadingNumber(group, 16, 4)
		if digits == 0 || digits < len(group) || size == len(out) {
			return 0, false
		}
		binary.BigEndian.PutUint16(out[size:], uint16(value))
	}
	return size, true
}

func leadingNumber(text string, base, maxDigits int) (value, digits int) {
	for ; digits < min(len(text), maxDigits); digits++ {
		c := text[digits]
		digit := int(c&0xf + c>>6*9)
		if byteClasses[c] != hexByte || digit >= base {
			break
		}
		value = value*base + digit
	}
	return value, digits
}
