// Package detect holds the detectors that need more than one event. Each sees
// activities in order of time, and remembers a bounded amount for each key.
package detect

import (
	"cmp"
	"container/list"
	"fmt"
	"strings"
	"time"

	"lymer/internal/event"
)

// A detector watches activities that share a key. To add one, write a file and list it in detectors.
type detector struct {
	name string
	// version changes whenever the saved form of its state does.
	version int
	// key says which state an activity belongs to, and is false for one that is of no interest.
	key func(*event.Activity) (key, bool)
	// idle is how long a state is kept after its last activity.
	idle time.Duration
	// opens, if set, says which activities are worth a new state.
	opens func(*event.Activity) bool
	blank func() state
}

func detectors() []detector {
	return []detector{guessing(), spraying(), manyAccounts(), discovery(), scanning(), calls(), workloads(), desks(), leaks()}
}

// A state is what a detector remembers about one key. It is saved as JSON, must
// not grow without limit, and must clone what it keeps of an activity.
type state interface {
	observe(a *event.Activity, emit func(*event.Alert))
	// close reports what was being held back, once the key has fallen idle.
	close(emit func(*event.Alert))
}

type key struct{ Place, Subject string }

// maxKeys bounds each detector's states. The one idle for longest makes room.
const maxKeys = 4096

// A Tracker runs every detector over one stream of activities.
type Tracker struct {
	tables []*table
}

// A table holds one detector's states, least recently used first.
type table struct {
	detector
	byKey   map[key]*list.Element
	order   list.List
	evicted int
}

type entry struct {
	Key   key
	Last  time.Time
	State state
}

// NewTracker returns a Tracker that has seen nothing.
func NewTracker() *Tracker {
	t := &Tracker{}
	for _, d := range detectors() {
		t.tables = append(t.tables, &table{detector: d, byKey: map[key]*list.Element{}})
	}
	return t
}

// Observe takes the next activity, which it only borrows. An alert may cite an
// earlier activity, and emit must copy what it keeps.
func (t *Tracker) Observe(a *event.Activity, emit func(*event.Alert)) {
	for _, table := range t.tables {
		if key, ok := table.key(a); ok {
			table.observe(key, a, emit)
		}
	}
}

func (t *table) observe(k key, a *event.Activity, emit func(*event.Alert)) {
	for t.order.Len() > 0 && a.Time.Sub(t.order.Front().Value.(*entry).Last) > t.idle {
		t.closeOldest(emit)
	}
	element := t.byKey[k]
	if element == nil {
		if t.opens != nil && !t.opens(a) {
			return
		}
		if t.order.Len() == maxKeys {
			t.closeOldest(emit)
			t.evicted++
		}
		element = t.add(&entry{Key: key{strings.Clone(k.Place), strings.Clone(k.Subject)}, State: t.blank()})
	}
	t.order.MoveToBack(element)
	entry := element.Value.(*entry)
	entry.Last = a.Time
	entry.State.observe(a, emit)
}

func (t *table) add(e *entry) *list.Element {
	t.byKey[e.Key] = t.order.PushBack(e)
	return t.byKey[e.Key]
}

func (t *table) closeOldest(emit func(*event.Alert)) {
	oldest := t.order.Remove(t.order.Front()).(*entry)
	delete(t.byKey, oldest.Key)
	oldest.State.close(emit)
}

// Finish ends the stream, and reports what the detectors were holding back.
func (t *Tracker) Finish(emit func(*event.Alert)) {
	for _, table := range t.tables {
		for table.order.Len() > 0 {
			table.closeOldest(emit)
		}
	}
}

// Notes says what was set aside.
func (t *Tracker) Notes() []string {
	var notes []string
	for _, table := range t.tables {
		if table.evicted > 0 {
			notes = append(notes, fmt.Sprintf("the %s detector follows %d subjects at a time, and let go of %d early", table.name, maxKeys, table.evicted))
		}
	}
	return notes
}

func refused(a *event.Activity) bool { return a.Verb == event.Refused }

// source names where a logon came from, or is "" for the host itself.
func source(a *event.Activity) string {
	if a.Via == event.Wire {
		return a.Address
	}
	short, _, _ := strings.Cut(a.Host, ".")
	if a.Peer == "" && strings.EqualFold(a.PeerName, short) {
		return ""
	}
	return cmp.Or(a.Peer, a.PeerName)
}

func newRule(detector, id, title, description string, level event.Level, tactic, technique string) *event.Rule {
	return &event.Rule{
		Detector: detector, ID: id, Title: title, Description: description, Author: "Lymer", Builtin: true,
		Level: level, Tactics: []string{tactic}, Techniques: []string{technique},
	}
}

// Summary is the name of the detail in which a detector says what it saw, as a clause.
const Summary = "Summary"

func raise(emit func(*event.Alert), rule *event.Rule, a *event.Activity, format string, args ...any) {
	emit(&event.Alert{Rule: rule, Activity: *a, Details: event.NewDetails(Summary, fmt.Sprintf(format, args...))})
}
