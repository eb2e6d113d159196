// Package detect holds the detectors that need more than one event.
package detect

import "lymer/internal/event"

// A Tracker runs every detector over one stream of activities.
type Tracker struct{}

// NewTracker returns a Tracker that has seen nothing.
func NewTracker() *Tracker { return &Tracker{} }

// Observe takes the next activity, in order of time.
func (t *Tracker) Observe(a *event.Activity, emit func(*event.Alert)) {}

// Finish ends the stream.
func (t *Tracker) Finish(emit func(*event.Alert)) {}

// Notes says what was set aside.
func (t *Tracker) Notes() []string { return nil }
