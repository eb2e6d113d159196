package literal

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func randomText(r *rand.Rand, alphabet string, least, most int) string {
	text := make([]byte, least+r.IntN(most-least+1))
	for i := range text {
		text[i] = alphabet[r.IntN(len(alphabet))]
	}
	return string(text)
}

func TestSearchesAgreeWithTheStandardLibrary(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	var marks Marks
	for range 1500 {
		shortest := 1 + r.IntN(12)
		words := make([]Word, 1+r.IntN(2*vectorWords))
		for i := range words {
			words[i] = Word{randomText(r, "ab\\| \x00", shortest, shortest+5), []int32{int32(i)}}
		}
		pick := func() string { return words[r.IntN(len(words))].Text }
		pad := func() string { return randomText(r, "abABxyz\xe1\\| \x00", 0, 150*r.IntN(2)) }
		text := pad() + strings.ToUpper(pick()) + pad() + pick()[:r.IntN(shortest+1)]
		folded := Fold(text)

		check := func(name, text string, scan func(string, *Marks), holds func(text, word string) bool) {
			marks.Reset(len(words))
			scan(text, &marks)
			for i, word := range words {
				if want := holds(folded, word.Text); marks.Has(int32(i)) != want {
					t.Fatalf("%s: %q in %q: got %v", name, word.Text, text, !want)
				}
			}
		}
		check("contains", text, NewFinder(words).Scan, strings.Contains)
		check("portable", text, newFinder(words, false).Scan, strings.Contains)
		check("prefix", folded, NewPrefixTrie(words, nil).Scan, strings.HasPrefix)
		check("suffix", folded, NewSuffixTrie(words).Scan, strings.HasSuffix)
		check("equal", folded, NewPrefixTrie(nil, words).Scan, func(a, b string) bool { return a == b })

		other := pad()
		want := slices.ContainsFunc(words, func(w Word) bool { return strings.Contains(Fold(other), w.Text) })
		if NewFinder(words).Any(other) != want {
			t.Fatalf("Any(%q) is not %v for %v", other, want, words)
		}
	}
}

func TestFold(t *testing.T) {
	for text, want := range map[string]string{
		`C:\WINDOWS\System32\@AZ[`: `c:\windows\system32\@az[`,
		"ПРИВЕТ École":             "привет école",
		"\u212a stays Kelvin":      "\u212a stays kelvin",
		"BAD \xff\xfe BYTES":       "bad \xff\xfe bytes",
	} {
		if got := Fold(text); got != want {
			t.Errorf("Fold(%q) = %q, want %q", text, got, want)
		}
	}
}

func BenchmarkFinder(b *testing.B) {
	for name, shape := range map[string]struct{ words, shortest int }{"few long": {20, 6}, "many short": {8000, 4}} {
		b.Run(name, func(b *testing.B) {
			r := rand.New(rand.NewPCG(3, 4))
			words := make([]Word, shape.words)
			for i := range words {
				words[i] = Word{randomText(r, "abcdefghijklmnopqrstuvwxyz -/", shape.shortest, 20), []int32{0}}
			}
			finder, text := NewFinder(words), strings.Repeat(everyday, 8)
			var marks Marks
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				marks.Reset(1)
				finder.Scan(text, &marks)
			}
		})
	}
}
