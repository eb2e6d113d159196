package lines

import (
	"encoding/hex"
	"strings"
	"unicode/utf8"

	"lymer/internal/event"
)

var backslashes = &event.Encoding{Append: appendUnescaped}

// AddEscaped adds a field whose writer spells awkward bytes as C does: \x22, \" and \\.
func AddEscaped(e *event.Event, name *event.Name, text string) {
	if strings.IndexByte(text, '\\') < 0 {
		e.AddText(name, text)
		return
	}
	e.Add(name, event.Bytes(text), backslashes)
}

// appendUnescaped leaves binary data as it was written, since a field holds text.
func appendUnescaped(dst, raw []byte) []byte {
	start := len(dst)
	for i := 0; i < len(raw); i++ {
		c := [1]byte{raw[i]}
		switch rest := raw[i+1:]; {
		case c[0] != '\\' || len(rest) == 0:
		case rest[0] == '\\' || rest[0] == '"':
			c[0], i = rest[0], i+1
		case rest[0] == 'x' && len(rest) >= 3:
			if _, err := hex.Decode(c[:], rest[1:3]); err == nil {
				i += 3
			}
		}
		dst = append(dst, c[0])
	}
	if !utf8.Valid(dst[start:]) {
		return append(dst[:start], raw...)
	}
	return dst
}
