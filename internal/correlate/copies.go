package correlate

import (
	"strings"
	"time"

	"lymer/internal/event"
)

// dropCopies makes one deed of an event that two exports hold, when one lacks its
// record number or its fraction of a second. The more exact one is kept.
func (h *host) dropCopies() {
	type record struct {
		verb                   event.Verb
		code, pid, otherPID    uint32
		session                uint64
		channel, peer, wording string
	}
	if !h.overlaps() {
		return
	}
	unpaired := map[record][]*deed{}
	for _, d := range h.deeds {
		key := record{d.Verb, d.Code, d.Process.PID, d.Other.PID, d.Session, strings.ToLower(d.Channel), d.Peer, shape(d.Target) + shape(d.Detail)}
		waiting := unpaired[key]
		for len(waiting) > 0 && d.Time.Sub(waiting[0].Time) >= time.Second {
			waiting = waiting[1:]
		}
		if len(waiting) == 0 || waiting[0].File == d.File {
			unpaired[key] = append(waiting, d)
			continue
		}
		kept, copied := waiting[0], d
		if unpaired[key] = waiting[1:]; kept.Time.Nanosecond() == 0 && copied.Time.Nanosecond() != 0 {
			kept, copied = copied, kept
		}
		kept.takeFindings(copied)
		copied.echo = true
	}
	h.dropEchoes()
}

// overlaps reports whether two files hold events of one kind from the same second.
func (h *host) overlaps() bool {
	type kind struct {
		verb event.Verb
		code uint32
	}
	last := map[kind]*deed{}
	for _, d := range h.deeds {
		key := kind{d.Verb, d.Code}
		if other := last[key]; other != nil && other.File != d.File && d.Time.Sub(other.Time) < time.Second {
			return true
		}
		last[key] = d
	}
	return false
}
