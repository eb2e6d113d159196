package sigma

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"lymer/internal/event"
)

func baseRules() string {
	var text strings.Builder
	for _, name := range []string{"a", "b", "c"} {
		fmt.Fprintf(&text, "name: %s\n%s---\n", name, ruleWith("s: {Kind|contains: "+name+"}, condition: s"))
	}
	return text.String()
}

// replay takes events as "second kind field=value...", and returns the seconds that alerts cite.
func replay(set *Set, limit int, events ...string) (cited []int, notes []string) {
	type fed struct {
		rule   *Rule
		alert  event.Alert
		passed event.Details
	}
	var hits []fed
	matcher := set.NewMatcher()
	for i, line := range events {
		var second int64
		var kind string
		_, _ = fmt.Sscan(line, &second, &kind)
		e := newEvent(append(strings.Fields(line)[2:], "Kind="+kind, "U=one")...)
		for _, rule := range matcher.Match(e) {
			hit := fed{rule: rule, passed: event.Details(rule.AppendPassed(nil, e))}
			if hit.alert.Record = uint64(i); second >= 0 {
				hit.alert.Time = time.Unix(second, 0)
			}
			hits = append(hits, hit)
		}
	}
	for level := 1; level <= set.Levels(); level++ {
		correlator := set.NewCorrelator(level, func(rule *Rule, a *event.Alert, passed event.Details) {
			if hits = append(hits, fed{rule, *a, passed}); !rule.Silent {
				cited = append(cited, int(a.Time.Unix()))
			}
		})
		correlator.limit = limit
		slices.SortStableFunc(hits, func(a, b fed) int { return a.alert.Time.Compare(b.alert.Time) })
		for _, hit := range hits {
			correlator.Observe(hit.rule, &hit.alert, hit.passed)
		}
		correlator.Finish()
		notes = append(notes, correlator.Notes()...)
	}
	return cited, notes
}

func TestCorrelationTypes(t *testing.T) {
	for _, c := range []struct {
		name, rule, events string
		cited              []int
	}{
		{"count slides", "type: event_count, rules: a, condition: {gte: 3}", "0 a, 8 a, 11 a, 12 a", []int{12}},
		{"count at the window's edge", "type: event_count, rules: a, condition: {gte: 2}", "0 a, 10 a, 30 a, 41 a", []int{10}},
		{"count starts afresh", "type: event_count, rules: [a, b], condition: {gt: 1}", "0 a, 1 b, 2 a, 3 a, 4 a", []int{1, 3}},
		{"groups ignore case", "type: event_count, rules: a, condition: {gte: 2}", "0 a U=x, 1 a U=y, 2 a U=X", []int{2}},
		{"range waits for the end", "type: event_count, rules: a, condition: {gt: 1, lte: 2}", "0 a, 1 a, 2 a, 20 a, 21 a, 40 a", []int{21}},
		{"range slides", "type: event_count, rules: a, condition: {gte: 4, lte: 5}", "0 a, 8 a, 9 a, 11 a, 12 a, 13 a", []int{13}},
		{"one event, two rules", "type: event_count, rules: [a, b], condition: {gte: 2}", "0 ab, 20 ab, 21 ab", []int{21}},
		{"one event, two steps", "type: temporal_ordered, rules: [a, b]", "0 ab, 20 ab, 21 ab", []int{21}},
		{"one instant", "type: temporal_ordered, rules: [a, b, c]", "5 c, 5 b, 5 a", []int{5}},
		{"no time", "type: temporal_ordered, rules: [a, b]", "-1 b", nil},
		{"fewer than", "type: event_count, rules: a, condition: {lt: 2}", "0 a, 1 a, 20 a", []int{20}},
		{"not equal", "type: event_count, rules: a, condition: {neq: 2}", "0 a, 1 a, 20 a", []int{20}},
		{"distinct values", "type: value_count, rules: a, condition: {field: V, gte: 2}", "0 a V=x, 1 a V=X, 12 a V=y, 13 a, 14 a V=x", []int{14}},
		{"distinct pairs", "type: value_count, rules: a, condition: {field: [V, W], gte: 2}", "0 a V=x W=yz, 1 a V=xy W=z", []int{1}},
		{"sum", "type: value_sum, rules: a, condition: {field: V, gt: 10}", "0 a V=6, 11 a V=6, 12 a V=NaN, 13 a V=5", []int{13}},
		{"average", "type: value_avg, rules: a, condition: {field: V, gt: 5}", "0 a V=9, 1 a V=0, 20 a V=4, 21 a V=8", []int{21}},
		{"rare value", "type: value_percentile, rules: a, condition: {field: V, lte: 25}",
			"0 a V=x, 1 a V=y, 20 a V=x, 21 a V=y, 22 a V=x, 23 a V=x", []int{23}},
		{"median", "type: value_percentile, rules: a, condition: {field: V, percentile: 50, gte: 5}",
			"0 a V=1, 1 a V=99, 2 a V=2, 20 a V=5, 21 a V=1, 22 a V=6", []int{22}},
		{"any order", "type: temporal, rules: [a, b, c]", "0 c, 1 a, 2 a, 11 b, 12 c", []int{12}},
		{"two of three", "type: temporal, rules: [a, b, c], condition: {gte: 2}", "0 c, 1 c, 2 a", []int{2}},
		{"in order", "type: temporal_ordered, rules: [a, b, c]", "0 b, 1 a, 2 c, 3 b, 4 c, 20 a, 25 b, 31 c", []int{4}},
		{"in order, from the later start", "type: temporal_ordered, rules: [a, b]", "0 a, 8 a, 15 b", []int{15}},
		{"one rule twice", "type: temporal_ordered, rules: [a, a]", "0 a, 20 a, 21 a", []int{21}},
		{"aliases", "type: temporal, rules: [a, b], aliases: {U: {a: To, b: From}}", "0 a To=x From=y, 1 b From=y, 2 b From=x", []int{2}},
	} {
		t.Run(c.name, func(t *testing.T) {
			set := mustCompile(t, baseRules()+"title: t\ncorrelation: {group-by: [U], timespan: 10s, "+c.rule+"}")
			if cited, _ := replay(set, correlatorBytes, strings.Split(c.events, ", ")...); !slices.Equal(cited, c.cited) {
				t.Errorf("cited %v, want %v", cited, c.cited)
			}
		})
	}
}

func TestChainedCorrelation(t *testing.T) {
	set := mustCompile(t, baseRules()+`
title: outer
correlation: {type: temporal_ordered, rules: [many, b], group-by: [User], timespan: 1m}
---
name: many
correlation: {type: event_count, rules: [a], group-by: [ComputerName], timespan: 10s, condition: {gte: 2, lte: 9}}
generate: true`)
	cited, _ := replay(set, correlatorBytes, "0 b User=x", "1 a User=y", "2 a User=x", "3 b User=y", "4 b User=x")
	if !slices.Equal(cited, []int{4}) {
		t.Errorf("cited %v", cited)
	}
	var silent []string
	for _, rule := range set.Rules {
		if rule.Silent {
			silent = append(silent, rule.ID)
		}
	}
	if !slices.Equal(silent, []string{"b", "many"}) {
		t.Errorf("silent rules: %v", silent)
	}
}

func TestCorrelatorSaysWhatItSetAside(t *testing.T) {
	for _, condition := range []string{"gte: 2", "eq: 2"} {
		set := mustCompile(t, baseRules()+"title: t\ncorrelation: {type: event_count, rules: a, group-by: G, timespan: 1d, condition: {"+condition+"}}")
		events := []string{"0 a"}
		for i := range 1000 {
			events = append(events, fmt.Sprintf("%d a G=%d", i, i))
		}
		cited, notes := replay(set, 20_000, append(events, "2000 a G=0", "2001 a G=999")...)
		if !slices.Equal(cited, []int{2001}) || len(notes) != 2 || !strings.Contains(notes[0], "left out 1 ") || !strings.Contains(notes[1], "forgot") {
			t.Errorf("%s: cited %v, notes %q", condition, cited, notes)
		}
	}
}
