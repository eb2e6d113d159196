package sigma

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"lymer/internal/event"
	"lymer/internal/literal"
)

// correlatorBytes bounds what all open windows hold. Past it the oldest hits go early.
const correlatorBytes = 64 << 20

// A Correlator runs one level of a Set's correlation rules over hits that arrive in
// order of time. Its own hits may come late, so those for the next level need sorting again.
type Correlator struct {
	states map[*correlation]*correlationState
	order  []*correlationState
	emit   func(rule *Rule, alert *event.Alert, passed event.Details)
	bytes  int
	limit  int
}

type correlationState struct {
	*correlation
	windows map[string]*window
	// queue is in order of time, with a place for each hit, or under atClose for each window.
	queue            []deadline
	latest           occurrence
	latestKey        string
	lacking, evicted int
}

type deadline struct {
	time   time.Time
	window *window
}

// cited is the event behind a hit.
type cited struct {
	alert  event.Alert
	passed event.Details
}

func (c *cited) bytes() int { return 1024 + len(c.alert.Details) + len(c.passed) }

// Levels returns how many Correlators must run, one after another.
func (set *Set) Levels() (levels int) {
	for _, c := range set.correlations {
		levels = max(levels, c.rule.level)
	}
	return levels
}

// NewCorrelator returns the Correlator of a level, from 1. It hands its hits to emit, borrowed.
func (set *Set) NewCorrelator(level int, emit func(rule *Rule, alert *event.Alert, passed event.Details)) *Correlator {
	co := &Correlator{emit: emit, limit: correlatorBytes, states: map[*correlation]*correlationState{}}
	for _, c := range set.correlations {
		if c.rule.level == level {
			co.states[c] = &correlationState{correlation: c, windows: map[string]*window{}}
			co.order = append(co.order, co.states[c])
		}
	}
	return co
}

// Observe takes a hit of a rule that Feeds, with what AppendPassed packed. It keeps neither.
func (co *Correlator) Observe(rule *Rule, alert *event.Alert, passed event.Details) {
	for _, f := range rule.feeds {
		if s := co.states[f.to]; s != nil {
			for len(s.queue) > 0 && s.queue[0].time.Before(alert.Time) {
				co.retire(s, true)
			}
			co.add(s, f, &cited{*alert, passed})
		}
	}
	for co.bytes > co.limit {
		largest := slices.MaxFunc(co.order, func(a, b *correlationState) int { return len(a.queue) - len(b.queue) })
		largest.evicted++
		co.retire(largest, false)
	}
}

// Finish judges the windows that are still open.
func (co *Correlator) Finish() {
	for _, s := range co.order {
		for len(s.queue) > 0 {
			co.retire(s, true)
		}
	}
}

// Notes says what each correlation rule set aside.
func (co *Correlator) Notes() (notes []string) {
	for _, s := range co.order {
		if s.lacking > 0 {
			notes = append(notes, fmt.Sprintf("The correlation %q left out %d events that lack a usable %s.",
				s.rule.Title, s.lacking, strings.Join(slices.Concat([]string{"time"}, s.GroupBy, s.Fields), " or ")))
		}
		if s.evicted > 0 {
			notes = append(notes, fmt.Sprintf("The correlation %q forgot its oldest events %d times to stay within %d MiB: shorten its timespan or narrow its rules.",
				s.rule.Title, s.evicted, co.limit>>20))
		}
	}
	return notes
}

// retire removes the head of a queue: a hit that has aged out, or a window that has closed.
func (co *Correlator) retire(s *correlationState, complete bool) {
	w := s.queue[0].window
	s.queue[0].window, s.queue = nil, s.queue[1:]
	if s.timing == atClose {
		measured, met := w.judge(s.correlation)
		w.peak, w.from, complete = measured, w.hits[0].time, complete && met
	} else {
		complete = complete && s.met(w.peak)
	}
	for first := true; len(w.hits) > 0 && (first || s.timing == atClose); first = false {
		co.bytes -= w.dropOldest() + len(w.key)
	}
	if len(w.hits) > 0 || s.windows[w.key] != w {
		return
	}
	delete(s.windows, w.key)
	if w.last != nil {
		if co.bytes -= w.last.bytes(); complete {
			co.fire(s, w.peak, w.from, w.last)
		}
	}
}

func (co *Correlator) add(s *correlationState, f feed, from *cited) {
	key, grouped := joinValues(from.passed, f.groupBy)
	h, usable := s.hitOf(f, from)
	if !grouped || !usable || h.time.IsZero() {
		s.lacking++
		return
	}
	// An event that matches two of the named rules is still one event.
	if h.occurrence == s.latest && key == s.latestKey && !s.temporal() {
		return
	}
	s.latest, s.latestKey = h.occurrence, key

	w := s.windows[key]
	if w == nil {
		w = &window{key: key}
		s.windows[key] = w
	}
	if s.timing != atClose || w.last == nil {
		s.queue = append(s.queue, deadline{h.time.Add(s.timespan), w})
	}
	w.add(s.correlation, f.input, h)
	co.bytes += hitBytes + len(h.value) + len(key)
	if s.timing == atClose {
		co.remember(w, from)
	} else if measured, met := w.judge(s.correlation); s.timing == atOnce && met {
		delete(s.windows, key) // the group starts afresh, so that no hit counts twice
		co.fire(s, measured, w.hits[0].time, from)
	} else if s.timing == atPeak && (w.last == nil || measured > w.peak) {
		w.peak, w.from = measured, w.hits[0].time
		co.remember(w, from)
	}
}

func (s *correlationState) hitOf(f feed, from *cited) (h hit, usable bool) {
	h.occurrence = occurrence{from.alert.Time.UTC(), from.alert.ID, from.alert.Record}
	switch {
	case s.temporal():
		h.value = strconv.Itoa(f.input)
	case s.numeric():
		h.number, usable = parseNumber(from.passed.Get(f.fields[0]))
		return h, usable && !math.IsNaN(h.number) && !math.IsInf(h.number, 0)
	case s.Type != "event_count":
		h.value, usable = joinValues(from.passed, f.fields)
		return h, usable
	}
	return h, true
}

func (co *Correlator) remember(w *window, from *cited) {
	if w.last != nil {
		co.bytes -= w.last.bytes()
	}
	w.last = &cited{passed: event.Details(strings.Clone(string(from.passed)))}
	w.last.alert.Activity = from.alert.Clone()
	w.last.alert.Details = event.Details(strings.Clone(string(from.alert.Details)))
	co.bytes += w.last.bytes()
}

func (co *Correlator) fire(s *correlationState, measured float64, from time.Time, last *cited) {
	summary := fmt.Sprintf("%s of %g within %s, from %s", s.Type, measured, s.Timespan, from.UTC().Format(time.RFC3339))
	alert := event.Alert{Rule: &s.rule.Rule, Activity: last.alert.Activity, Details: event.NewDetails("Correlation", summary)}
	for name, value := range last.alert.Details.All() {
		if name != "Correlation" {
			alert.Details += event.NewDetails(name, value)
		}
	}
	co.emit(s.rule, &alert, last.passed)
}

// joinValues makes one key of the named values, ignoring case as Sigma does.
func joinValues(passed event.Details, names []string) (key string, found bool) {
	var joined []byte
	for _, name := range names {
		before := len(joined)
		for have, value := range passed.All() {
			if have == name {
				joined = event.AppendDetail(joined, "", literal.Fold(value))
			}
		}
		if len(joined) == before {
			return "", false
		}
	}
	return string(joined), true
}
