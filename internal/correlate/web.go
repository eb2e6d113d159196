package correlate

import (
	"slices"
	"time"

	"lymer/internal/event"
)

// requestSpan is how far a request's logged time can be from the start of a program that it caused.
const requestSpan = 3 * time.Second

// spawned reports whether a web server may have done a deed for a request.
func (d *deed) spawned() bool {
	return d.Verb == event.Started && webServer(d.Other.Image) && !webServer(d.Process.Image) || webAccount(d.user) && d.Verb != event.Refused
}

// answerRequests ties what a host's web server did to the visitor who asked for it.
func (h *host) answerRequests() {
	requests := slices.DeleteFunc(slices.Clone(h.deeds), func(d *deed) bool { return !d.served() || d.thread() == nil })
	if len(requests) == 0 {
		return
	}
	var shellUse *deed // the latest request that a web shell answered
	for _, d := range h.deeds {
		if d.served() && d.thread() != nil && d.aside == notAside && d.weight >= notableWeight {
			shellUse = d
		}
		if !d.spawned() || d.thread() == nil || d.weight < lowWeight {
			continue
		}
		request := likeliestRequest(around(requests, d.Time, requestSpan))
		// A web shell can leave a process behind, which goes on without further requests.
		if request == nil && shellUse != nil && d.Time.Sub(shellUse.Time) < maxBurst {
			request = shellUse
		}
		if request != nil && request.thread() != d.thread() {
			d.actor.causedBy(request.actor, askedFor)
			request.product = d.actor
		}
	}
}

// likeliestRequest returns the most suspect of some requests or, if none is, the first when all are one visitor's.
func likeliestRequest(requests []*deed) *deed {
	requests = slices.DeleteFunc(slices.Clone(requests), func(d *deed) bool { return d.Status/100 == 4 })
	if len(requests) == 0 {
		return nil
	}
	best := slices.MinFunc(requests, byWeight)
	if best.weight < lowWeight && slices.ContainsFunc(requests, func(d *deed) bool { return d.Peer != best.Peer }) {
		return nil
	}
	return best
}
