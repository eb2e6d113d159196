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
	// chains[i] is the latest start of a run of inputs 0 to i in order.
	chains []time.Time
	last   *cited // kept only by correlations that are judged at the end
}

type hit struct {
	time   time.Time
	value  string
	number float64
}

// hitBytes is about what a hit costs besides its value, with its share of queue and map.
const hitBytes = 160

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
	if w.chains == nil {
		w.chains = make([]time.Time, len(c.inputs))
	}
	if input == 0 {
		w.chains[0] = h.time
	} else if before := w.chains[input-1]; before.After(w.chains[input]) {
		w.chains[input] = before
	}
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
		for _, start := range w.chains {
			if !start.Before(w.hits[0].time) {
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
