package lines

import (
	"strings"

	"lymer/internal/event"
)

const (
	// Past these, a name is prepared anew each time: nothing is lost but speed.
	maxNames    = 4096
	maxNameSize = 128
	// maxPairs bounds the fields of one event. What lies beyond is returned to the caller.
	maxPairs = 4096
)

// Names prepares each field name once. It belongs to one goroutine.
type Names struct {
	role   event.Role
	recent [2048]*event.Name // spares most look-ups in all
	all    map[string]*event.Name
}

// NewNames returns a cache of names with one role.
func NewNames(role event.Role) *Names {
	return &Names{role: role, all: map[string]*event.Name{}}
}

// Get returns the name with this text, which may be borrowed.
func (n *Names) Get(text string) *event.Name {
	if text == "" || len(text) > maxNameSize {
		return event.NewName(text, n.role)
	}
	slot := &n.recent[(uint(text[0])*1031+uint(text[len(text)/2])*389+uint(text[len(text)-1])*37+uint(len(text))*211)%uint(len(n.recent))]
	if *slot != nil && (*slot).Text == text {
		return *slot
	}
	if *slot = n.all[text]; *slot == nil {
		if len(n.all) == maxNames {
			clear(n.all)
		}
		*slot = event.NewName(text, n.role)
		n.all[strings.Clone(text)] = *slot
	}
	return *slot
}

// AddPairs adds a field to e for each pair that CutPair finds in text. It
// returns what it left unread once e had too many fields.
func (n *Names) AddPairs(e *event.Event, text string) (unread string) {
	for text != "" && len(e.Fields) < maxPairs {
		var key, value string
		if key, value, text = CutPair(text); key != "" {
			e.AddText(n.Get(key), Unquote(value))
		}
	}
	return text
}

// CutPair takes the first key=value off text, in which spaces part the pairs. A
// value in single or double quotes may hold spaces, and keeps its quotes. A word
// with no equals sign is returned as a value with no key.
func CutPair(text string) (key, value, rest string) {
	for text != "" && text[0] == ' ' {
		text = text[1:]
	}
	at := 0
	for at < len(text) && text[at] != '=' && text[at] != ' ' {
		at++
	}
	if at == len(text) || text[at] == ' ' {
		return "", text[:at], text[at:]
	}
	key, text = text[:at], text[at+1:]
	end := 0
	if text != "" && (text[0] == '"' || text[0] == '\'') {
		end = quotedSize(text)
	}
	for end < len(text) && text[end] != ' ' {
		end++
	}
	return key, text[:end], text[end:]
}

// quotedSize measures the quoted text at the start of text. Its closing quote ends a word,
// so that a quote inside it needs no escape.
func quotedSize(text string) int {
	for at := 1; ; {
		distance := strings.IndexByte(text[at:], text[0])
		if distance < 0 {
			return len(text) // cut off
		}
		if at += distance + 1; at == len(text) || text[at] == ' ' && text[at-2] != '\\' {
			return at
		}
	}
}

// Unquote removes the quotes around a value, if it has them.
func Unquote(value string) string {
	if last := len(value) - 1; last > 0 && (value[0] == '"' || value[0] == '\'') && value[last] == value[0] {
		return value[1:last]
	}
	return value
}
