// Package clock finds logs whose clocks are off, from events that two logs both
// record: one start or logon in two logs of a host, or a connection and its logon.
package clock

import (
	"strings"
	"time"

	"lymer/internal/event"
)

const (
	// reach is the widest offset that is looked for: that of the furthest time zone.
	reach = 14*time.Hour + time.Minute
	// Events less than apart from each other are one moment, and have one vote.
	apart = 20 * time.Second

	// A survey is a sample. Past these limits it takes no more, which can only leave an offset unfound.
	maxLogs    = 20_000
	startSlots = 1 << 14
	maxSources = 2048
	maxVisits  = 64 // for each source
	maxPairs   = 20_000
	maxLags    = 2048 // for each pair
	allLags    = 1 << 20
)

// A logName identifies one host's events in one file.
type logName struct{ host, file string }

type log struct {
	logName
	number  int
	machine string // the host's short name, in lower case
	events  int
	// exact is set by any time with a fraction of a second. Exports in local time seldom have one.
	exact bool
}

// A mark is a moment at which a log recorded something.
type mark struct {
	log  *log
	time int64 // in milliseconds
	// what is the fingerprint of a start, or for a visit whether it is its leaving or its arrival.
	what uint64
}

const (
	leaving = iota
	arriving
)

// A pair is two logs, the one met first first.
type pair [2]*log

// A comparison holds by how much the second log of a pair was later, for each event that may be the same in both.
type comparison struct {
	lags      []int32
	lastStart int64
}

// A Survey compares the clocks of all logs. It sees activities in order of their logged time.
type Survey struct {
	logs   []*log
	byName map[logName]*log
	recent [4]*log
	starts []mark
	visits map[string][]mark // by the address that they came from
	pairs  map[pair]*comparison
	lags   int
}

// NewSurvey returns a Survey that has seen nothing.
func NewSurvey() *Survey {
	return &Survey{byName: map[logName]*log{}, visits: map[string][]mark{}, pairs: map[pair]*comparison{}}
}

// Observe takes the next activity, which it only borrows.
func (s *Survey) Observe(a *event.Activity) {
	if a.Via == event.Cloud {
		return // a provider's clock is right
	}
	l := s.logOf(a)
	if l == nil {
		return
	}
	l.events++
	l.exact = l.exact || a.Time.Nanosecond() != 0
	switch {
	case a.Verb == event.Started && a.Process.PID != 0:
		s.start(l, a)
	case a.Verb == event.Connected && logonPort(a.Port):
		s.visit(a.Address, mark{l, a.Time.UnixMilli(), leaving})
	case a.Verb == event.LoggedOn && a.Via != event.Wire && a.Peer != "" && event.Personal(a.Account):
		s.visit(a.Peer, mark{l, a.Time.UnixMilli(), arriving})
	}
}

func logonPort(port uint16) bool {
	return port == 22 || port == 135 || port == 445 || port == 3389 || port == 5985 || port == 5986
}

func (s *Survey) logOf(a *event.Activity) *log {
	name := logName{a.Host, a.File}
	for _, l := range s.recent {
		if l != nil && l.logName == name {
			return l
		}
	}
	l := s.byName[name]
	if l == nil && len(s.logs) < maxLogs {
		l = &log{logName: logName{strings.Clone(a.Host), strings.Clone(a.File)}, number: len(s.logs)}
		if l.machine = strings.ToLower(l.host); !event.IsAddress(l.host) {
			l.machine, _, _ = strings.Cut(l.machine, ".")
		}
		s.byName[l.logName], s.logs = l, append(s.logs, l)
	}
	copy(s.recent[1:], s.recent[:])
	s.recent[0] = l
	return l
}

// start keeps a start in its slot until it is too old to be matched, and so samples a busy estate.
func (s *Survey) start(l *log, a *event.Activity) {
	if s.starts == nil {
		s.starts = make([]mark, startSlots)
	}
	what := uint64(event.KeyOf(l.machine)) ^ uint64(event.KeyOf(event.BaseName(a.Process.Image)))
	what = (what + uint64(a.Process.PID)<<32 + uint64(a.Other.PID)) * 0x9e3779b97f4a7c15
	now, slot := mark{l, a.Time.UnixMilli(), what}, &s.starts[what>>40%startSlots]
	switch {
	case slot.log == nil || now.time-slot.time > reach.Milliseconds():
		*slot = now
	case slot.what == what && slot.log != l:
		if c := s.comparison(slot.log, l); c != nil && now.time-c.lastStart >= apart.Milliseconds() {
			c.lastStart = now.time
			s.vote(c, *slot, now)
		}
	}
}

// visit compares a connection or a logon with the earlier ones from its address, since nothing says which is its own.
func (s *Survey) visit(from string, now mark) {
	earlier, known := s.visits[from]
	if from == "" || !known && len(s.visits) == maxSources {
		return
	}
	for i := len(earlier) - 1; i >= 0 && now.time-earlier[i].time < apart.Milliseconds(); i-- {
		if earlier[i].log == now.log && earlier[i].what == now.what {
			return
		}
	}
	for _, then := range earlier {
		alike := then.what != now.what || then.log.machine == now.log.machine
		if alike && then.log != now.log && now.time-then.time <= reach.Milliseconds() {
			s.vote(s.comparison(then.log, now.log), then, now)
		}
	}
	if len(earlier) == maxVisits {
		copy(earlier, earlier[1:])
		earlier[maxVisits-1] = now
	} else {
		s.visits[strings.Clone(from)] = append(earlier, now)
	}
}

func (s *Survey) comparison(a, b *log) *comparison {
	if a.number > b.number {
		a, b = b, a
	}
	c := s.pairs[pair{a, b}]
	if c == nil && len(s.pairs) < maxPairs {
		c = &comparison{}
		s.pairs[pair{a, b}] = c
	}
	return c
}

func (s *Survey) vote(c *comparison, then, now mark) {
	if c == nil || len(c.lags) == maxLags || s.lags == allLags {
		return
	}
	lag := int32(now.time - then.time)
	if then.log.number > now.log.number {
		lag = -lag
	}
	c.lags = append(c.lags, lag)
	s.lags++
}
