package sigma

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"lymer/internal/event"
	"lymer/internal/literal"
)

// A fieldIndex finds all the words that a program seeks in one field.
type fieldIndex struct {
	key      event.Key
	salt     uint64                      // keeps equal values of different fields apart in the memo
	words    [exactly + 1][]literal.Word // by anchor
	prefixes *literal.Trie
	suffixes *literal.Trie
	finder   *literal.Finder

	// sieve, for keywords, clears most events without decoding them.
	sieve *literal.Finder
	// scalars is set when a keyword could stand in a number, time or GUID.
	scalars bool
}

func (f *fieldIndex) add(w word, atoms []int32) {
	f.words[w.anchor] = append(f.words[w.anchor], literal.Word{Text: w.text, IDs: atoms})
}

func (f *fieldIndex) build() {
	f.salt = rand.Uint64()
	f.prefixes = literal.NewPrefixTrie(f.words[atStart], f.words[exactly])
	f.suffixes = literal.NewSuffixTrie(f.words[atEnd])
	f.finder = literal.NewFinder(f.words[anywhere])
	if f.key == wholeEvent {
		f.buildSieve()
	}
}

// buildSieve indexes the part of each keyword that every reader leaves as it is stored.
func (f *fieldIndex) buildSieve() {
	var parts []literal.Word
	for _, keyword := range f.words[anywhere] {
		longest := ""
		for part := range strings.FieldsFuncSeq(keyword.Text, mayBeRewritten) {
			if len(part) > len(longest) {
				longest = part
			}
		}
		if longest == "" {
			return
		}
		parts = append(parts, literal.Word{Text: longest})
		f.scalars = f.scalars || strings.Trim(longest, event.ScalarAlphabet) == ""
	}
	// JSON may spell any letter as an escape; a record that does is searched in full.
	for c := ' '; c <= '~'; c++ {
		if !mayBeRewritten(c) {
			parts = append(parts, literal.Word{Text: fmt.Sprintf(`\u%04x`, c)})
		}
	}
	f.sieve = literal.NewFinder(parts)
}

func mayBeRewritten(r rune) bool {
	return r < ' ' || r > '~' || strings.ContainsRune(`"\/{}'<>&`, r)
}

func (f *fieldIndex) scan(folded string, marks *literal.Marks) {
	f.prefixes.Scan(folded, marks)
	f.suffixes.Scan(folded, marks)
	f.finder.Scan(folded, marks)
}
