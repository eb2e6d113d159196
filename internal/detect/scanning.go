package detect

import (
	"cmp"
	"net/netip"
	"strconv"
	"time"

	"lymer/internal/event"
)

var scanRule = newRule("scanning", "network-scan", "Scan of the internal network",
	"One program or machine reached many internal addresses or ports within a minute.",
	event.Medium, "discovery", "T1046")

const (
	minScanned = 20
	scanSpan   = time.Minute
	// Ports from firstDynamicPort up are handed out by RPC, so one client uses many.
	firstDynamicPort = 49152
)

func scanning() detector {
	return detector{
		name: "scanning", version: 1, idle: 10 * time.Minute,
		key: func(a *event.Activity) (key, bool) {
			if a.Verb != event.Connected || a.Port >= firstDynamicPort || !event.IsAddress(a.Peer) {
				return key{}, false
			}
			peer, err := netip.ParseAddr(a.Peer)
			if err != nil || !peer.IsPrivate() {
				return key{}, false
			}
			if a.Via == event.Wire {
				return key{Place: a.Address}, a.Address != "" && !event.Public(a.Address)
			}
			return key{a.Host, a.Process.Image}, true
		},
		blank: func() state { return &scan{} },
	}
}

type scan struct {
	Endpoints window
	Reported  bool
}

func (s *scan) observe(a *event.Activity, emit func(*event.Alert)) {
	if s.Reported {
		return
	}
	var text [64]byte
	endpoint := strconv.AppendUint(append(append(text[:0], a.Peer...), ':'), uint64(a.Port), 10)
	s.Endpoints.add(event.Borrow(endpoint), a.Time, scanSpan)
	if s.Reported = len(s.Endpoints) >= minScanned; s.Reported {
		raise(emit, scanRule, a, "%s probed at least %d internal addresses and ports (%s)", cmp.Or(event.BaseName(a.Process.Image), a.Address, "a program"), len(s.Endpoints), s.Endpoints)
	}
}

func (*scan) close(func(*event.Alert)) {}
