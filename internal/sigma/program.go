package sigma

import (
	"encoding/binary"
	"math"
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
	atom     int32
	field    int32 // a position in program.fields, for an atom
	children []node
	leaf     *expr
}

// AppliesTo reports whether the rule's logsource takes in events of this kind.
func (r *Rule) AppliesTo(kind *event.Kind) bool {
	l := r.Source.Logsource
	return r.logic != nil && (l.Product == "" || l.Product == kind.Product) &&
		(l.Service == "" || slices.Contains(kind.Services, l.Service)) &&
		(l.Category == "" || slices.Contains(kind.Categories, l.Category))
}

// rulesFor returns the detection rules that apply to a kind, in order.
func (set *Set) rulesFor(kind *event.Kind) (rules []*Rule) {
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
		if x := s.specialise(rule.logic); x.op == opOr && len(x.children) == 0 {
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

func (s *specialiser) specialise(x *expr) *expr {
	if x.op > opNot {
		return s.leaf(x)
	}
	if x.op != opNot && len(x.children) == 1 {
		return s.specialise(x.children[0])
	}
	var children []*expr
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

type fieldWord struct {
	field event.Key
	word
}

// fewWords are quicker to look for one by one, when a rule asks, than to keep in an index.
const fewWords = 4

// A linker assembles a program.
type linker struct {
	atoms []*node
	uses  map[fieldWord]int // how many atoms have each word
}

func newProgram(rules []*Rule, logic []*expr) *program {
	p, l := &program{rules: rules, roots: make([]node, len(rules))}, linker{uses: map[fieldWord]int{}}
	for i, x := range logic {
		p.roots[i] = newNode(x)
		l.number(&p.roots[i])
	}
	p.triggers = make([][]int32, len(l.atoms))
	for i := range p.roots {
		atoms, cost := l.needed(&p.roots[i])
		if math.IsInf(cost, 1) {
			p.always = append(p.always, int32(i))
		}
		for _, atom := range atoms {
			p.triggers[atom] = append(p.triggers[atom], int32(i))
		}
	}

	// A field has one index for its triggers and one for the rest. Triggers are
	// the rare words, so the search that every event pays for seldom stumbles.
	type purpose struct {
		field event.Key
		eager bool
	}
	positions := map[purpose]int32{}
	for _, atom := range l.atoms {
		use := purpose{atom.leaf.field, p.triggers[atom.atom] != nil}
		if !use.eager && len(atom.leaf.words) <= fewWords {
			atom.op = opCheck
			continue
		}
		position, known := positions[use]
		if !known {
			position = int32(len(p.fields))
			positions[use], p.fields = position, append(p.fields, &fieldIndex{key: use.field})
			if use.eager {
				p.eager = append(p.eager, position)
			}
		}
		atom.field = position
		p.fields[position].atoms = append(p.fields[position].atoms, atom)
	}
	return p
}

func newNode(x *expr) node {
	n := node{op: x.op, leaf: x, children: make([]node, len(x.children))}
	for i, child := range x.children {
		n.children[i] = newNode(child)
	}
	// Words are all but free, so they get the first chance to settle a group.
	slices.SortStableFunc(n.children, func(a, b node) int { return a.expense() - b.expense() })
	return n
}

func (l *linker) number(n *node) {
	for i := range n.children {
		l.number(&n.children[i])
	}
	if n.op == opWords {
		n.atom, l.atoms = int32(len(l.atoms)), append(l.atoms, n)
		for _, w := range n.leaf.words {
			l.uses[fieldWord{n.leaf.field, w}]++
		}
	}
}

// expense is 1 for a node with a check in it, and otherwise 0.
func (n node) expense() int {
	if n.op == opCheck || slices.ContainsFunc(n.children, func(child node) bool { return child.expense() > 0 }) {
		return 1
	}
	return 0
}

// needed returns atoms of which one must be true for n to hold, and a guess at
// how often that is: infinity if there are no such atoms.
func (l *linker) needed(n *node) (atoms []int32, cost float64) {
	switch n.op {
	case opWords:
		// Short words, and words that many rules share, are the common ones in logs too.
		for _, w := range n.leaf.words {
			length := float64(len(w.text) + 1)
			cost += float64(l.uses[fieldWord{n.leaf.field, w}]) / (length * length * length)
		}
		return []int32{n.atom}, cost
	case opOr:
		for i := range n.children {
			more, price := l.needed(&n.children[i])
			if math.IsInf(price, 1) {
				return nil, price
			}
			atoms, cost = append(atoms, more...), cost+price
		}
		return atoms, cost
	case opAnd:
		cost = math.Inf(1)
		for i := range n.children {
			if other, price := l.needed(&n.children[i]); price < cost {
				atoms, cost = other, price
			}
		}
		return atoms, cost
	}
	return nil, math.Inf(1)
}
