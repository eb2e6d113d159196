package pipeline

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"lymer/internal/event"
	"lymer/internal/report"
	"lymer/internal/source"
)

const (
	// problemsNamed is how many of a file's problems are spelled out; the rest are counted.
	problemsNamed = 5
	// maxSources bounds the table of hosts and channels, whose names the log's writer chooses.
	maxSources  = 100_000
	longestName = 255
)

// A result is what one batch came to.
type result struct {
	stream             *stream
	out                []byte
	events, outOfRange int64
	generic            int64
	untimed            int64
	skipped            int64
	troubles           int
	problems           []source.Problem
	sources            sourceTable
}

func (r *result) reset(s *stream) {
	*r = result{stream: s, out: r.out[:0], problems: r.problems[:0], sources: sourceTable{list: r.sources.list[:0], places: r.sources.places}}
	clear(r.sources.places)
}

func (r *result) size() int { return 1024 + cap(r.out) + 256*len(r.sources.list) }

// Problem implements source.Sink.
func (r *result) Problem(p source.Problem) {
	r.skipped += int64(p.Skipped)
	if r.troubles++; len(r.problems) < problemsNamed {
		r.problems = append(r.problems, p)
	}
}

func (r *result) count(e *event.Event) {
	if e.Time.IsZero() {
		r.untimed++
	}
	if e.Kind.Generic {
		r.generic++
	}
	r.sources.add(&report.Source{
		Host: e.Host[:min(len(e.Host), longestName)], Channel: e.Channel[:min(len(e.Channel), longestName)],
		Events: 1, First: e.Time, Last: e.Time,
	})
}

// A sourceTable counts events by host and channel.
type sourceTable struct {
	list   []report.Source
	places map[[2]string]int
	latest int
}

// add copies the names that it keeps.
func (t *sourceTable) add(seen *report.Source) {
	if len(t.list) == 0 || t.list[t.latest].Channel != seen.Channel || t.list[t.latest].Host != seen.Host {
		t.latest = t.place(seen.Host, seen.Channel)
	}
	s := &t.list[t.latest]
	s.Events += seen.Events
	if s.First.IsZero() || !seen.First.IsZero() && seen.First.Before(s.First) {
		s.First = seen.First
	}
	if seen.Last.After(s.Last) {
		s.Last = seen.Last
	}
}

func (t *sourceTable) place(host, channel string) int {
	place, known := t.places[[2]string{host, channel}]
	if !known && len(t.list) >= maxSources {
		host, channel = "(others)", "(others)"
		place, known = t.places[[2]string{host, channel}]
	}
	if !known {
		if t.places == nil {
			t.places = map[[2]string]int{}
		}
		s := report.Source{Host: strings.Clone(host), Channel: strings.Clone(channel)}
		place, t.list = len(t.list), append(t.list, s)
		t.places[[2]string{s.Host, s.Channel}] = place
	}
	return place
}

// A tally adds up results, in order.
type tally struct {
	events, outOfRange, untimed int64
	sources                     sourceTable
}

func (t *tally) add(r *result) {
	s := r.stream
	s.file.Events, s.file.Skipped, s.troubles = s.file.Events+r.events, s.file.Skipped+r.skipped, s.troubles+r.troubles
	s.problems = append(s.problems, r.problems[:min(len(r.problems), problemsNamed-len(s.problems))]...)
	s.generic += r.generic
	t.events, t.outOfRange, t.untimed = t.events+r.events, t.outOfRange+r.outOfRange, t.untimed+r.untimed
	for i := range r.sources.list {
		t.sources.add(&r.sources.list[i])
	}
}

func (t *tally) reading(lanes []*lane) *Reading {
	reading := &Reading{Events: t.events, Sources: t.sources.list, logs: newLogPaths(lanes)}
	for _, l := range lanes {
		for _, s := range l.streams {
			if s.file.Error = s.describeProblems(); s.generic > 0 {
				s.file.Notes = append(s.file.Notes, fmt.Sprintf("%d of its %d events are of no source that Lymer knows, "+
					"so only keyword rules and indicators saw them; a mapping in --config makes them a full source", s.generic, s.file.Events))
			}
		}
		reading.Files = append(reading.Files, l.files...)
	}
	slices.SortFunc(reading.Sources, func(a, b report.Source) int {
		return cmp.Or(strings.Compare(a.Host, b.Host), strings.Compare(a.Channel, b.Channel))
	})
	if t.outOfRange > 0 {
		reading.Notes = append(reading.Notes, fmt.Sprintf("%d of %d events are outside --since and --until, and were left out.", t.outOfRange, t.events))
	}
	if t.untimed > 0 {
		reading.Notes = append(reading.Notes, fmt.Sprintf("%d events have no time that could be read. Rules saw them, but they cannot be put in order.", t.untimed))
	}
	return reading
}

func (s *stream) describeProblems() string {
	var parts []string
	for i, p := range s.problems {
		if i+1 < len(s.problems) && s.problems[i+1].Cause == p.Cause {
			s.problems[i+1].Place = p.Place + ", " + s.problems[i+1].Place
		} else {
			parts = append(parts, p.Place+": "+p.Cause)
		}
	}
	if more := s.troubles - len(s.problems); more > 0 {
		parts = append(parts, fmt.Sprintf("and %d more places", more))
	}
	if s.failure != nil {
		parts = append(parts, fmt.Sprintf("after %d events: %v", s.file.Events, s.failure))
	}
	return strings.Join(parts, "; ")
}
