package sigma

import (
	"errors"
	"fmt"
	"strings"
)

// Query compiles a Set of one rule, which matches events of any logsource for which all items hold.
func Query(items []Item) (*Set, error) {
	var compiler itemCompiler
	logic, problem := compiler.search(Search{Name: "query", Alternatives: [][]Item{items}})
	if problem != nil {
		return nil, errors.New(problem.Cause)
	}
	if len(compiler.missing) > 0 {
		return nil, fmt.Errorf("the placeholder %%%s%% has no value", compiler.missing[0])
	}
	set := &Set{Rules: []*Rule{{Source: &Definition{}, logic: logic}}}
	set.index()
	return set, nil
}

// Escape returns the Sigma value that means exactly text, with no wildcards.
func Escape(text string) string {
	return strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`).Replace(text)
}
