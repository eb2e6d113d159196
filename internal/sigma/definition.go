// Package sigma compiles Sigma rules and matches events against them.
//
// Parse turns YAML into Definitions, and Compile turns those into a Set. Each
// goroutine then matches events with a Matcher of its own. Hits of rules that
// correlation rules refer to go, in order of time, to one Correlator.
package sigma

import (
	"fmt"
	"strings"
)

// A Definition is a rule, a correlation or a filter as written, not yet checked.
type Definition struct {
	Path        string
	Line        int
	Builtin     bool
	Title       string
	ID          string
	Name        string
	Author      string
	Description string
	Level       string
	Taxonomy    string
	Tags        []string
	Logsource   Logsource
	// Searches and Conditions come from a rule's detection, or from a filter.
	Searches      []Search
	Conditions    []string
	ConditionLine int
	// Filters lists the rules that this definition filters.
	Filters     []string
	Correlation *Correlation
}

// A Logsource says which events a rule is for. An empty part matches any.
type Logsource struct {
	Product  string
	Category string
	Service  string
}

func (l Logsource) String() string {
	return strings.Join(strings.Fields(l.Product+" "+l.Category+" "+l.Service), "/")
}

// covers reports whether every part of l that is set equals that part of other.
func (l Logsource) covers(other Logsource) bool {
	return (l.Product == "" || l.Product == other.Product) &&
		(l.Category == "" || l.Category == other.Category) &&
		(l.Service == "" || l.Service == other.Service)
}

// A Search holds when all the items of any one alternative do.
type Search struct {
	Name         string
	Alternatives [][]Item
}

// An Item tests one field, or the whole event when Field is empty.
type Item struct {
	Line      int
	Field     string
	Modifiers []string
	Values    []string
	Null      bool // null is among the values
}

// NewItem returns an item with no values for a key such as "Image|endswith".
func NewItem(key string) Item {
	field, modifiers, modified := strings.Cut(key, "|")
	if !modified {
		return Item{Field: field}
	}
	return Item{Field: field, Modifiers: strings.Split(modifiers, "|")}
}

// A Correlation relates the hits of other rules.
type Correlation struct {
	Type      string
	Rules     []string
	GroupBy   []string
	Timespan  string
	Aliases   map[string]map[string]string // alias, then rule name, to field
	Fields    []string
	Condition map[string]float64
	Generate  bool
}

// A Problem is why a rule could not be loaded.
type Problem struct {
	Path  string
	Line  int
	Cause string
}

func (p *Problem) Error() string {
	if p.Line == 0 {
		return p.Path + ": " + p.Cause
	}
	return fmt.Sprintf("%s:%d: %s", p.Path, p.Line, p.Cause)
}

func problemAt(line int, format string, args ...any) *Problem {
	return &Problem{Line: line, Cause: fmt.Sprintf(format, args...)}
}
