package correlate

import (
	"slices"

	"lymer/internal/event"
)

// An aside is a reason why a deed must not add to whatever else happened on its host at the time.
type aside uint8

const (
	notAside aside = iota
	// attempt is knocking at a door, which the internet does all day. It counts once the same visitor gets in.
	attempt
	// prelude is the clearing of a log before anything else, with no tie to what follows.
	// Every log that was ever cleared begins so.
	prelude
	asides
)

// asidePoints is the most that all such deeds are worth together: a lead.
const asidePoints = 10.0

// markAttempts sets aside the alerts that show only that somebody tried.
func markAttempts(alerted []*deed) {
	type probe struct {
		host *host
		peer string
		rule *event.Rule
	}
	// A scanner's probes mostly miss, and some sites answer anything.
	missed := map[probe]bool{}
	for _, d := range alerted {
		if d.Verb == event.Requested && !d.answered() {
			missed[probe{d.host, d.Peer, d.findings[0].Rule}] = true
		}
	}
	for _, d := range alerted {
		probes := d.tactic == initialAccess || d.tactic == discovery
		switch {
		case d.Verb == event.Refused && event.Public(d.Peer),
			d.served() && (probes || missed[probe{d.host, d.Peer, d.findings[0].Rule}]),
			d.inbound && event.Public(d.Peer) && d.tactic != commandAndControl && d.tactic != exfiltration && d.Verb != event.LoggedOn:
			d.aside = attempt
		}
	}
}

// served reports whether a deed is a web request to its host.
func (d *deed) served() bool { return d.Verb == event.Requested && (d.Via != event.Wire || d.inbound) }

func (d *deed) answered() bool { return d.Status/100 == 2 }

// settleAsides uses the causes, once they are known, to decide what stays aside.
func (q *inquiry) settleAsides() {
	// inside holds the threads in which somebody got in, or did more than clear a log.
	inside := map[*actor]bool{}
	for _, d := range q.deeds {
		if d.thread() != nil && (d.beginsSession() || d.aside == notAside && d.weight >= notableWeight && !d.clears()) {
			inside[d.thread()] = true
		}
	}
	for _, d := range q.deeds {
		if inside[d.thread()] {
			d.aside = notAside
		}
	}
	for _, h := range q.hosts {
		for _, b := range h.bursts() {
			for _, d := range b {
				if d.aside == notAside && d.clears() && !inside[d.thread()] {
					d.aside = prelude
				} else if d.weight >= notableWeight {
					break
				}
			}
		}
	}
}

// clears reports whether a deed empties an event log, or is the command to.
func (d *deed) clears() bool {
	return d.Verb == event.Cleared || d.Verb == event.Started && len(d.findings) > 0 && slices.Contains(d.findings[0].Rule.Techniques, "T1685.005")
}
