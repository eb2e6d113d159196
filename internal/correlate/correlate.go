// Package correlate joins alerts and the quiet events around them into ranked, explained incidents.
package correlate

import (
	"iter"
	"strings"

	"lymer/internal/event"
)

// Evidence is all that a hunt found. Both sequences are in order of time and id,
// hold no repeats, can be ranged over several times, and yield borrowed values.
type Evidence struct {
	Alerts     iter.Seq[*event.Alert]
	Activities iter.Seq[*event.Activity]
}

// Options are what the responder adds to the evidence.
type Options struct {
	Compromised, Benign []Claim
	// Mask hides the secrets in a piece of log text. Nil hides nothing.
	Mask func(string) string
}

// A Result is the judgement of the evidence.
type Result struct {
	Incidents, Leads []event.Incident
	// Alerts are in order of time, with floods folded. They include all that a step cites.
	Alerts []*event.Alert
	// Notes say what was set aside.
	Notes []string
}

// Correlate judges the evidence.
func Correlate(evidence Evidence, opts Options) Result {
	result := Result{Incidents: []event.Incident{}, Leads: []event.Incident{}}
	for a := range evidence.Alerts {
		result.Alerts = append(result.Alerts, &event.Alert{Rule: a.Rule, Activity: a.Clone(), Details: event.Details(strings.Clone(string(a.Details)))})
	}
	return result
}
