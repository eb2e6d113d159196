package sigma

import (
	"slices"

	"lymer/internal/event"
	"lymer/internal/literal"
)

// maxKinds bounds a Matcher's table of kinds, which readers may keep making.
const maxKinds = 1 << 16

// A Matcher tests events against a Set. It belongs to one goroutine.
type Matcher struct {
	set      *Set
	programs map[*event.Kind]*program
	fed      []bool // by rule index

	subject    subject
	program    *program
	atoms      literal.Marks // true for this event
	searched   literal.Marks // the fields whose atoms are settled
	candidates literal.Marks
	memo       memo
	scratch    []byte
	hits       []*Rule
}

// NewMatcher returns a Matcher for one goroutine.
func (set *Set) NewMatcher() *Matcher {
	return &Matcher{set: set, programs: map[*event.Kind]*program{}, fed: make([]bool, len(set.Rules))}
}

// HadData reports whether any event so far was of the rule's logsource.
func (m *Matcher) HadData(rule *Rule) bool { return m.fed[rule.Index] }

// Match returns the rules that e matches, in the Set's order. The result is valid until the next call.
func (m *Matcher) Match(e *event.Event) []*Rule {
	p := m.programs[e.Kind]
	if p == nil {
		p = m.meet(e.Kind)
	}
	m.hits = m.hits[:0]
	if len(p.rules) == 0 {
		return nil
	}
	m.program = p
	m.subject.reset(e)
	m.atoms.Reset(len(p.triggers))
	m.searched.Reset(len(p.fields))
	m.candidates.Reset(len(p.rules))

	for _, field := range p.eager {
		m.search(field)
	}
	m.candidates.Add(p.always...)
	for _, atom := range m.atoms.List {
		m.candidates.Add(p.triggers[atom]...)
	}
	for _, candidate := range m.candidates.List {
		if m.holds(&p.roots[candidate]) {
			m.hits = append(m.hits, p.rules[candidate])
		}
	}
	if len(m.hits) > 1 {
		slices.SortFunc(m.hits, func(a, b *Rule) int { return a.Index - b.Index })
	}
	return m.hits
}

func (m *Matcher) meet(kind *event.Kind) *program {
	if len(m.programs) >= maxKinds {
		clear(m.programs)
	}
	p := m.set.programFor(kind)
	m.programs[kind] = p
	for i, rule := range m.set.Rules {
		m.fed[i] = m.fed[i] || rule.AppliesTo(kind)
	}
	return p
}

func (m *Matcher) holds(n *node) bool {
	switch n.op {
	case opWords:
		if !m.searched.Has(n.field) {
			m.search(n.field)
		}
		return m.atoms.Has(n.atom)
	case opAnd, opOr:
		decisive := n.op == opOr
		for i := range n.children {
			if m.holds(&n.children[i]) == decisive {
				return decisive
			}
		}
		return !decisive
	case opNot:
		return !m.holds(&n.children[0])
	}
	return n.leaf.holds(&m.subject)
}

// search settles all the atoms of one field.
func (m *Matcher) search(field int32) {
	m.searched.Add(field)
	index, e := m.program.fields[field], m.subject.event
	if index.key == wholeEvent {
		if m.mayHoldKeyword(index) {
			text, _ := m.subject.text(wholeEvent)
			index.scan(m.subject.fold(text), &m.atoms)
		}
		return
	}
	f := e.Field(index.key)
	if f == nil {
		return
	}
	stored := *f
	atoms, hash, found := m.memo.recall(index, stored)
	if found {
		m.atoms.Add(atoms...)
		return
	}
	before := len(m.atoms.List)
	index.scan(m.subject.fold(e.Text(f)), &m.atoms)
	m.memo.store(index, stored, hash, m.atoms.List[before:])
}

func (m *Matcher) mayHoldKeyword(index *fieldIndex) bool {
	e := m.subject.event
	switch {
	case index.sieve == nil:
		return true
	case e.Raw != nil && !index.scalars:
		return index.sieve.Any(event.Borrow(e.Raw))
	}
	m.scratch = appendValues(m.scratch[:0], e, index.scalars)
	return index.sieve.Any(event.Borrow(m.scratch))
}
