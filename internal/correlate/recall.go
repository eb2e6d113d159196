package correlate

import (
	"cmp"
	"iter"
	"slices"
	"time"

	"lymer/internal/event"
)

const (
	// recallBudget bounds the memory of the quiet activities that are read back.
	recallBudget = 40 << 20
	maxWindows   = 2000
	// A window reaches this far from its burst, and the longer way for logons and for a heavy burst.
	shortReach = time.Hour
	longReach  = 24 * time.Hour
	// Within coreReach of its burst a window may spend its reserve.
	coreReach = 5 * time.Minute
)

// A window is a time on one host whose quiet activities are wanted.
type window struct {
	start, end time.Time
	points     float64
	// reserve is the memory that is set aside for it, so that a flood elsewhere cannot starve it.
	reserve int
}

func (w *window) wants(a *event.Activity) bool {
	reach := shortReach
	if w.points >= leadPoints || a.Verb == event.LoggedOn || a.Verb == event.Booted {
		reach = longReach
	}
	return w.within(a.Time, reach)
}

func (w *window) within(t time.Time, reach time.Duration) bool {
	return w.start.Sub(t) <= reach && t.Sub(w.end) <= reach
}

// openWindows returns the windows that may want an activity at t, which never goes back.
func (h *host) openWindows(t time.Time) []*window {
	for len(h.windows) > 0 && t.Sub(h.windows[0].end) > longReach {
		h.windows = h.windows[1:]
	}
	open := 0
	for open < len(h.windows) && h.windows[open].start.Sub(t) <= longReach {
		open++
	}
	return h.windows[:open]
}

// A recall reads back the quiet activities around the heaviest bursts.
type recall struct {
	*directory
	opts *Options
	pool int // memory that any window may use
	// recent holds when each connection or lookup was last kept, because they repeat endlessly.
	recent  map[repeat]time.Time
	dropped int
}

type repeat struct {
	host         *host
	verb         event.Verb
	pid          uint32
	port         uint16
	peer, target string
	account      string
}

func newRecall(d *directory, opts *Options, budget int) *recall {
	type candidate struct {
		*window
		host *host
	}
	var candidates []candidate
	for _, h := range d.hosts {
		for _, b := range h.bursts() {
			if points := rate(b).points; points >= mediumWeight {
				candidates = append(candidates, candidate{&window{start: b.start(), end: b.end(), points: points}, h})
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.points, a.points) })
	candidates = candidates[:min(len(candidates), maxWindows)]
	var total float64
	for _, c := range candidates {
		total += c.points * c.points
	}
	for _, c := range candidates {
		c.reserve = int(float64(budget/2) * c.points * c.points / total)
		c.host.windows = append(c.host.windows, c.window)
	}
	for _, h := range d.hosts {
		slices.SortFunc(h.windows, func(a, b *window) int { return a.start.Compare(b.start) })
	}
	return &recall{directory: d, opts: opts, pool: budget / 2, recent: map[repeat]time.Time{}}
}

// read adds the wanted activities to their hosts' deeds. alerted are the deeds already there, in order.
func (r *recall) read(activities iter.Seq[*event.Activity], alerted []*deed) {
	for a := range activities {
		for len(alerted) > 0 && byTime(alerted[0], &deed{Activity: a}) < 0 {
			alerted = alerted[1:]
		}
		h := r.byLogged[a.Host]
		if h == nil {
			continue
		}
		r.follow(a, h.self())
		if len(alerted) == 0 || alerted[0].ID != a.ID {
			r.consider(a, h.self())
		}
	}
	for _, h := range r.hosts {
		slices.SortFunc(h.deeds, byTime)
	}
}

// follow notes a logon from a suspect host, because what comes of it may raise no alert at all.
func (r *recall) follow(a *event.Activity, h *host) {
	if arrives := a.Verb == event.LoggedOn && event.Personal(a.Account) || a.Verb == event.Accepted && adminService(a.Port) != ""; !arrives {
		return
	}
	suspect := func(w *window) bool { return w.points >= leadPoints && w.within(a.Time, shortReach) }
	if from := r.peer(a, h); from != nil && slices.ContainsFunc(from.openWindows(a.Time), suspect) {
		h.visited = a.Time
	}
}

func (r *recall) consider(a *event.Activity, h *host) {
	wanted := !h.visited.IsZero() && a.Time.Sub(h.visited) < shortReach ||
		slices.ContainsFunc(h.openWindows(a.Time), func(w *window) bool { return w.wants(a) })
	if !wanted && r.match(r.opts.Compromised, a) == nil || r.match(r.opts.Benign, a) != nil {
		return
	}
	if a.Verb == event.Authenticated || a.Verb == event.Refused || a.Verb == event.LoggedOn && a.Via != event.NewCredentials && !event.Personal(a.Account) {
		return // these tell a story only through their alerts
	}
	repeats := a.Verb.Layer() == event.NetworkLayer
	if repeats && a.Time.Sub(r.recent[repeatOf(a, h)]) < repeatSpan(a) {
		return
	}
	if !r.afford(a, h) {
		r.dropped++
		return
	}
	kept := a.Clone()
	if repeats {
		r.recent[repeatOf(&kept, h)] = a.Time
	}
	h.deeds = append(h.deeds, r.newDeed(&kept))
}

func repeatOf(a *event.Activity, h *host) repeat {
	return repeat{h, a.Verb, a.Process.PID, a.Port, a.Peer, a.Target, a.Account}
}

// repeatSpan is short for what may have to be matched to a logon elsewhere.
func repeatSpan(a *event.Activity) time.Duration {
	if a.Verb == event.Accessed || adminService(a.Port) != "" {
		return linkSpan / 2
	}
	return shortReach
}

func (r *recall) afford(a *event.Activity, h *host) bool {
	size := activitySize(a)
	for _, w := range h.openWindows(a.Time) {
		if w.reserve >= size && w.within(a.Time, coreReach) {
			w.reserve -= size
			return true
		}
	}
	// The last of the pool is kept for what is rare and says most.
	floor := 0
	if a.Verb == event.Started || a.Verb == event.Wrote || a.Verb.Layer() == event.NetworkLayer {
		floor = 2 << 20
	}
	if r.pool-size < floor {
		return false
	}
	r.pool -= size
	return true
}
