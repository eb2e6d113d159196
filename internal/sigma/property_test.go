package sigma

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"lymer/internal/event"
)

// checkAgreement compares the indexed matcher with evaluating each rule by itself.
func checkAgreement(t *testing.T, set *Set, matcher *Matcher, e *event.Event) (hits int) {
	t.Helper()
	got := matcher.Match(e)
	for _, rule := range set.Rules {
		want := rule.AppliesTo(e.Kind) && len(rule.Waiting) == 0 && rule.logic.holds(&subject{event: e})
		if slices.Contains(got, rule) != want {
			t.Fatalf("%+v on %q: the matcher says %v", rule.Source, appendValues(nil, e, true), !want)
		}
	}
	return len(got)
}

func pick(r *rand.Rand, choices ...string) string { return choices[r.IntN(len(choices))] }

func repeat(r *rand.Rand, most int, choices ...string) string {
	var text strings.Builder
	for range r.IntN(most + 1) {
		text.WriteString(pick(r, choices...))
	}
	return text.String()
}

func TestMatcherAgreesWithPlainEvaluation(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	item := func() string {
		if r.IntN(6) == 0 {
			return fmt.Sprintf("EventID: [%d, %d]", r.IntN(3), r.IntN(3))
		}
		values := make([]string, 1+r.IntN(7))
		for i := range values {
			values[i] = "'" + repeat(r, 4, "a", "B", "ab", "abab", "é", " -a", "*", "?") + "'"
		}
		return fmt.Sprintf("'%s%s': [%s]", pick(r, "A", "A", "B", "C", ""),
			pick(r, "", "|contains", "|startswith", "|endswith", "|contains|all", "|contains|windash", "|cased", "|neq"), strings.Join(values, ", "))
	}
	var condition func(depth int) string
	condition = func(depth int) string {
		if depth == 0 {
			return pick(r, "a", "b", "c", "not c", "1 of them")
		}
		return pick(r, "", "", "not ") + "(" + condition(r.IntN(depth)) + pick(r, " and ", " and ", " or ") + condition(r.IntN(depth)) + ")"
	}
	kinds := []*event.Kind{testKind, {Product: "windows", Code: "2"}, {Product: "windows"}}
	hits, tries := 0, 0
	for range 12 {
		var text strings.Builder
		for range 20 * (1 + 5*r.IntN(2)) { // enough, at times, to crowd a field
			text.WriteString("---\n" + ruleWith(fmt.Sprintf("a: {%s}, b: [{%s}, {%s}], c: {%s}, condition: %s", item(), item(), item(), item(), condition(3))))
		}
		set := mustCompile(t, text.String())
		matcher := set.NewMatcher()
		for range 100 {
			value := func() string {
				return repeat(r, 5, "a", "A", "b", "abab", "É", " /a", "\n", strings.Repeat("a", 1100*r.IntN(2)))
			}
			e := newEvent("A="+value(), pick(r, "B=", "C=")+value(), "EventID=1")
			e.Kind = kinds[r.IntN(len(kinds))]
			hits, tries = hits+checkAgreement(t, set, matcher, e), tries+len(set.Rules)
		}
	}
	if hits < tries/10 || hits > tries*9/10 {
		t.Errorf("%d of %d matched, so the test shows little", hits, tries)
	}
}

func TestWildcardsAgreeWithRegexp(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for range 5000 {
		value, text := repeat(r, 6, "a", "b", "é", "*", "?"), repeat(r, 7, "a", "B", "É", "\n")
		want := regexp.MustCompile("(?is)^" + strings.NewReplacer("*", ".*", "?", ".").Replace(value) + "$").MatchString(text)
		if got := parsePattern(value, false).test(event.KeyOf("A"), exactly, false).holds(&subject{event: newEvent("A=" + text)}); got != want {
			t.Fatalf("%q on %q: got %v", value, text, got)
		}
	}
}

func checkRegexp(t *testing.T, source, text string) {
	t.Helper()
	test, err := regexpTest(event.KeyOf("A"), source)
	if err != nil {
		return
	}
	s := &subject{event: newEvent("A=" + text)}
	want := regexp.MustCompile(source).MatchString(text)
	for _, states := range []string{"new", "known"} {
		if test.holds(s) != want {
			t.Fatalf("%q on %q with %s states: want %v", source, text, states, want)
		}
	}
}

func TestExpressionsAgreeWithRegexp(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	for range 5000 {
		source := pick(r, "", "(?i)", "(?m)", "(?s)") +
			repeat(r, 6, "a", "B", "ab", "é", ".", "[ab]", "[^a]", `\b`, `\s`, "^", "$", "(a|b-)", "(ab|)", "|", "*", "+", "?", "{2}", "{1,2}", "-")
		checkRegexp(t, source, repeat(r, 8, "a", "b", "B", "ab", "é", "É", " ", "-", "\n", "\xff"))
	}
}

func TestExpressionWithTooManyStatesStillMatches(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 4))
	var noise strings.Builder
	for range 50_000 {
		noise.WriteString(pick(r, "a", "b"))
	}
	checkRegexp(t, "a[ab]{20}c", noise.String()+"a"+strings.Repeat("b", 20)+"c")
	checkRegexp(t, "a[ab]{20}c", noise.String()+strings.Repeat("b", 21)+"c")
}

func FuzzExpression(f *testing.F) {
	f.Add(`(?i)\s[-/]e(nc)?\s+[a-z0-9]{4,}$`, "x -ENC abcd")
	f.Fuzz(func(t *testing.T, source, text string) {
		// The regexp package folds these two into ASCII. Sigma's strings do not.
		if !strings.ContainsAny(source+text, "\u212a\u017f") {
			checkRegexp(t, source, text)
		}
	})
}
