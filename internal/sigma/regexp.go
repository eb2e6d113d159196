package sigma

import (
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"

	"lymer/internal/event"
	"lymer/internal/literal"
)

// shortestGuard is the shortest text worth looking for before a slower test: less is in everything.
const shortestGuard = 2

// regexpTest runs an expression only on text that holds the literals it needs.
func regexpTest(field event.Key, source string) (*expr, error) {
	tree, err := syntax.Parse(source, syntax.Perl)
	if err != nil {
		return nil, fmt.Errorf("%w (look-around and back-references are not part of Sigma)", err)
	}
	// Most expressions never run, and compiling them all would slow every start.
	re := &expression{
		program: sync.OnceValues(func() (*syntax.Prog, error) { return syntax.Compile(tree.Simplify()) }),
		general: sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(source) }),
	}
	test := passes(field, re.matches)
	if guard := literalsNeeded(field, tree); guard != nil {
		return allOf(guard, test), nil
	}
	return test, nil
}

type expression struct {
	program func() (*syntax.Prog, error)
	general func() *regexp.Regexp // for when the automaton gives up
}

// automataBytes bounds all the automata of one goroutine.
const automataBytes = 16 << 20

func (re *expression) matches(text string, s *subject) bool {
	a, tried := s.automata[re]
	if !tried {
		if s.automata == nil {
			s.automata = map[*expression]*automaton{}
		}
		if program, err := re.program(); err == nil {
			a = newAutomaton(program)
		}
		s.automata[re] = a
	}
	if a != nil {
		before := a.bytes
		matches, ok := a.match(text)
		if ok && s.automataBytes <= automataBytes {
			s.automataBytes += a.bytes - before
			return matches
		}
		s.automata[re], s.automataBytes = nil, s.automataBytes-before
	}
	return re.general().MatchString(text)
}

// literalsNeeded returns logic that holds for any text that re matches, or nil if it knows none.
func literalsNeeded(field event.Key, re *syntax.Regexp) *expr {
	if texts := spellings(re); texts != nil {
		return anyWord(field, texts)
	}
	var parts []*expr
	switch re.Op {
	case syntax.OpCapture, syntax.OpPlus:
		return literalsNeeded(field, re.Sub[0])
	case syntax.OpRepeat:
		if re.Min > 0 {
			return literalsNeeded(field, re.Sub[0])
		}
	case syntax.OpAlternate:
		for _, sub := range re.Sub {
			parts = append(parts, literalsNeeded(field, sub))
		}
		if !slices.Contains(parts, nil) {
			return anyOf(parts...)
		}
	case syntax.OpConcat:
		run := []string{""}
		for _, sub := range re.Sub {
			texts := spellings(sub)
			if longer := product(run, texts); longer != nil {
				run = longer
				continue
			}
			parts, run = append(parts, anyWord(field, run)), texts
			if texts == nil {
				parts, run = append(parts, literalsNeeded(field, sub)), []string{""}
			}
		}
		parts = slices.DeleteFunc(append(parts, anyWord(field, run)), func(x *expr) bool { return x == nil })
		if len(parts) > 0 {
			return allOf(parts...)
		}
	}
	return nil
}

const maxSpellings = 32

// spellings lists, folded, all the texts that re can match, if they are few.
func spellings(re *syntax.Regexp) (texts []string) {
	switch re.Op {
	case syntax.OpEmptyMatch, syntax.OpWordBoundary, syntax.OpBeginText, syntax.OpEndText, syntax.OpBeginLine, syntax.OpEndLine:
		return []string{""}
	case syntax.OpLiteral:
		return []string{literal.Fold(string(re.Rune))}
	case syntax.OpCapture:
		return spellings(re.Sub[0])
	case syntax.OpQuest:
		if texts = spellings(re.Sub[0]); texts != nil {
			texts = append(texts, "")
		}
	case syntax.OpCharClass:
		for bounds := range slices.Chunk(re.Rune, 2) {
			for r := bounds[0]; r <= bounds[1]; r++ {
				if texts = append(texts, literal.Fold(string(r))); len(texts) > 8 {
					return nil
				}
			}
		}
	case syntax.OpConcat:
		texts = []string{""}
		for _, sub := range re.Sub {
			texts = product(texts, spellings(sub))
		}
	case syntax.OpAlternate:
		for _, sub := range re.Sub {
			more := spellings(sub)
			if texts = append(texts, more...); more == nil || len(texts) > maxSpellings {
				return nil
			}
		}
	}
	slices.Sort(texts)
	return slices.Compact(texts)
}

// product returns each head followed by each tail, or nil if that would be many.
func product(heads, tails []string) (texts []string) {
	if len(heads)*len(tails) > maxSpellings {
		return nil
	}
	for _, head := range heads {
		for _, tail := range tails {
			texts = append(texts, head+tail)
		}
	}
	return texts
}

func anyWord(field event.Key, texts []string) *expr {
	x := &expr{op: opWords, field: field}
	for _, text := range texts {
		if len(text) < shortestGuard {
			return nil
		}
		x.words = append(x.words, word{text, anywhere})
	}
	return x
}

// expandedRegexp replaces each placeholder with a choice of its values.
func expandedRegexp(source string, values func(name string) []string) string {
	return regexp.MustCompile(`%[\w.-]+%`).ReplaceAllStringFunc(source, func(mark string) string {
		quoted := slices.Clone(values(strings.Trim(mark, "%")))
		for i, value := range quoted {
			quoted[i] = regexp.QuoteMeta(value)
		}
		return "(?:" + strings.Join(quoted, "|") + ")"
	})
}
