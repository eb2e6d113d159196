package intel

import (
	"encoding/binary"
	"net/netip"
	"strings"
	"unicode"
	"unicode/utf8"
)

// cutToken takes a word or one other byte from text, which is in lower case and
// not empty. A word may hold dots, but not at its ends. A run of backslashes
// counts as one, since scripts double them.
func cutToken(text string) (token, rest string) {
	if text[0] == '\\' {
		return text[:1], strings.TrimLeft(text, `\`)
	}
	end := 1
	if inWord(text[0]) {
		for i := 1; i < len(text) && (inWord(text[i]) || text[i] == '.'); i++ {
			if text[i] != '.' {
				end = i + 1
			}
		}
	}
	return text[:end], text[end:]
}

func inWord(c byte) bool { return wordBytes[c] }

var wordBytes = func() (table [256]bool) {
	for c := range table {
		table[c] = 'a' <= c && c <= 'z' || '0' <= c && c <= '9' || c == '-' || c == '_' || c >= utf8.RuneSelf
	}
	return table
}()

func appendLower(dst []byte, text string) []byte {
	start := len(dst)
	dst = append(dst, text...)
	ascii := dst[start:]
	for i, c := range ascii {
		if 'A' <= c && c <= 'Z' {
			ascii[i] = c + 'a' - 'A'
		} else if c >= utf8.RuneSelf {
			dst = dst[:start+i]
			for _, r := range text[i:] {
				dst = utf8.AppendRune(dst, unicode.ToLower(r))
			}
			break
		}
	}
	return dst
}

const hexDigits = "0123456789abcdef"

// isHash knows MD5, SHA-1 and SHA-256, in lower case.
func isHash(text string) bool {
	return (len(text) == 32 || len(text) == 40 || len(text) == 64) && strings.Trim(text, hexDigits) == ""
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
		digit := strings.IndexByte(hexDigits[:base], text[digits])
		if digit < 0 {
			break
		}
		value = value*base + digit
	}
	return value, digits
}
