package correlate

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"lymer/internal/detect"
	"lymer/internal/event"
)

const (
	maxSteps = 40
	// Past briefSteps, only what is important earns a step.
	briefSteps = 20
	important  = 6.0
	// A step cites every severe alert, and up to maxCited others.
	maxCited  = 25
	maxQuotes = 8
)

// A narrator turns one intrusion into an incident.
type narrator struct {
	*intrusion
	*directory
	mask     func(string) string
	everyday map[string]int
	episodes []*episode // those that are told, in order of time
}

// An episode is the deeds that one step tells.
type episode struct {
	// lead is the deed that the sentence is about.
	lead       *deed
	deeds      []*deed
	importance float64
	// extra are deeds that earned no step of their own. Only their alerts are cited.
	extra []*deed
}

// importance says how much a deed adds to the story; 0 leaves it out.
func (n *narrator) importance(d *deed) float64 {
	structural := 0.0
	switch {
	case d.beginsSession():
		structural = criticalWeight
	case d.Verb == event.Started:
		structural = n.startImportance(d)
	case d.Verb == event.Connected && n.controls(d):
		structural = highWeight
	case d.Verb == event.Connected && adminService(d.Port) != "", d.Verb == event.Assumed && d.remote():
		structural = mediumWeight
	case d.Verb == event.Injected, d.telling() && d.Verb != event.ChangedAccount:
		structural = important
	case d.Verb == event.Wrote && stray(d.Target), d.Verb == event.Accessed && d.Detail != "IPC$", d.Verb == event.ChangedAccount:
		structural = lowWeight
	}
	if d.weight < lowWeight && structural == 0 {
		return 0
	}
	return d.weight + structural
}

func (n *narrator) startImportance(d *deed) float64 {
	switch a := d.actor; {
	case filler(a.name):
		return 0
	case detect.Question(d.Activity) != "":
		return important
	case a.owner != nil && len(a.effects)+len(a.deeds) > 1 && (stray(a.name) || a.origin()):
		return highWeight
	case shell(a.name):
		return 0 // what it ran is told instead
	}
	return lowWeight / 2
}

// origin reports whether nothing hostile led to an actor.
func (a *actor) origin() bool {
	return !slices.ContainsFunc(a.causes, func(c cause) bool { return c.owner != nil })
}

// A topic is what deeds must share to be told as one.
type topic struct {
	host   *host
	tactic string
	verb   event.Verb
	about  string
}

func (d *deed) topic() topic {
	t := topic{host: d.host, tactic: d.tactic, verb: d.Verb}
	switch {
	case d.beginsSession():
		t.about = fmt.Sprint(d.account.name, d.Via, d.Peer)
	case d.tactic == discovery && detect.Question(d.Activity) != "":
	case d.Verb == event.Connected && d.weight < highWeight:
		t.about = d.Peer + d.PeerName
	case d.Verb == event.Started && d.weight >= notableWeight && shell(d.Process.Image):
		t.about = program(d.Other.Image) + d.findings[0].Rule.ID
	case d.Verb == event.Started:
		t.about = program(d.Process.Image)
	case d.Verb == event.Installed, d.Verb == event.Scheduled:
		t.about = shape(d.Detail)
		if d.weight >= notableWeight && !d.tagged(persistence) {
			t.about = d.findings[0].Rule.ID
		}
	case d.Verb == event.CreatedAccount, d.Verb == event.Granted:
		t.about = d.Target
	case d.Verb == event.Observed && len(d.findings) > 0:
		t.about = d.findings[0].Rule.ID
	case d.actor != nil:
		t.about = program(d.actor.name)
	}
	return t
}

// group sorts the deeds into episodes, most important first.
func (n *narrator) group() []*episode {
	type role struct {
		actor  *actor
		tactic string
	}
	var episodes []*episode
	byTopic, byRole := map[topic]*episode{}, map[role]*episode{}
	for _, d := range n.intrusion.deeds {
		importance := n.importance(d)
		if importance == 0 && len(d.findings) == 0 {
			continue
		}
		// What a program does in the same spirit as its start is part of that step.
		e := byRole[role{d.actor, d.tactic}]
		if e != nil && d.Time.Sub(d.actor.since) < coreReach && d.Verb != event.Connected && d.Verb != event.Injected {
			e.extra, e.importance = append(e.extra, d), max(e.importance, importance)
			continue
		}
		topic := d.topic()
		if e = byTopic[topic]; e == nil {
			e = &episode{lead: d}
			byTopic[topic], episodes = e, append(episodes, e)
		}
		if importance > 1.5*n.importance(e.lead) {
			e.lead = d
		}
		e.deeds, e.importance = append(e.deeds, d), max(e.importance, importance)
		if d.Verb == event.Started && importance > 0 {
			byRole[role{d.actor, d.tactic}] = e
		}
	}
	slices.SortStableFunc(episodes, func(a, b *episode) int { return cmp.Compare(b.importance, a.importance) })
	return episodes
}

// choose keeps the best episode of each tactic and of each host, and then the most important of the rest.
func (n *narrator) choose(episodes []*episode) {
	tactics, hosts := map[string]bool{}, map[*host]bool{}
	episodes = slices.DeleteFunc(episodes, func(e *episode) bool {
		first := !tactics[e.lead.tactic] && e.importance >= notableWeight || !hosts[e.lead.host] && len(hosts) < briefSteps
		if first {
			tactics[e.lead.tactic], hosts[e.lead.host], n.episodes = true, true, append(n.episodes, e)
		}
		return first
	})
	for _, e := range episodes {
		// A faint episode may add to a tactic of the story, but not bring in a new one.
		brief := len(n.episodes) < briefSteps && e.importance > 0 && tactics[e.lead.tactic]
		if brief || len(n.episodes) < maxSteps && e.importance >= important {
			n.episodes = append(n.episodes, e)
		} else {
			nearest := n.nearest(e.lead)
			nearest.extra = append(append(nearest.extra, e.deeds...), e.extra...)
		}
	}
	slices.SortStableFunc(n.episodes, func(a, b *episode) int {
		return cmp.Or(a.lead.replayTime().Compare(b.lead.replayTime()), cmp.Compare(a.lead.Record, b.lead.Record))
	})
}

// nearest returns the told episode that is most like a deed.
func (n *narrator) nearest(d *deed) *episode {
	distance := func(e *episode) time.Duration {
		apart := min(e.lead.Time.Sub(d.Time).Abs(), pause)
		if e.lead.tactic != d.tactic {
			apart += pause
		}
		if e.lead.host != d.host {
			apart += 2 * pause
		}
		return apart
	}
	return slices.MinFunc(n.episodes, func(a, b *episode) int { return cmp.Compare(distance(a), distance(b)) })
}

func (n *narrator) step(e *episode) event.Step {
	step := event.Step{
		Time: e.lead.Time, Text: n.sentence(e), Tactic: e.lead.tactic, Techniques: e.techniques(),
		Host: e.lead.host.name, Account: e.lead.user, Alerts: []string{}, Quotes: []event.Quote{},
	}
	for _, d := range slices.Concat(slices.SortedFunc(slices.Values(e.deeds), byWeight), e.extra) {
		for i := range d.findings {
			if f := &d.findings[i]; f.Rule.Level >= event.High || len(step.Alerts) < maxCited {
				f.cited, step.Alerts = true, append(step.Alerts, f.Key())
			}
		}
	}
	for _, d := range e.deeds {
		if len(d.findings) == 0 && len(step.Quotes) < maxQuotes {
			step.Quotes = append(step.Quotes, event.Quote{Time: d.Time, Text: n.clause(d, longText), File: d.File, Record: d.Record, Channel: d.Channel})
		}
	}
	return step
}
