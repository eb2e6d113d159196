package sigma

import (
	"fmt"
	"slices"
	"strings"

	"lymer/internal/event"
)

// A Finding is one line of an explanation.
type Finding struct {
	Depth int
	Holds bool
	Text  string
}

// An Explanation says how each of a rule's searches and items came out on one event.
type Explanation struct {
	Closeness int
	Findings  []Finding
}

// Try reports whether a detection rule's logic holds for e, and how many of the items that it wants do.
func (r *Rule) Try(e *event.Event) (holds bool, closeness int) {
	s := &subject{event: e}
	return r.logic.holds(s), r.logic.wantedItems(s)
}

func (x *expr) wantedItems(s *subject) (held int) {
	switch {
	case x.item != nil && x.holds(s):
		return 1
	case x.item == nil && x.op != opNot:
		for _, child := range x.children {
			held += child.wantedItems(s)
		}
	}
	return held
}

// Explain goes through a detection rule's logic for e.
func (r *Rule) Explain(e *event.Event) Explanation {
	s := &subject{event: e}
	var findings []Finding
	var seen []*expr
	var walk func(x *expr, depth int)
	walk = func(x *expr, depth int) {
		switch {
		case x.item != nil:
			findings = append(findings, Finding{depth, x.holds(s), describe(x.item, s)})
			return
		case slices.Contains(seen, x):
			return
		case x.search != "":
			findings, seen = append(findings, Finding{depth, x.holds(s), x.search}), append(seen, x)
			depth++
		}
		for _, child := range x.children {
			walk(child, depth)
		}
	}
	walk(r.logic, 0)
	return Explanation{r.logic.wantedItems(s), findings}
}

func describe(item *Item, s *subject) string {
	const mostValues = 4
	values := make([]string, 0, mostValues+2)
	for _, value := range item.Values[:min(len(item.Values), mostValues)] {
		values = append(values, "'"+value+"'")
	}
	if more := len(item.Values) - mostValues; more > 0 {
		values = append(values, fmt.Sprintf("and %d more", more))
	}
	if item.Null {
		values = append(values, "null")
	}
	name, wanted := strings.Join(append([]string{item.Field}, item.Modifiers...), "|"), strings.Join(values, ", ")
	if item.Field == "" {
		return fmt.Sprintf("keywords%s: %s", name, wanted)
	}
	text, present := s.text(event.KeyOf(item.Field))
	if !present {
		return fmt.Sprintf("%s: %s (the event has no such field)", name, wanted)
	}
	return fmt.Sprintf("%s: %s (the event has: %s)", name, wanted, text)
}
