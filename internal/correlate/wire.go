package correlate

import (
	"cmp"
	"slices"

	"lymer/internal/event"
)

// sensed makes a deed of an alert on what a sensor saw. It belongs to the end that is the
// organisation's, and is told from there: Address is that host's own, and Peer the other.
func (d *directory) sensed(alert *event.Alert) *deed {
	a, sensor := alert.Activity, d.enrol(alert.Host).self()
	if a.Verb == event.Started {
		a.Verb = event.Observed // no process can be seen on the wire
	}
	inbound := d.concernsResponder(alert, sensor)
	if inbound {
		a.Address, a.Peer, a.PeerName = a.Peer, a.Address, ""
		if a.Verb == event.Connected {
			a.Verb = event.Accepted
		}
	}
	h := d.holder(a.Address, a.Time, sensor)
	if h == nil {
		h = d.enrol(cmp.Or(a.Address, a.Host)).self()
	}
	seen := d.deedOn(h, &a)
	seen.inbound = inbound
	return seen
}

func (d *directory) concernsResponder(a *event.Alert, sensor *host) bool {
	ours := func(address string) bool {
		return event.IsAddress(address) && !event.Public(address) || d.holder(address, a.Time, sensor) != nil
	}
	switch {
	case a.Peer == "":
		return false
	case ours(a.Address) != ours(a.Peer):
		return ours(a.Peer)
	}
	return a.Verb.Layer() == event.IdentityLayer || slices.ContainsFunc(a.Rule.Tactics, func(tactic string) bool {
		return tactic == initialAccess || tactic == "reconnaissance"
	})
}

// claimSensed gives a sensor's alerts on a bare address to the only host whose own log
// shows a connection to the same place on the internet at the same moment.
func (d *directory) claimSensed() {
	calls := map[string][]*deed{}
	for _, h := range d.hosts {
		for _, call := range h.deeds {
			if call.Verb == event.Connected && call.Via != event.Wire && !h.addressed && event.Public(call.Peer) {
				calls[call.Peer] = append(calls[call.Peer], call)
			}
		}
	}
	for _, same := range calls {
		slices.SortFunc(same, byTime)
	}
	for _, bare := range d.hosts {
		if bare.logged || !event.IsAddress(bare.name) {
			continue
		}
		if h := soleCaller(bare.deeds, calls); h != nil {
			for _, seen := range bare.deeds {
				seen.host = h
			}
			h.deeds, bare.deeds = append(h.deeds, bare.deeds...), nil
			slices.SortFunc(h.deeds, byTime)
		}
	}
}

func soleCaller(sensed []*deed, calls map[string][]*deed) (caller *host) {
	for _, seen := range sensed {
		for _, call := range around(calls[seen.Peer], seen.Time, echoSpan/2) {
			if caller != nil && caller != call.host {
				return nil
			}
			caller = call.host
		}
	}
	return caller
}
