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
	stagePoints = 2.5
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
	rules, kinds, pieces := map[*event.Rule]bool{}, map[string]float64{}, map[*actor]float64{}
	threads, loose := map[*actor][]*deed{}, 1.0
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
			if f.weight >= 2*lowWeight {
				threads[thread] = append(threads[thread], d)
			}
		}
		technique := family(f.Rule)
		r.points += f.weight * share * min(math.Pow(techniqueDecay, kinds[technique]), math.Pow(tacticDecay, kinds[d.tactic]))
		kinds[technique]++
		kinds[d.tactic]++
		r.counted = append(r.counted, f)
	}
	for _, thread := range threads {
		stages := progression(thread)
		if len(stages) > len(r.stages) || len(stages) == len(r.stages) && slices.Compare(stages, r.stages) < 0 {
			r.stages = stages
		}
	}
	r.points += stagePoints * float64(max(len(r.stages)-1, 0))
	return r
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
