package message

import (
	"strings"

	"lymer/internal/event"
)

type sentenceKey struct {
	provider string
	code     uint32
}

// A sentence is a message with gaps. Space between its words matches any, or none.
type sentence struct {
	opening []string
	gaps    []gap
}

// A gap holds a field, and is followed by words.
type gap struct {
	name *event.Name // nil when the text is of no use
	// greedy takes the last place where the words stand, for text that could hold them too.
	greedy bool
	words  []string
}

// parseSentence reads a line such as `User "{UserName}" ran {Script*} as {}.`
func parseSentence(text string) sentence {
	pieces := strings.Split(text, "{")
	s := sentence{opening: strings.Fields(pieces[0])}
	for _, piece := range pieces[1:] {
		name, words, _ := strings.Cut(piece, "}")
		g := gap{words: strings.Fields(words)}
		switch name, g.greedy = strings.CutSuffix(name, "*"); name {
		case "":
		case event.UnnamedData.Text:
			g.name = event.UnnamedData
		default:
			g.name = event.NewName(name, event.Payload)
		}
		s.gaps = append(s.gaps, g)
	}
	return s
}

func isLetter(c byte) bool { return (c|0x20)-'a' < 26 }

func cutWords(text string, words []string) (rest string, ok bool) {
	for _, word := range words {
		for text != "" && text[0] <= ' ' {
			text = text[1:]
		}
		if text, ok = strings.CutPrefix(text, word); !ok {
			return "", false
		}
	}
	return text, true
}

func (g *gap) cut(text string, last bool) (value, rest string, found bool) {
	if len(g.words) == 0 {
		return text, "", true
	}
	for at := 0; !found || g.greedy || last; at++ {
		distance := strings.Index(text[at:], g.words[0])
		if distance < 0 {
			break
		}
		at += distance
		if at > 0 && isLetter(text[at-1]) && isLetter(text[at]) {
			continue // inside a word
		}
		if after, ok := cutWords(text[at:], g.words); ok {
			value, rest, found = text[:at], after, true
		}
	}
	return value, rest, found
}

// match appends what stands in each gap.
func (s *sentence) match(values []string, text string) (_ []string, ok bool) {
	text, ok = cutWords(text, s.opening)
	for i := 0; ok && i < len(s.gaps); i++ {
		var value string
		value, text, ok = s.gaps[i].cut(text, i == len(s.gaps)-1)
		values = append(values, trimSpace(value))
	}
	return values, ok && trimSpace(text) == ""
}

// addSentence adds the fields of the first of the sentences that the message is.
func (r *Reader) addSentence(e *event.Event, sentences []sentence, message string) bool {
	for i := range sentences {
		var ok bool
		if r.parts, ok = sentences[i].match(r.parts[:0], message); !ok {
			continue
		}
		unnamed := r.parts[:0]
		for j, g := range sentences[i].gaps {
			if g.name == event.UnnamedData {
				unnamed = append(unnamed, r.parts[j])
			} else if g.name != nil {
				e.AddText(g.name, r.parts[j])
			}
		}
		if len(unnamed) > 0 {
			e.AddText(event.UnnamedData, e.Build(func(dst []byte) []byte {
				for _, part := range unnamed {
					dst = append(append(dst, part...), '\n')
				}
				return dst[:len(dst)-1]
			}))
		}
		return true
	}
	return false
}
