// Package sourcetest runs one source.Format over a text, for tests.
package sourcetest

import (
	"errors"
	"io"
	"strings"
	"testing"
	"time"

	"lymer/internal/event"
	"lymer/internal/source"
)

type sink struct {
	calendar event.Calendar
	visit    func(*event.Event)
	problems []source.Problem
}

func (s *sink) Problem(p source.Problem) { s.problems = append(s.problems, p) }

func (s *sink) Event(e *event.Event) {
	if e.Calendar == nil {
		e.Calendar = &s.calendar
	}
	s.visit(e)
}

// Read gives visit each event of a log that was written in 2026, an hour east of UTC.
func Read(t testing.TB, format source.Format, text string, visit func(*event.Event)) []source.Problem {
	t.Helper()
	s := &sink{calendar: event.Calendar{Zone: time.FixedZone("east", 3600), Year: 2026}, visit: visit}
	splitter, decoder := format.NewSplitter(strings.NewReader(text), s.calendar), format.NewDecoder()
	for batch := new(source.Batch); ; decoder.Decode(batch, s) {
		if err := splitter.Next(batch); errors.Is(err, io.EOF) {
			return s.problems
		} else if err != nil {
			t.Fatal(err)
		}
	}
}

// A Case is a log and what should come of it: a line for each event, with its
// fields as name=value parted by |, and then one for each problem's place.
type Case struct{ Name, Log, Want string }

// Check runs each case, as written and with Windows' line ends and empty lines.
func Check(t *testing.T, format source.Format, cases ...Case) {
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			if !format.Recognise([]byte(c.Log)) {
				t.Error("not recognised")
			}
			if got := render(t, format, c.Log); got != c.Want {
				t.Errorf("got\n%s\nwant\n%s", got, c.Want)
			}
			if got := render(t, format, strings.ReplaceAll(c.Log, "\n", "\r\n")+"\r\n\r\n"); strings.ReplaceAll(got, "\r", "") != c.Want {
				t.Errorf("with CRLF got\n%s\nwant\n%s", got, c.Want)
			}
		})
	}
}

func render(t testing.TB, format source.Format, text string) string {
	var lines []string
	problems := Read(t, format, text, func(e *event.Event) {
		var pairs []string
		for i := range e.Fields {
			if f := &e.Fields[i]; f.Name.Role == event.Payload {
				pairs = append(pairs, f.Name.Text+"="+e.Text(f))
			}
		}
		lines = append(lines, strings.Join(pairs, "|"))
	})
	for _, p := range problems {
		lines = append(lines, "problem at "+p.Place)
	}
	return strings.Join(lines, "\n")
}

// Fuzz checks that no input makes a format panic, invent records or lose their order.
func Fuzz(f *testing.F, format source.Format, seeds ...Case) {
	for _, c := range seeds {
		f.Add(c.Log)
	}
	f.Fuzz(func(t *testing.T, text string) {
		format.Recognise([]byte(text))
		var last uint64
		Read(t, format, text, func(e *event.Event) {
			for i := range e.Fields {
				e.Text(&e.Fields[i])
			}
			if e.Record <= last || e.Record > uint64(strings.Count(text, "\n")+1) {
				t.Errorf("record %d follows %d", e.Record, last)
			}
			last = e.Record
		})
	})
}

// Benchmark reads a sample that is repeated to a few megabytes.
func Benchmark(b *testing.B, format source.Format, sample string, visit func(*event.Event)) {
	text := strings.Repeat(sample+"\n", max(4<<20/len(sample), 1))
	b.SetBytes(int64(len(text)))
	b.ReportAllocs()
	for b.Loop() {
		Read(b, format, text, visit)
	}
}
