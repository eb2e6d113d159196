package xml

import (
	"bytes"
	"strconv"
	"strings"
	"unicode/utf8"

	"lymer/internal/event"
)

const cdataOpen, cdataClose = "<![CDATA[", "]]>"

func encodingOf(value string) *event.Encoding {
	if strings.IndexByte(value, '&') >= 0 || strings.HasPrefix(value, cdataOpen) {
		return escaped
	}
	return nil
}

// escaped keeps an ampersand that begins none of XML's references. html.UnescapeString would turn "&copy" in a command into a sign.
var escaped = &event.Encoding{Append: func(dst, raw []byte) []byte {
	for {
		at := bytes.IndexAny(raw, "&<")
		if at < 0 {
			return append(dst, raw...)
		}
		dst, raw = append(dst, raw[:at]...), raw[at:]
		if inside, found := bytes.CutPrefix(raw, []byte(cdataOpen)); found {
			inside, raw, _ = bytes.Cut(inside, []byte(cdataClose))
			dst = append(dst, inside...)
		} else if r, size := reference(event.Borrow(raw)); size > 0 {
			dst, raw = utf8.AppendRune(dst, r), raw[size:]
		} else {
			dst, raw = append(dst, raw[0]), raw[1:]
		}
	}
}}

func reference(text string) (r rune, size int) {
	end := strings.IndexByte(text[:min(len(text), len("&#x0010FFFF;"))], ';')
	if text[0] != '&' || end < 0 {
		return 0, 0
	}
	switch text[1:end] {
	case "lt":
		return '<', end + 1
	case "gt":
		return '>', end + 1
	case "amp":
		return '&', end + 1
	case "quot":
		return '"', end + 1
	case "apos":
		return '\'', end + 1
	}
	digits, numeric := strings.CutPrefix(text[1:end], "#")
	base := 10
	if hex, found := strings.CutPrefix(digits, "x"); found {
		digits, base = hex, 16
	}
	if code, err := strconv.ParseUint(digits, base, 21); numeric && err == nil {
		return rune(code), end + 1
	}
	return 0, 0
}

func isPaddedHex(value string) bool {
	return len(value) > len("0x0") && strings.HasPrefix(value, "0x0") && strings.TrimLeft(value[2:], "0123456789abcdef") == ""
}

var unpadded = &event.Encoding{Append: func(dst, raw []byte) []byte {
	digits := bytes.TrimLeft(raw[2:len(raw)-1], "0")
	return append(append(append(dst, "0x"...), digits...), raw[len(raw)-1])
}}
