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

// A Correlator runs a Set's correlation rules over hits that arrive in order of time.
type Correlator struct {
	states []*correlationState // by position in Set.correlations
	emit   func(*event.Alert)
	bytes  int
	limit  int
}

type correlationState struct {
	*correlation
	windows map[string]*window
	// queue is in order of time: one place for each hit if the rule is rising, else one for each window.
	queue            []deadline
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

// NewCorrelator returns a Correlator that hands its alerts, borrowed, to emit.
func (set *Set) NewCorrelator(emit func(*event.Alert)) *Correlator {
	co := &Correlator{emit: emit, limit: correlatorBytes}
	for _, c := range set.correlations {
		co.states = append(co.states, &correlationState{correlation: c, windows: map[string]*window{}})
	}
	return co
}

// Observe takes a hit of a rule that Feeds, with what AppendPassed packed. It keeps neither.
func (co *Correlator) Observe(rule *Rule, alert *event.Alert, passed event.Details) {
	co.expire(func(due time.Time) bool { return due.Before(alert.Time) })
	co.pass(rule, alert.Time, &cited{*alert, passed})
	for co.bytes > co.limit {
		largest := slices.MaxFunc(co.states, func(a, b *correlationState) int { return len(a.queue) - len(b.queue) })
		largest.evicted++
		co.retire(largest, false)
	}
}

// Finish judges the windows that are still open.
func (co *Correlator) Finish() {
	co.expire(func(time.Time) bool { return true })
}

// Notes says what each correlation rule set aside.
func (co *Correlator) Notes() (notes []string) {
	for _, s := range co.states {
		if s.lacking > 0 {
			notes = append(notes, fmt.Sprintf("The correlation %q left out %d events that lack a usable %s.",
				s.rule.Title, s.lacking, strings.Join(slices.Concat(s.GroupBy, s.Fields), " or ")))
		}
		if s.evicted > 0 {
			notes = append(notes, fmt.Sprintf("The correlation %q forgot its oldest events %d times to stay within %d MiB: shorten its timespan or narrow its rules.",
				s.rule.Title, s.evicted, co.limit>>20))
		}
	}
	return notes
}

// expire retires deadlines in order of time, so that a chained rule gets its hits in order too.
func (co *Correlator) expire(passed func(due time.Time) bool) {
	for {
		var next *correlationState
		for _, s := range co.states {
			if len(s.queue) > 0 && (next == nil || s.queue[0].time.Before(next.queue[0].time)) {
				next = s
			}
		}
		if next == nil || !passed(next.queue[0].time) {
			return
		}
		co.retire(next, true)
	}
}

// retire removes the head of a queue: a hit that has aged out, or a window that is complete.
func (co *Correlator) retire(s *correlationState, complete bool) {
	due, w := s.queue[0].time, s.queue[0].window
	s.queue[0].window, s.queue = nil, s.queue[1:]
	if s.rising {
		co.bytes -= w.dropOldest() + len(w.key)
	} else {
		if complete {
			co.judge(s, w, due, w.last)
		}
		co.bytes -= w.last.bytes()
		for len(w.hits) > 0 {
			co.bytes -= w.dropOldest() + len(w.key)
		}
	}
	if len(w.hits) == 0 && s.windows[w.key] == w {
		delete(s.windows, w.key)
	}
}

// pass gives a rule's hit to each correlation that names the rule.
func (co *Correlator) pass(rule *Rule, now time.Time, from *cited) {
	// Backward, so that a rule named twice in a sequence needs two hits.
	for _, f := range slices.Backward(rule.feeds) {
		s := co.states[f.to.position]
		key, grouped := joinValues(from.passed, f.groupBy)
		h, usable := s.hitOf(f, now, from)
		if !grouped || !usable {
			s.lacking++
			continue
		}
		w := s.windows[key]
		if w == nil {
			w = &window{key: key}
			s.windows[key] = w
		}
		if s.rising || w.last == nil {
			s.queue = append(s.queue, deadline{now.Add(s.timespan), w})
		}
		w.add(s.correlation, f.input, h)
		co.bytes += hitBytes + len(h.value) + len(key)
		if s.rising {
			co.judge(s, w, now, from)
		} else {
			co.remember(w, from)
		}
	}
}

func (s *correlationState) hitOf(f feed, now time.Time, from *cited) (h hit, usable bool) {
	h.time = now
	switch {
	case strings.HasPrefix(s.Type, "temporal"):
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

// judge fires the rule if the window meets it. The group then starts afresh, so that no hit counts twice.
func (co *Correlator) judge(s *correlationState, w *window, now time.Time, last *cited) {
	measured, met := w.judge(s.correlation)
	if !met {
		return
	}
	delete(s.windows, w.key)
	if !s.rule.Silent {
		summary := fmt.Sprintf("%s of %g within %s, from %s", s.Type, measured, s.Timespan, w.hits[0].time.UTC().Format(time.RFC3339))
		co.emit(&event.Alert{
			Rule: &s.rule.Rule, Activity: last.alert.Activity,
			Details: event.NewDetails("Correlation", summary) + last.alert.Details,
		})
	}
	co.pass(s.rule, now, last)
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
