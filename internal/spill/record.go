package spill

import "encoding/binary"

// A Key orders records by its fields, first to last.
type Key struct {
	Time   int64
	ID     uint64
	File   uint32
	Record uint64
}

// A record is stored as its length, its key and its payload. The key is written
// so that everything after the length sorts as plain bytes.
const (
	lengthSize = 4
	headerSize = lengthSize + 8 + 8 + 4 + 8
	signBit    = 1 << 63
)

func appendRecord(dst []byte, key Key, payload []byte) []byte {
	dst = binary.BigEndian.AppendUint32(dst, uint32(headerSize+len(payload)))
	dst = binary.BigEndian.AppendUint64(dst, uint64(key.Time)^signBit)
	dst = binary.BigEndian.AppendUint64(dst, key.ID)
	dst = binary.BigEndian.AppendUint32(dst, key.File)
	dst = binary.BigEndian.AppendUint64(dst, key.Record)
	return append(dst, payload...)
}

func recordSize(records []byte) int { return int(binary.BigEndian.Uint32(records)) }

func firstRecord(records []byte) []byte {
	size := recordSize(records)
	return records[:size:size]
}

// sortableTime is the record's time, shifted so that it sorts unsigned.
func sortableTime(record []byte) uint64 { return binary.BigEndian.Uint64(record[lengthSize:]) }

func keyOf(record []byte) Key {
	return Key{
		Time:   int64(sortableTime(record) ^ signBit),
		ID:     binary.BigEndian.Uint64(record[lengthSize+8:]),
		File:   binary.BigEndian.Uint32(record[lengthSize+16:]),
		Record: binary.BigEndian.Uint64(record[lengthSize+20:]),
	}
}
