package correlate

import (
	"math"
	"slices"

	"lymer/internal/event"
)

const (
	leadPoints     = 7.5
	incidentPoints = 20.0

	// Each further observation of a technique, or of a tactic, adds this share of the one before.
	techniqueDecay = 0.5
	tacticDecay    = 0.7
	// looseDecay is the same for each further piece of evidence that no cause ties to the rest.
	looseDecay = 0.8
	// stagePoints are added for each stage by which one chain of causes advances.
	stagePoints = 3.0
)

// A rating is the weight of some deeds taken together.
type rating struct {
	points float64
	// counted are the observations that added to it, heaviest first.
	counted []finding
	// stages are the tactics of the longest progression.
	stages []string
}

// rate counts each rule and each event once, and gives less and less for more of the same kind.
func rate(deeds []*deed) rating {
	var r rating
	rules, kinds := map[*event.Rule]bool{}, map[string]float64{}
	pieces, threadPoints := map[*actor]float64{}, map[*actor]float64{}
	loose := 1.0
	for _, d := range slices.SortedFunc(slices.Values(deeds), byWeight) {
		at := slices.IndexFunc(d.findings, func(f finding) bool { return !rules[f.Rule] })
		if at < 0 || d.findings[at].weight < minWeight {
			continue
		}
		f, thread := d.findings[at], d.thread()
		for _, other := range d.findings {
			rules[other.Rule] = true
		}
		share, tied := pieces[thread]
		if !tied {
			share, loose = loose, loose*looseDecay
		}
		if thread != nil {
			pieces[thread] = share
		}
		technique := family(f.Rule)
		points := f.weight * share * min(math.Pow(techniqueDecay, kinds[technique]), math.Pow(tacticDecay, kinds[d.tactic]))
		r.points += points
		threadPoints[thread] += points
		kinds[technique]++
		kinds[d.tactic]++
		r.counted = append(r.counted, f)
	}
	r.addProgression(deeds, threadPoints)
	return r
}

// addProgression rewards the thread that advances furthest, by no more than its
// alerts are worth: a plausible order strengthens evidence, and is none by itself.
func (r *rating) addProgression(deeds []*deed, threadPoints map[*actor]float64) {
	threads := map[*actor][]*deed{}
	for _, d := range deeds {
		if thread := d.thread(); thread != nil && (d.weight >= lowWeight || d.arrives()) {
			threads[thread] = append(threads[thread], d)
		}
	}
	best := 0.0
	for thread, deeds := range threads {
		stages := progression(deeds)
		bonus := min(stagePoints*float64(len(stages)-1), threadPoints[thread])
		if bonus > best || bonus == best && best > 0 && slices.Compare(stages, r.stages) < 0 {
			best, r.stages = bonus, stages
		}
	}
	r.points += best
}

// family returns a rule's first technique without its sub-technique, or else its id.
func family(rule *event.Rule) string {
	if len(rule.Techniques) == 0 {
		return rule.ID
	}
	return rule.Techniques[0][:min(len(rule.Techniques[0]), len("T1003"))]
}

// progression returns the tactics of the longest run of deeds, in order of time, whose stage rises at each.
func progression(deeds []*deed) []string {
	var best [stageCount][]string // the longest run that ends at or below each stage
	for _, d := range slices.SortedFunc(slices.Values(deeds), byTime) {
		stage, known := stageOf(d.tactic)
		if !known {
			continue
		}
		run := []string{d.tactic}
		if stage > 0 {
			run = append(slices.Clone(best[stage-1]), d.tactic)
		}
		for ; stage < stageCount && len(run) > len(best[stage]); stage++ {
			best[stage] = run
		}
	}
	return best[stageCount-1]
}

// probability maps points to a score from 0 to 1, which is a half where incidents begin.
func probability(points float64) float64 {
	return math.Floor(1000*(1-math.Exp2(-points/incidentPoints))) / 1000
}
