package sigma

import (
	"fmt"
	"slices"
	"strings"
)

// applyFilter makes the rules that a filter names pass over what it selects.
func (set *Set) applyFilter(filter *Rule, byName map[string][]*Rule) {
	d := filter.Source
	if len(filter.Waiting) > 0 {
		set.reject(d, fmt.Errorf("the filter is not applied until the placeholder %%%s%% has a value", filter.Waiting[0]))
		return
	}
	set.Filters++
	// The specification's example excludes with "condition: selection", and
	// converters' manuals with "not selection". Both must exclude the selection.
	keep := filter.logic
	if !holdsWithNoSearch(keep) {
		keep = not(keep)
	}
	keep = &expr{op: opAnd, children: []*expr{keep}, search: "filter: " + filter.Title}

	for _, name := range d.Filters {
		everyRule := strings.EqualFold(name, "any")
		rules := byName[name]
		if everyRule {
			rules = set.Rules
		} else if rules == nil {
			set.Notes = append(set.Notes, fmt.Sprintf("%s:%d filters the rule %s, which is not loaded", d.Path, d.Line, name))
		}
		for _, rule := range rules {
			if rule.logic != nil && d.Logsource.covers(rule.Source.Logsource) {
				rule.logic = allOf(rule.logic, keep)
			} else if !everyRule {
				set.reject(d, fmt.Errorf("the filter is for %s, which is not the logsource of the rule %s", d.Logsource, name))
			}
		}
	}
}

// holdsWithNoSearch evaluates a condition as if none of its searches matched.
func holdsWithNoSearch(x *expr) bool {
	switch {
	case x.search != "":
		return false
	case x.op == opNot:
		return !holdsWithNoSearch(x.children[0])
	case x.op == opAnd:
		return !slices.ContainsFunc(x.children, func(child *expr) bool { return !holdsWithNoSearch(child) })
	}
	return slices.ContainsFunc(x.children, holdsWithNoSearch)
}
