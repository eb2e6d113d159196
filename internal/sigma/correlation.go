package sigma

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"lymer/internal/event"
)

// A correlation is a checked correlation rule.
type correlation struct {
	*Correlation
	rule     *Rule
	timespan time.Duration
	inputs   []*Rule
	limits   map[string]float64
	// percentile is the one that value_percentile takes of numbers. Without it, shares of values are compared.
	percentile float64
	timing     timing
}

// A timing says when a correlation is judged.
type timing uint8

const (
	// atOnce slides, and fires as soon as it is met: more hits can only help.
	atOnce timing = iota
	// atPeak slides too, but has an upper bound, so it waits for the group to fall quiet and judges its fullest window.
	atPeak
	// atClose judges the timespan that begins with a group's first hit.
	atClose
)

// A feed leads one rule's hits into a correlation.
type feed struct {
	to      *correlation
	input   int      // the rule's position in to.inputs
	groupBy []string // field names, with aliases resolved
	fields  []string
}

var timeUnits = map[byte]time.Duration{'s': time.Second, 'm': time.Minute, 'h': time.Hour, 'd': 24 * time.Hour, 'w': 7 * 24 * time.Hour}

func newCorrelation(rule *Rule) (*correlation, error) {
	source := rule.Source.Correlation
	c := &correlation{Correlation: source, rule: rule, limits: maps.Clone(source.Condition)}
	span := cmp.Or(c.Timespan, " ")
	count, err := strconv.ParseUint(span[:len(span)-1], 10, 32)
	unit := timeUnits[span[len(span)-1]]
	if c.timespan = time.Duration(count) * unit; err != nil || c.timespan <= 0 || c.timespan/unit != time.Duration(count) {
		return nil, fmt.Errorf("the timespan %q is not a number followed by s, m, h or d", c.Timespan)
	}
	if len(c.Rules) == 0 {
		return nil, errors.New("the correlation names no rules")
	}

	switch c.Type {
	case "temporal", "temporal_ordered":
		if len(c.limits) == 0 {
			c.limits = map[string]float64{"gte": float64(len(c.Rules))}
		}
	case "event_count":
	case "value_count", "value_sum", "value_avg", "value_percentile":
		if len(c.Fields) == 0 {
			return nil, fmt.Errorf("%s needs a field in its condition", c.Type)
		}
	default:
		return nil, fmt.Errorf("unknown correlation type %q", c.Type)
	}
	if percentile, given := c.limits["percentile"]; given && c.Type == "value_percentile" {
		if c.percentile = percentile; !(percentile > 0 && percentile <= 100) {
			return nil, errors.New("percentile must be above 0 and at most 100")
		}
		delete(c.limits, "percentile")
	}
	if len(c.limits) == 0 {
		return nil, fmt.Errorf("%s needs a condition such as gte: 10", c.Type)
	}
	for _, relation := range slices.Sorted(maps.Keys(c.limits)) {
		if relations[relation] == nil {
			return nil, fmt.Errorf("unknown comparison %q in the condition", relation)
		}
	}
	c.timing = timingOf(c.Type, c.limits)
	return c, nil
}

func timingOf(kind string, limits map[string]float64) timing {
	floors, others := 0, 0
	for relation := range limits {
		if relation == "gt" || relation == "gte" || relation == "eq" {
			floors++
		}
		if relation != "gt" && relation != "gte" {
			others++
		}
	}
	switch {
	case floors == 0 || kind == "value_avg" || kind == "value_percentile":
		return atClose
	case others > 0:
		return atPeak
	}
	return atOnce
}

func (c *correlation) met(measured float64) bool {
	for relation, limit := range c.limits {
		if !relations[relation](measured, limit) {
			return false
		}
	}
	return true
}

func (c *correlation) temporal() bool { return strings.HasPrefix(c.Type, "temporal") }

// numeric reports whether the correlation does arithmetic on its field.
func (c *correlation) numeric() bool {
	return c.Type == "value_sum" || c.Type == "value_avg" || c.percentile > 0
}

// linkCorrelations connects correlation rules to the rules that they name, and drops those that it cannot.
func (set *Set) linkCorrelations(byName map[string][]*Rule) {
	errCycle := errors.New("the correlation refers, in the end, to itself")
	outcomes := map[*Rule]error{}
	var link func(rule *Rule) error
	link = func(rule *Rule) (err error) {
		if outcome, met := outcomes[rule]; met || rule.Source.Correlation == nil {
			return outcome
		}
		outcomes[rule] = errCycle
		defer func() { outcomes[rule] = err }()
		c, err := newCorrelation(rule)
		if err != nil {
			return err
		}
		for _, name := range c.Rules {
			input, err := nearest(byName[name], rule)
			if err == nil {
				err = link(input)
			}
			if err != nil {
				return fmt.Errorf("the rule %s that it names cannot be used: %w", name, err)
			}
			c.inputs, rule.level = append(c.inputs, input), max(rule.level, input.level+1)
		}
		set.correlations = append(set.correlations, c)
		return nil
	}
	set.Rules = slices.DeleteFunc(set.Rules, func(rule *Rule) bool {
		err := link(rule)
		if err != nil {
			set.reject(rule.Source, err)
		}
		return err != nil
	})

	generated := map[*Rule]bool{}
	for _, c := range set.correlations {
		for i, input := range c.inputs {
			generated[input] = generated[input] || c.Generate
			input.Silent = !generated[input]
			input.feeds = append(input.feeds, feed{c, i, c.fieldsOf(input, c.GroupBy), c.fieldsOf(input, c.Fields)})
			c.rule.Waiting = append(c.rule.Waiting, input.Waiting...)
		}
	}
	// A correlation cites its last event, and passes that event's fields on to those above it.
	for _, c := range slices.Backward(set.correlations) {
		for _, input := range c.inputs {
			names := slices.Concat(input.passes, c.rule.passes, c.fieldsOf(input, c.GroupBy), c.fieldsOf(input, c.Fields))
			slices.Sort(names)
			input.passes = slices.Compact(names)
		}
	}
}

// nearest picks among rules of one name: names need only be unique within a file.
func nearest(named []*Rule, from *Rule) (*Rule, error) {
	if len(named) == 0 {
		return nil, errors.New("it is not loaded")
	}
	if at := slices.IndexFunc(named, func(r *Rule) bool { return r.Source.Path == from.Source.Path }); at >= 0 {
		return named[at], nil
	}
	if len(named) > 1 {
		return nil, fmt.Errorf("both %s and %s have that name", named[0].Source.Path, named[1].Source.Path)
	}
	return named[0], nil
}

func (c *correlation) fieldsOf(input *Rule, names []string) []string {
	fields := make([]string, len(names))
	for i, name := range names {
		fields[i] = cmp.Or(c.Aliases[name][input.Source.Name], c.Aliases[name][input.ID], name)
	}
	return fields
}

// Feeds reports whether any correlation rule needs this rule's hits.
func (r *Rule) Feeds() bool { return len(r.feeds) > 0 }

// AppendPassed packs, as event.Details, the fields of e that correlation rules need from a hit.
func (r *Rule) AppendPassed(packed []byte, e *event.Event) []byte {
	for _, name := range r.passes {
		if f := e.Field(event.KeyOf(name)); f != nil {
			packed = event.AppendDetail(packed, name, e.Text(f))
		} else if name == "ComputerName" { // the specification's examples call the host so
			packed = event.AppendDetail(packed, name, e.Host)
		}
	}
	return packed
}
