// Package literal looks for thousands of fixed strings in a text at once.
package literal

// A Word is a string to look for, in folded case, and the ids to mark when it is found.
type Word struct {
	Text string
	IDs  []int32
}

// Marks is a set of small integers that empties in the time it took to fill.
type Marks struct {
	List []int32 // in order of arrival
	held []bool
}

// Reset empties the set and makes room for ids below size.
func (m *Marks) Reset(size int) {
	for _, id := range m.List {
		m.held[id] = false
	}
	m.List = m.List[:0]
	if size > len(m.held) {
		m.held = make([]bool, size)
	}
}

// Add puts ids in the set.
func (m *Marks) Add(ids ...int32) {
	for _, id := range ids {
		if !m.held[id] {
			m.held[id] = true
			m.List = append(m.List, id)
		}
	}
}

// Has reports whether id is in the set.
func (m *Marks) Has(id int32) bool { return m.held[id] }
