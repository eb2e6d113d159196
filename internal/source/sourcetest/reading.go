package sourcetest

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"lymer/internal/event"
	"lymer/internal/source"
)

// A Reading is all that a format made of some text.
type Reading struct {
	// Events has a line for each: its number, then name=value for each field that is shown, between bars.
	Events   []string
	Problems []string
	Notes    []string
}

// Event implements source.Sink.
func (r *Reading) Event(e *event.Event) {
	line := []string{fmt.Sprint(e.Record)}
	for i := range e.Fields {
		if f := &e.Fields[i]; f.Name.Role.Shown() {
			line = append(line, f.Name.Text+"="+e.Text(f))
		}
	}
	r.Events = append(r.Events, strings.Join(line, "|"))
}

// Problem implements source.Sink.
func (r *Reading) Problem(p source.Problem) { r.Problems = append(r.Problems, p.Place+": "+p.Cause) }

// ReadAll takes times with no zone for UTC, and a failure of the stream for a problem.
func ReadAll(format source.Format, text string) *Reading {
	r, decoder := &Reading{}, format.NewDecoder()
	splitter := format.NewSplitter(strings.NewReader(text), event.Calendar{Zone: time.UTC})
	var batch source.Batch
	err := splitter.Next(&batch)
	for ; err == nil; err = splitter.Next(&batch) {
		decoder.Decode(&batch, r)
	}
	if r.Notes = splitter.Notes(); !errors.Is(err, io.EOF) {
		r.Problems = append(r.Problems, err.Error())
	}
	return r
}
