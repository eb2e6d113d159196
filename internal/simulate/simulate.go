// Package simulate writes the Windows logs of a small fictional company, with one
// intrusion in them. It models what machines do and what Windows then records,
// and knows nothing of rules or detectors.
package simulate

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"time"
)

// Truth is what really happened.
type Truth struct {
	Hosts      []string  // that the intruder ran code on, in the order taken
	Accounts   []string  // that the intruder used, as DOMAIN\name
	Addresses  []string  // the intruder's domains and addresses
	Start, End time.Time // of the intrusion
	Events     int       // written, in all
}

// Write puts a folder of JSON Lines for each host in dir. The same seed gives the same bytes.
func Write(dir string, seed uint64) (Truth, error) {
	c := newCompany(seed)
	desktops := c.live()
	truth := c.intrude(desktops[c.finance.host][intrusionDay])
	for _, h := range c.hosts {
		truth.Events += len(h.records)
		if err := h.save(filepath.Join(dir, h.name)); err != nil {
			return Truth{}, fmt.Errorf("writing simulated logs: %w", err)
		}
	}
	return truth, nil
}

const workingDays = 4

// A world is the clock and the dice. Each storyline sets the clock and runs
// forward by itself; the records are put in order when they are saved.
type world struct {
	random *rand.Rand
	now    time.Time
}

// at sets the clock to within a quarter of an hour after a time on a day, from 0.
func (w *world) at(day, hour, minute int) {
	w.now = time.Date(2026, time.March, 2+day, hour, minute, 0, 0, time.UTC)
	w.wait(10 * time.Minute)
}

// wait lets between a half and one and a half times about go by.
func (w *world) wait(about time.Duration) {
	w.now = w.now.Add(about/2 + time.Duration(w.random.Int64N(int64(about))))
}

// every repeats act from now until span has passed, about period apart, and then turns the clock back.
func (w *world) every(period, span time.Duration, act func()) {
	start := w.now
	for w.wait(period); w.now.Before(start.Add(span)); w.wait(period) {
		act()
	}
	w.now = start
}

func (w *world) oneIn(n int) bool { return w.random.IntN(n) == 0 }

func (w *world) guid() string {
	r := w.random
	return fmt.Sprintf("{%08x-%04x-%04x-%04x-%012x}", r.Uint32(), r.IntN(1<<16), r.IntN(1<<16), r.IntN(1<<16), r.Int64N(1<<48))
}

func (w *world) port() string { return fmt.Sprint(49152 + w.random.IntN(16384)) }

func pick[T any](w *world, choices ...T) T { return choices[w.random.IntN(len(choices))] }
