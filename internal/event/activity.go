package event

import "time"

// An Activity is what an event means, in the one vocabulary that all sources
// share. Its strings may be borrowed; Clone makes them its own.
type Activity struct {
	Origin
	Verb    Verb
	Host    string // as logged
	Account string // DOMAIN\name on Windows
}

// A Verb says what was done.
type Verb uint8

// Observed marks an event that means nothing in the vocabulary; it matters only through its alerts.
const Observed Verb = 0

// An Origin identifies and locates the record behind an activity or an alert.
type Origin struct {
	Time time.Time
	// ID is the same for every copy of a record, in any file.
	ID      uint64
	File    string
	Record  uint64
	Channel string
	Code    uint32
}
