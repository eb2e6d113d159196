package json

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"lymer/internal/event"
)

// converterFor returns what mends the values of a field that exporters spell their own way, or nil.
func converterFor(name *event.Name) func(event.Field) *event.Encoding {
	switch {
	case strings.HasSuffix(strings.ToLower(name.Text), "guid"):
		return func(f event.Field) *event.Encoding {
			if len(f.Raw) == 36 && f.Raw[8] == '-' && f.Raw[23] == '-' {
				return bareGUID
			}
			return f.Encoding
		}
	case name.Role == event.Header && name.Text == "Keywords":
		return numberAsHex
	case name.Role == event.Header && name.Text == "Level":
		return func(f event.Field) *event.Encoding {
			if len(f.Raw) > 1 {
				return namedLevel
			}
			return f.Encoding
		}
	}
	return nil
}

// hexFields are those that Windows writes in hex, besides logon ids, and Velociraptor as numbers.
var hexFields = []string{
	"AccessMask", "GrantedAccess", "HandleId", "NewProcessId", "CallerProcessId",
	"Status", "SubStatus", "TicketOptions", "TicketEncryptionType",
}

func hexConverterFor(name *event.Name) func(event.Field) *event.Encoding {
	if strings.HasSuffix(name.Text, "LogonId") || slices.Contains(hexFields, name.Text) {
		return numberAsHex
	}
	return nil
}

func numberAsHex(f event.Field) *event.Encoding {
	if f.Encoding == nil {
		return decimalMask
	}
	return f.Encoding
}

var bareGUID = &event.Encoding{Append: func(dst, raw []byte) []byte {
	return append(event.JSON.Append(append(dst, '{'), raw), '}')
}}

// decimalMask writes 64 bits in hex, whether they came signed or not.
var decimalMask = &event.Encoding{Append: func(dst, raw []byte) []byte {
	digits, negative := strings.CutPrefix(event.Borrow(raw), "-")
	mask, err := strconv.ParseUint(digits, 10, 64)
	if err != nil {
		return append(dst, raw...)
	}
	if negative {
		mask = -mask
	}
	return strconv.AppendUint(append(dst, "0x"...), mask, 16)
}}

var namedLevel = &event.Encoding{Append: func(dst, raw []byte) []byte {
	for i, names := range [][2]string{{"critical"}, {"error"}, {"warning"}, {"information", "info"}, {"verbose", "debug"}} {
		if text := event.Borrow(raw); text != "" && (strings.EqualFold(text, names[0]) || strings.EqualFold(text, names[1])) {
			return append(dst, byte('1'+i))
		}
	}
	return event.JSON.Append(dst, raw)
}}

// unescapeXML mends the values that NXLog copies from the event's XML with their &gt; and &amp; still in.
func unescapeXML(e *event.Event) {
	if !bytes.Contains(e.Raw[0], []byte("&")) && !bytes.Contains(e.Raw[1], []byte("&")) {
		return
	}
	for i := range e.Fields {
		if f := &e.Fields[i]; f.Name.Role == event.Payload && f.Encoding == event.JSON && bytes.Contains(f.Raw, []byte("&")) {
			f.Encoding, e.Raw = escapedXML, [2][]byte{}
		}
	}
}

var (
	xmlEntities = strings.NewReplacer("&lt;", "<", "&gt;", ">", "&amp;", "&", "&quot;", `"`, "&apos;", "'")
	escapedXML  = &event.Encoding{Append: func(dst, raw []byte) []byte {
		start := len(dst)
		dst = event.JSON.Append(dst, raw)
		return append(dst[:start], xmlEntities.Replace(event.Borrow(dst[start:]))...)
	}}
)
