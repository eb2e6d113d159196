package correlate

import (
	"slices"

	"lymer/internal/event"
)

// bridge ties each remote session to the program on another host that connected just then.
func bridge(hosts []*host) {
	type route struct{ from, to *host }
	calls := map[route][]*deed{}
	var blind []*deed // calls to a remote shell at an address whose holder is unknown
	for _, h := range hosts {
		for _, d := range h.deeds {
			if !d.reachesOut() || d.thread() == nil {
				continue
			}
			if d.peer != nil {
				calls[route{h, d.peer}] = append(calls[route{h, d.peer}], d)
			} else if adminService(d.Port) == "WinRM" {
				blind = append(blind, d)
			}
		}
	}
	slices.SortFunc(blind, byTime)
	for _, h := range hosts {
		for _, d := range h.deeds {
			switch {
			case d.beginsSession():
				if near := around(calls[route{d.peer, h}], d.Time, linkSpan/2); len(near) > 0 {
					d.actor.causedBy(near[0].actor, loggedOn)
				}
			case d.Verb == event.Started && remoteShell(d.Process.Image) && !d.actor.inSession():
				answer(around(blind, d.Time, echoSpan/2), d)
			}
		}
	}
}

func (a *actor) inSession() bool {
	return slices.ContainsFunc(a.causes, func(c cause) bool { return c.kind == session })
}

// answer takes the start of a remote shell for the other end of the calls made at that moment, if all are one caller's.
func answer(calls []*deed, start *deed) {
	if len(calls) == 0 || calls[0].host == start.host || !calls[0].host.near(start.host) ||
		slices.ContainsFunc(calls, func(c *deed) bool { return c.actor != calls[0].actor || c.Peer != calls[0].Peer }) {
		return
	}
	if calls[0].peer == nil {
		for _, d := range around(calls[0].host.deeds, start.Time, shortReach) {
			if d.peer == nil && d.Peer == calls[0].Peer {
				d.peer = start.host
			}
		}
	}
	start.peer = calls[0].host
	start.actor.causedBy(calls[0].actor, loggedOn)
}

// maxVisitors is how many accounts may come from one machine before it is taken for a gateway.
const maxVisitors = 8

// gatherVisits makes an actor of each machine that has no logs here, so that what it did on all hosts is one thread.
func gatherVisits(deeds []*deed) {
	type origin struct{ address, domain string }
	type visit struct {
		deeds    []*deed
		accounts map[string]bool
	}
	open := map[origin]*visit{}
	var visits []*visit
	for _, d := range deeds {
		knocks := d.actor == nil && (d.Verb == event.Refused || d.Verb == event.Authenticated)
		if !d.beginsSession() && !knocks || d.Peer == "" || d.peer != nil && d.peer.logged {
			continue
		}
		span, key := 3*maxBurst, origin{d.Peer, d.host.domain}
		if public(d.Peer) {
			span = pause // a private address changes hands sooner
		}
		if key.domain == "" {
			key.domain = d.host.short
		}
		v := open[key]
		if v == nil || d.Time.Sub(v.deeds[0].Time) > span {
			v = &visit{accounts: map[string]bool{}}
			open[key], visits = v, append(visits, v)
		}
		if v.deeds = append(v.deeds, d); !knocks {
			v.accounts[d.account.name] = true
		}
	}
	for _, v := range visits {
		if len(v.accounts) <= maxVisitors {
			makeVisitor(v.deeds)
		}
	}
}

func makeVisitor(deeds []*deed) {
	v := &actor{kind: visitor, name: deeds[0].Peer, since: deeds[0].Time, deeds: deeds}
	for _, d := range deeds {
		if d.actor == nil {
			d.actor = v
		} else {
			d.actor.causedBy(v, loggedOn)
		}
	}
}

// firstVisit reports whether a session is its visitor's first, or has no visitor.
func (a *actor) firstVisit() bool {
	return !slices.ContainsFunc(a.causes, func(c cause) bool { return c.kind == visitor && c.effects[0] != a })
}
