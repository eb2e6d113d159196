package sigma

import (
	"encoding/binary"
	"slices"
	"sync"

	"lymer/internal/event"
)

// A program holds the rules for one kind of event, arranged so that each field
// is searched once for all of their words, and a rule is evaluated only when a
// word that it cannot match without was found.
type program struct {
	rules []*Rule
	roots []node // by position in rules

	fields []*fieldIndex
	eager  []int32 // the indexes that can trigger a rule; the rest are searched when asked about

	// An atom is one list of words in one field. It is true when any of them is found.
	triggers [][]int32 // by atom: the rules that it makes worth evaluating
	always   []int32   // the rules that need no word
}

// A node is an expr with its words replaced by an atom.
type node struct {
	op       op
	direct   bool // the atom needs its index only for a long value
	atom     int32
	field    int32 // a position in program.fields, for an atom
	children []node
	leaf     *expr
	expense  expense
}

// An expense orders a group's children, so that the cheap ones get the first chance to settle it.
type expense uint8

const (
	settled  expense = iota // by a search that every event gets
	searched                // when a rule asks
	checked
)

// AppliesTo reports whether the rule's logsource takes in events of this kind.
func (r *Rule) AppliesTo(kind *event.Kind) bool {
	if l := r.Source.Logsource; r.logic != nil && (!kind.Generic || l == Logsource{}) {
		return kind.Within(l.Product, l.Category, l.Service)
	}
	return r.logic != nil && r.logic.needsKeyword() && r.logic.onlyKeywords()
}

func (x *expr) needsKeyword() bool {
	switch x.op {
	case opAnd:
		return slices.ContainsFunc(x.children, (*expr).needsKeyword)
	case opOr:
		return !slices.ContainsFunc(x.children, func(child *expr) bool { return !child.needsKeyword() })
	}
	return x.op >= opWords && x.field == wholeEvent
}

// onlyKeywords allows fields in a rule's exclusions.
func (x *expr) onlyKeywords() bool {
	return x.op == opNot || x.field == wholeEvent && !slices.ContainsFunc(x.children, func(child *expr) bool { return !child.onlyKeywords() })
}

// rulesFor returns the detection rules that apply to a kind, in order.
func (set *Set) rulesFor(kind *event.Kind) (rules []*Rule) {
	if kind.Generic {
		return slices.DeleteFunc(slices.Clone(set.Rules), func(r *Rule) bool { return !r.AppliesTo(kind) })
	}
	for _, group := range set.byLogsource {
		if group[0].AppliesTo(kind) {
			rules = append(rules, group...)
		}
	}
	slices.SortFunc(rules, byIndex)
	return rules
}

func byIndex(a, b *Rule) int { return a.Index - b.Index }

// programFor shares one program among all kinds for which the rules come out the same.
func (set *Set) programFor(kind *event.Kind, applying []*Rule) *program {
	var rules []*Rule
	var logic []*expr
	s := specialiser{subject: subject{event: &event.Event{Kind: kind}}}
	for _, rule := range applying {
		if len(rule.Waiting) > 0 {
			continue
		}
		before := len(s.trace)
		s.trace = binary.AppendUvarint(s.trace, uint64(rule.Index))
		if x := s.rule(rule); x.op == opOr && len(x.children) == 0 {
			s.trace = s.trace[:before]
		} else {
			rules, logic = append(rules, rule), append(logic, x)
		}
	}

	set.mu.Lock()
	build := set.programs[string(s.trace)]
	if build == nil {
		build = sync.OnceValue(func() *program { return newProgram(rules, logic) })
		set.programs[string(s.trace)] = build
	}
	set.mu.Unlock()
	return build()
}

// A specialiser settles the tests of EventID, which is the same for a whole kind.
type specialiser struct {
	subject subject
	trace   []byte // the rules kept and how each test came out, which identifies the result
}

// rule spares itself the work for the many rules that do not test EventID.
func (s *specialiser) rule(r *Rule) *expr {
	if simplified := r.simplified.Load(); simplified != nil {
		return simplified
	}
	before := len(s.trace)
	x := s.specialise(r.logic)
	if len(s.trace) == before {
		r.simplified.Store(x)
	}
	return x
}

func (s *specialiser) specialise(x *expr) *expr {
	if x.op > opNot {
		return s.leaf(x)
	}
	if x.op != opNot && len(x.children) == 1 {
		return s.specialise(x.children[0])
	}
	children := make([]*expr, 0, len(x.children))
	for _, child := range x.children {
		switch child = s.specialise(child); {
		case child.op == x.op && x.op != opNot:
			children = append(children, child.children...)
		case child.op >= opNot || len(child.children) > 0:
			children = append(children, child)
		case x.op == opNot:
			return group(opAnd+opOr-child.op, nil)
		default:
			return child // false among all, or true among any
		}
	}
	if x.op == opNot {
		return not(children[0])
	}
	return group(x.op, children)
}

func (s *specialiser) leaf(x *expr) *expr {
	switch {
	case x.field != event.EventID.Key || x.op == opCheck:
	case s.subject.event.Kind.Code == "":
		s.trace = append(s.trace, '?')
	case x.holds(&s.subject):
		s.trace, x = append(s.trace, 'y'), allOf()
	default:
		s.trace, x = append(s.trace, 'n'), anyOf()
	}
	return x
}
