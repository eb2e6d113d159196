package correlate

import "time"

const (
	// A burst ends after burstGap with nothing of weight, and is cut at maxBurst
	// so that a busy host's noise cannot add up without end.
	burstGap = 30 * time.Minute
	maxBurst = 4 * time.Hour
	// Lighter deeds than minWeight neither begin nor prolong a burst.
	minWeight = lowWeight / 2
)

// A burst is evidence that is close together on one host, in order of time. What is aside has bursts of its own.
type burst []*deed

func (b burst) start() time.Time { return b[0].Time }
func (b burst) end() time.Time   { return b[len(b)-1].Time }

func (h *host) bursts() []burst {
	var bursts []burst
	var open [asides]int // for each, the number of its latest burst, from 1
	for _, d := range h.deeds {
		if d.weight < minWeight {
			continue
		}
		n := open[d.aside]
		if n == 0 || d.Time.Sub(bursts[n-1].end()) > burstGap || d.Time.Sub(bursts[n-1].start()) > maxBurst {
			bursts = append(bursts, nil)
			n, open[d.aside] = len(bursts), len(bursts)
		}
		bursts[n-1] = append(bursts[n-1], d)
	}
	return bursts
}
