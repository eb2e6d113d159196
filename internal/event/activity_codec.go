package event

import (
	"encoding/binary"
	"time"
)

func (a *Activity) texts() [13]*string {
	return [...]*string{
		&a.Channel, &a.Host, &a.Account, &a.Process.Image, &a.Other.Image,
		&a.Target, &a.Detail, &a.Identity, &a.Address, &a.Peer, &a.PeerName, &a.Credential, &a.Client,
	}
}

func (a *Activity) numbers() [16]uint64 {
	return [...]uint64{
		uint64(a.Time.Unix()), uint64(a.Time.Nanosecond()), a.ID, a.Record, uint64(a.Code),
		uint64(a.Verb), uint64(a.Via), a.Session, uint64(a.Port),
		uint64(a.Process.PID), a.Process.Instance, uint64(a.Other.PID), a.Other.Instance,
		uint64(a.Status), a.Sent, a.Received,
	}
}

// maxSize is enough room for Append.
func (a *Activity) maxSize() int {
	size := len(a.numbers()) * binary.MaxVarintLen64
	for _, text := range a.texts() {
		size += 2 + len(*text)
	}
	return size
}

// Append appends a compact form of a to dst. It leaves out File.
func (a *Activity) Append(dst []byte) []byte {
	for _, number := range a.numbers() {
		dst = binary.AppendUvarint(dst, number)
	}
	for _, text := range a.texts() {
		dst = append(binary.AppendUvarint(dst, uint64(len(*text))), *text...)
	}
	return dst
}

// Decode overwrites all of a but File with what Append wrote at the start of
// src, and returns what follows. The strings borrow src, and the time is in UTC.
func (a *Activity) Decode(src []byte) (rest []byte) {
	next := func() uint64 {
		number, width := binary.Uvarint(src)
		src = src[width:]
		return number
	}
	a.Time = time.Unix(int64(next()), int64(next())).UTC()
	a.ID, a.Record, a.Code = next(), next(), uint32(next())
	a.Verb, a.Via, a.Session, a.Port = Verb(next()), Via(next()), next(), uint16(next())
	a.Process.PID, a.Process.Instance = uint32(next()), next()
	a.Other.PID, a.Other.Instance = uint32(next()), next()
	a.Status, a.Sent, a.Received = uint16(next()), next(), next()
	for _, text := range a.texts() {
		size := next()
		*text, src = Borrow(src[:size]), src[size:]
	}
	return src
}
