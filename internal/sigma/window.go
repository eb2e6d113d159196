package sigma

import (
	"math"
	"slices"
	"time"
)

// A window holds one group's recent hits.
type window struct {
	key    string
	hits   []hit
	counts map[string]int // of each value, or of each input for the temporal types
	sum    float64
	steps  []step // by input, for temporal_ordered
	// Correlations that are judged later keep what they will cite.
	last *cited
	peak float64
	from time.Time
}

// A step is how far a sequence has come.
type step struct {
	start   time.Time  // the latest of any run of the inputs up to this one, in order
	by      occurrence // the event that ended that run
	earlier time.Time  // start, as it was before that event
	seen    occurrence // this input's latest hit
}

// An occurrence tells one event from another.
type occurrence struct {
	time       time.Time
	id, record uint64
}

type hit struct {
	occurrence
	value  string
	number float64
}

// hitBytes is about what a hit costs besides its value, with its share of queue and map.
const hitBytes = 176

func (w *window) add(c *correlation, input int, h hit) {
	w.hits, w.sum = append(w.hits, h), w.sum+h.number
	if c.Type != "event_count" && !c.numeric() {
		if w.counts == nil {
			w.counts = map[string]int{}
		}
		w.counts[h.value]++
	}
	if c.Type != "temporal_ordered" {
		return
	}
	if w.steps == nil {
		w.steps = make([]step, len(c.inputs))
	}
	if w.steps[input].seen = h.occurrence; input == 0 {
		w.steps[0].reach(h.time)
	}
	// Events of the same instant may have come in any order. One event cannot be two steps.
	for i := max(input, 1); i < len(w.steps) && w.steps[i].seen.time.Equal(h.time); i++ {
		if before, s := w.steps[i-1], &w.steps[i]; before.by == s.seen {
			s.reach(before.earlier)
		} else {
			s.reach(before.start)
		}
	}
}

// reach notes that the step's latest hit ends a run that began at start.
func (s *step) reach(start time.Time) {
	if start.IsZero() || start.Before(s.start) {
		return
	}
	if s.by != s.seen {
		s.earlier = s.start
	}
	s.start, s.by = start, s.seen
}

// dropOldest returns the bytes that it freed.
func (w *window) dropOldest() int {
	h := w.hits[0]
	w.hits, w.sum = w.hits[1:], w.sum-h.number
	if w.counts[h.value] > 1 {
		w.counts[h.value]--
	} else {
		delete(w.counts, h.value)
	}
	return hitBytes + len(h.value)
}

// judge returns what the correlation measures, and whether that meets its condition.
func (w *window) judge(c *correlation) (measured float64, met bool) {
	switch c.Type {
	case "event_count":
		measured = float64(len(w.hits))
	case "value_count", "temporal":
		measured = float64(len(w.counts))
	case "temporal_ordered":
		for _, s := range w.steps {
			if !s.start.Before(w.hits[0].time) {
				measured++
			}
		}
	case "value_sum":
		measured = w.sum
	case "value_avg":
		measured = w.sum / float64(len(w.hits))
	default:
		return w.judgePercentile(c)
	}
	return measured, c.met(measured)
}

func (w *window) judgePercentile(c *correlation) (measured float64, met bool) {
	if c.percentile == 0 {
		for _, h := range w.hits {
			if share := 100 * float64(w.counts[h.value]) / float64(len(w.hits)); c.met(share) {
				return share, true
			}
		}
		return 0, false
	}
	numbers := make([]float64, len(w.hits))
	for i, h := range w.hits {
		numbers[i] = h.number
	}
	slices.Sort(numbers)
	measured = numbers[int(math.Ceil(c.percentile*float64(len(numbers))/100))-1] // nearest rank
	return measured, c.met(measured)
}
