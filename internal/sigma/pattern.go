package sigma

import (
	"slices"
	"strings"
	"unicode/utf8"

	"lymer/internal/event"
	"lymer/internal/literal"
)

// A pattern is a string value: runs of plain text and the marks between them.
type pattern []piece

type piece struct {
	kind pieceKind
	text string
}

type pieceKind uint8

const (
	plain       pieceKind = iota
	anyRun                // *
	anyOne                // ?
	anyDash               // made by windash
	placeholder           // text is its name
)

// parsePattern reads wildcards and their escapes, and %placeholders% if asked to.
func parsePattern(value string, placeholders bool) pattern {
	if !placeholders && !strings.ContainsAny(value, "*?") && !strings.Contains(value, `\\`) {
		return pattern{}.with(piece{plain, value})
	}
	var p pattern
	var run []byte
	mark := func(kind pieceKind, text string) {
		p, run = p.with(piece{plain, string(run)}, piece{kind, text}), run[:0]
	}
	for i := 0; i < len(value); i++ {
		c, rest := value[i], value[i+1:]
		switch {
		case c == '\\' && rest != "" && (strings.IndexByte(`*?\`, rest[0]) >= 0 || placeholders && rest[0] == '%'):
			run = append(run, rest[0])
			i++
		case c == '*':
			mark(anyRun, "")
		case c == '?':
			mark(anyOne, "")
		case c == '%' && placeholders && strings.IndexByte(rest, '%') > 0:
			name, _, _ := strings.Cut(rest, "%")
			mark(placeholder, name)
			i += len(name) + 1
		default:
			run = append(run, c)
		}
	}
	return p.with(piece{plain, string(run)})
}

// with appends pieces, merging neighbouring runs. Like append, it may change p.
func (p pattern) with(more ...piece) pattern {
	for _, next := range more {
		switch last := len(p) - 1; {
		case next.kind == plain && next.text == "":
		case last >= 0 && p[last].kind == next.kind && (next.kind == plain || next.kind == anyRun):
			p[last].text += next.text
		default:
			p = append(p, next)
		}
	}
	return p
}

// plainText returns p's text if it has no marks.
func (p pattern) plainText() (string, bool) {
	if len(p) == 0 {
		return "", true
	}
	return p[0].text, len(p) == 1 && p[0].kind == plain
}

// test builds the logic that compares a field with p, standing at the given anchor.
func (p pattern) test(field event.Key, at anchor, cased bool) *expr {
	if len(p) > 0 && p[0].kind == anyRun {
		p, at = p[1:], at&^atStart
	}
	if len(p) > 0 && p[len(p)-1].kind == anyRun {
		p, at = p[:len(p)-1], at&^atEnd
	}
	if text, ok := p.plainText(); ok && !cased {
		return hasWord(field, literal.Fold(text), at)
	}

	// Each run must be there, which the indexes can tell; the exact comparison waits behind that.
	var needed []*expr
	p = slices.Clone(p)
	for i, run := range p {
		if run.kind != plain {
			continue
		}
		stands := anywhere
		if i == 0 {
			stands |= at & atStart
		}
		if i == len(p)-1 {
			stands |= at & atEnd
		}
		if stands != anywhere || worthSeeking(run.text) {
			needed = append(needed, hasWord(field, literal.Fold(run.text), stands))
		}
		if !cased {
			p[i].text = literal.Fold(run.text)
		}
	}
	if at&atStart == 0 {
		p = slices.Insert(p, 0, piece{kind: anyRun})
	}
	if at&atEnd == 0 {
		p = append(p, piece{kind: anyRun})
	}
	return allOf(append(needed, passes(field, func(text string, s *subject) bool {
		if !cased {
			text = s.fold(text)
		}
		return p.matches(text)
	}))...)
}

// matches takes time of at most len(text) times the length of p: only the latest * is ever retried.
func (p pattern) matches(text string) bool {
	var afterStar pattern
	var retry string
	starred := false
	for {
		if len(p) > 0 && p[0].kind == anyRun {
			if p = p[1:]; len(p) == 0 {
				return true
			}
			afterStar, retry, starred = p, text, true
		} else if len(p) == 0 && text == "" {
			return true
		} else if size := p.firstWidth(text); size > 0 {
			p, text = p[1:], text[size:]
			continue
		} else if !starred || retry == "" {
			return false
		} else {
			_, size := utf8.DecodeRuneInString(retry)
			retry = retry[size:]
		}
		if afterStar[0].kind == plain {
			next := strings.Index(retry, afterStar[0].text)
			if next < 0 {
				return false
			}
			retry = retry[next:]
		}
		p, text = afterStar, retry
	}
}

// firstWidth returns how many bytes at the start of text p's first piece matches, or 0.
func (p pattern) firstWidth(text string) int {
	if len(p) == 0 {
		return 0
	}
	r, size := utf8.DecodeRuneInString(text)
	switch first := p[0]; {
	case first.kind == plain && strings.HasPrefix(text, first.text):
		return len(first.text)
	case first.kind == anyOne, first.kind == anyDash && strings.ContainsRune(dashes, r):
		return size
	}
	return 0
}

// dashes are the characters that Windows programs take to begin a flag.
const dashes = "-/–—―"

// withAnyDash marks each dash or slash that begins a word, as a flag's does.
func (p pattern) withAnyDash() pattern {
	var marked pattern
	for _, run := range p {
		if run.kind != plain {
			marked = marked.with(run)
			continue
		}
		done, before := 0, ' '
		for i, r := range run.text {
			end := i + utf8.RuneLen(r)
			if strings.ContainsRune(dashes, r) && !inWord(before) && end < len(run.text) && inWord(rune(run.text[end])) {
				marked, done = marked.with(piece{plain, run.text[done:i]}, piece{kind: anyDash}), end
			}
			before = r
		}
		marked = marked.with(piece{plain, run.text[done:]})
	}
	return marked
}

func inWord(r rune) bool {
	return r == '_' || '0' <= r && r <= '9' || 'a' <= r|0x20 && r|0x20 <= 'z' || r >= utf8.RuneSelf
}

// substituted returns a pattern for each way to replace p's marks of one kind.
func (p pattern) substituted(kind pieceKind, choices func(piece) []pattern) []pattern {
	results := []pattern{nil}
	for _, next := range p {
		options := []pattern{{next}}
		if next.kind == kind {
			options = choices(next)
		}
		var longer []pattern
		for _, start := range results {
			for _, option := range options {
				if len(longer) <= maxValues {
					longer = append(longer, slices.Clone(start).with(option...))
				}
			}
		}
		results = longer
	}
	return results
}
