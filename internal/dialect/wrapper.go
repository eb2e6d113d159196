package dialect

import (
	"lymer/internal/event"
	"lymer/internal/source/lines"
)

// A recordWrapper holds a record's own fields while the event inside it is read.
type recordWrapper struct {
	fields   []event.Field
	envelope *lines.Names
}

// replace empties e for parse to fill. If that fails, e gets its fields back, so nothing is lost.
func (w *recordWrapper) replace(e *event.Event, syntax string, parse func() error) bool {
	lists, was := e.Lists, e.Syntax
	w.fields = e.Unpack(w.fields)
	if e.Syntax = syntax; parse() == nil {
		return true
	}
	e.Unpack(nil)
	e.Lists, e.Syntax = lists, was
	for _, f := range w.fields {
		e.Add(f.Name, f.Raw, f.Encoding)
	}
	return false
}

// demote makes e's fields the envelope of those that will be added, and drops the one that those come from.
func (w *recordWrapper) demote(e *event.Event, dropped event.Key) {
	if w.envelope == nil {
		w.envelope = lines.NewNames(event.Envelope)
	}
	w.fields = e.Unpack(w.fields)
	for _, f := range w.fields {
		if f.Name.Key != dropped && f.Name.Role.Shown() {
			e.Add(w.envelope.Get(f.Name.Text), f.Raw, f.Encoding)
		}
	}
}
