package evtx

import (
	"bytes"
	"encoding/binary"
	"math"
	"strconv"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"lymer/internal/event"
)

// The types of values.
const (
	typeNull       = 0x00
	typeString     = 0x01
	typeANSI       = 0x02
	typeInt8       = 0x03
	typeUint8      = 0x04
	typeInt16      = 0x05
	typeUint16     = 0x06
	typeInt32      = 0x07
	typeUint32     = 0x08
	typeInt64      = 0x09
	typeUint64     = 0x0a
	typeReal32     = 0x0b
	typeReal64     = 0x0c
	typeBool       = 0x0d
	typeBinary     = 0x0e
	typeGUID       = 0x0f
	typeSize       = 0x10
	typeFileTime   = 0x11
	typeSystemTime = 0x12
	typeSID        = 0x13
	typeHex32      = 0x14
	typeHex64      = 0x15
	typeXML        = 0x21 // binary XML
	typeXMLText    = 0x23

	flagArray = 0x80
)

// An appender writes a value as text. One whose size does not fit its type comes out as hex digits.
type appender = func(dst, raw []byte) []byte

var (
	unsignedEncoding = &event.Encoding{Append: appendUnsigned, Scalar: true}
	fileTimeEncoding = &event.Encoding{Append: appendFileTime, Scalar: true}
	encodings        = encodingsByType()
)

func encodingsByType() (table [256]*event.Encoding) {
	scalar := func(write appender) *event.Encoding { return &event.Encoding{Append: write, Scalar: true} }
	unknown := scalar(appendBinary)
	for kind := range table {
		table[kind] = unknown
	}
	signed, hex, float := scalar(appendSigned), scalar(appendHex), &event.Encoding{Append: appendReal}
	for _, t := range []struct {
		kind     int
		encoding *event.Encoding
		cut      cutter
	}{
		{typeString, event.UTF16, terminated(2)},
		{typeANSI, &event.Encoding{Append: appendANSI}, terminated(1)},
		{typeInt8, signed, fixed(1)},
		{typeUint8, unsignedEncoding, fixed(1)},
		{typeInt16, signed, fixed(2)},
		{typeUint16, unsignedEncoding, fixed(2)},
		{typeInt32, signed, fixed(4)},
		{typeUint32, unsignedEncoding, fixed(4)},
		{typeInt64, signed, fixed(8)},
		{typeUint64, unsignedEncoding, fixed(8)},
		{typeReal32, float, fixed(4)},
		{typeReal64, float, fixed(8)},
		{typeBool, scalar(appendBool), fixed(4)},
		{typeGUID, scalar(appendGUID), fixed(16)},
		{typeSize, hex, fixed(8)},
		{typeFileTime, fileTimeEncoding, fixed(8)},
		{typeSystemTime, scalar(appendSystemTime), fixed(16)},
		{typeSID, scalar(appendSID), cutSID},
		{typeHex32, hex, fixed(4)},
		{typeHex64, hex, fixed(8)},
		{typeXMLText, &event.Encoding{Append: appendXMLText}, terminated(2)},
	} {
		table[t.kind], table[t.kind|flagArray] = t.encoding, array(t.encoding.Append, t.cut)
	}
	return table
}

// A cutter takes the first item off an array that is not empty.
type cutter func(raw []byte) (item, rest []byte)

func array(write appender, cut cutter) *event.Encoding {
	return &event.Encoding{Append: func(dst, raw []byte) []byte {
		for len(raw) > 0 {
			var item []byte
			item, raw = cut(raw)
			if dst = write(dst, item); len(raw) > 0 {
				dst = append(dst, '\n')
			}
		}
		return dst
	}}
}

func fixed(size int) cutter {
	return func(raw []byte) (item, rest []byte) { return cutAt(raw, size) }
}

func cutAt(raw []byte, size int) (item, rest []byte) {
	size = min(size, len(raw))
	return raw[:size], raw[size:]
}

// terminated cuts strings whose characters, and the NUL that ends them, are width bytes wide.
func terminated(width int) cutter {
	return func(raw []byte) (item, rest []byte) {
		for at := 0; at+width <= len(raw); at += width {
			if raw[at]|raw[at+width-1] == 0 {
				return raw[:at], raw[at+width:]
			}
		}
		return raw, nil
	}
}

const sidHeaderSize = 8 // the revision, the count of sub-authorities, and the authority

func cutSID(raw []byte) (item, rest []byte) {
	if len(raw) < sidHeaderSize {
		return raw, nil
	}
	return cutAt(raw, sidHeaderSize+4*int(raw[1]))
}

// trimNULs also drops an odd last byte, so that what is left is whole UTF-16 units.
func trimNULs(raw []byte) []byte {
	size := len(raw) &^ 1
	for size >= 2 && raw[size-1]|raw[size-2] == 0 {
		size -= 2
	}
	return raw[:size]
}

func decodeUTF16(raw []byte) []byte { return event.UTF16.Append(nil, raw) }

func appendXMLText(dst, raw []byte) []byte { return event.UTF16.Append(dst, trimNULs(raw)) }

// appendANSI assumes the Western code page: a log does not say which one its machine used.
func appendANSI(dst, raw []byte) []byte {
	for _, c := range bytes.TrimRight(raw, "\x00") {
		if c < utf8.RuneSelf {
			dst = append(dst, c)
		} else {
			dst = utf8.AppendRune(dst, charmap.Windows1252.DecodeByte(c))
		}
	}
	return dst
}

func appendBinary(dst, raw []byte) []byte {
	const digits = "0123456789ABCDEF"
	for _, c := range raw {
		dst = append(dst, digits[c>>4], digits[c&15])
	}
	return dst
}

// littleEndian reads up to eight bytes.
func littleEndian(raw []byte) (number uint64) {
	if len(raw) == 8 {
		return u64(raw, 0)
	}
	for i, c := range raw {
		number |= uint64(c) << (8 * i)
	}
	return number
}

func appendUnsigned(dst, raw []byte) []byte {
	if len(raw) > 8 {
		return appendBinary(dst, raw)
	}
	return strconv.AppendUint(dst, littleEndian(raw), 10)
}

func appendSigned(dst, raw []byte) []byte {
	if len(raw) > 8 {
		return appendBinary(dst, raw)
	}
	unused := 64 - 8*len(raw)
	return strconv.AppendInt(dst, int64(littleEndian(raw)<<unused)>>unused, 10)
}

func appendHex(dst, raw []byte) []byte {
	if len(raw) > 8 {
		return appendBinary(dst, raw)
	}
	return strconv.AppendUint(append(dst, "0x"...), littleEndian(raw), 16)
}

func appendBool(dst, raw []byte) []byte {
	return strconv.AppendBool(dst, len(bytes.TrimLeft(raw, "\x00")) > 0)
}

func appendReal(dst, raw []byte) []byte {
	var number float64
	switch len(raw) {
	case 4:
		number = float64(math.Float32frombits(binary.LittleEndian.Uint32(raw)))
	case 8:
		number = math.Float64frombits(u64(raw, 0))
	default:
		return appendBinary(dst, raw)
	}
	format := byte('f')
	if size := math.Abs(number); size >= 1e21 || size < 1e-6 {
		format = 'g'
	}
	return strconv.AppendFloat(dst, number, format, -1, 8*len(raw))
}

func appendGUID(dst, raw []byte) []byte {
	if len(raw) != 16 {
		return appendBinary(dst, raw)
	}
	dst = appendBinary(append(dst, '{'), []byte{raw[3], raw[2], raw[1], raw[0]})
	dst = appendBinary(append(dst, '-'), []byte{raw[5], raw[4]})
	dst = appendBinary(append(dst, '-'), []byte{raw[7], raw[6]})
	dst = appendBinary(append(dst, '-'), raw[8:10])
	dst = appendBinary(append(dst, '-'), raw[10:])
	return append(dst, '}')
}

func appendSID(dst, raw []byte) []byte {
	if len(raw) < sidHeaderSize || len(raw) < sidHeaderSize+4*int(raw[1]) {
		return appendBinary(dst, raw)
	}
	dst = strconv.AppendUint(append(dst, "S-"...), uint64(raw[0]), 10)
	dst = strconv.AppendUint(append(dst, '-'), binary.BigEndian.Uint64(raw)&(1<<48-1), 10)
	for i := range int(raw[1]) {
		dst = appendUnsigned(append(dst, '-'), raw[sidHeaderSize+4*i:][:4])
	}
	return dst
}

// fileTime converts a count of 100 ns since 1601.
func fileTime(ticks uint64) time.Time {
	const secondsTo1970 = 11644473600
	return time.Unix(int64(ticks/1e7)-secondsTo1970, int64(ticks%1e7)*100).UTC()
}

func appendFileTime(dst, raw []byte) []byte {
	if len(raw) != 8 {
		return appendBinary(dst, raw)
	}
	return appendTime(dst, fileTime(u64(raw, 0)))
}

func appendSystemTime(dst, raw []byte) []byte {
	if len(raw) != 16 {
		return appendBinary(dst, raw)
	}
	t := fileTime(0) // what a time of all zeros stands for
	if year := u16(raw, 0); year != 0 {
		// The day of the week lies between the month and the day.
		t = time.Date(year, time.Month(u16(raw, 2)), u16(raw, 6),
			u16(raw, 8), u16(raw, 10), u16(raw, 12), u16(raw, 14)*int(time.Millisecond), time.UTC)
	}
	return appendTime(dst, t)
}

// appendTime writes seven digits of fraction, as Windows does. It adds them
// itself because the time package is quick only with RFC 3339 unchanged.
func appendTime(dst []byte, t time.Time) []byte {
	dst = t.AppendFormat(dst, time.RFC3339)
	point := len(dst) - len("Z")
	dst = strconv.AppendInt(dst[:point], 1e7+int64(t.Nanosecond()/100), 10)
	dst[point] = '.'
	return append(dst, 'Z')
}
