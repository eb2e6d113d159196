package intel

import (
	"net/netip"
	"slices"
	"strings"

	"lymer/internal/event"
)

// Match returns the first indicator that e's payload holds, as it was listed but
// no longer defanged. What a shipper added is not searched: it names the
// collector, and would make two exports of one log differ.
func (s *Set) Match(e *event.Event) (indicator string, found bool) {
	for i := range e.Fields {
		if field := &e.Fields[i]; field.Name.Role == event.Payload {
			text := e.Text(field)
			lower := e.Build(func(dst []byte) []byte { return appendLower(dst, text) })
			if indicator = s.search(lower); indicator != "" {
				return indicator, true
			}
		}
	}
	return "", false
}

func (s *Set) search(text string) (found string) {
	afterWord := false
	for rest := text; rest != "" && found == ""; {
		token, after := cutToken(rest)
		isWord := inWord(token[0])
		// A path from the root is not the tail of a longer one.
		if s.mayStart(token) && (token != "/" || !afterWord) {
			found = s.phraseAt(rest)
		}
		if found == "" && isWord {
			found = s.inside(token)
		}
		rest, afterWord = after, isWord
	}
	if found == "" && len(s.lengths6) > 0 {
		found = s.searchIPv6(text)
	}
	return found
}

// phraseAt returns the longest indicator that text starts with.
func (s *Set) phraseAt(text string) (found string) {
	for node := 0; text != ""; {
		step := edge{from: node}
		step.token, text = cutToken(text)
		if node = s.edges[step]; node == 0 {
			break
		}
		if s.ends[node] != "" {
			found = s.ends[node]
		}
	}
	return found
}

const (
	maxDomainSize = 253
	minHashSize   = 32
)

// inside looks at what a word may be besides itself: an address, a subdomain, or a name built on a hash.
func (s *Set) inside(word string) string {
	if address, ok := parseIPv4(word); ok {
		return s.network(address)
	}
	for parent := word[max(0, len(word)-maxDomainSize-1):]; ; {
		dot := strings.IndexByte(parent, '.')
		if dot < 0 {
			break
		}
		if parent = parent[dot+1:]; s.word(parent) != "" {
			return s.word(parent)
		}
	}
	if len(word) > minHashSize {
		for part := range strings.FieldsFuncSeq(word, func(r rune) bool { return r == '.' || r == '-' || r == '_' }) {
			if isHash(part) && s.word(part) != "" {
				return s.word(part)
			}
		}
	}
	return ""
}

func (s *Set) mayStart(token string) bool { return s.starts[token[0]]&sizeBit(token) != 0 }

// word returns the indicator that is this one word, or "".
func (s *Set) word(word string) string {
	if !s.mayStart(word) {
		return ""
	}
	return s.ends[s.edges[edge{token: word}]]
}

func (s *Set) searchIPv6(text string) string {
	if !strings.Contains(text, "::") && strings.Count(text, ":") < 7 {
		return ""
	}
	for field := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != ':' && (r > 0xff || !inWord(byte(r))) }) {
		if address, ok := parseIPv6(strings.TrimRight(field, ".")); ok && s.network(address) != "" {
			return s.network(address)
		}
	}
	return ""
}

// network returns the narrowest listed range that holds address.
func (s *Set) network(address netip.Addr) string {
	for _, length := range slices.Backward(*s.lengths(address)) {
		if found := s.networks[netip.PrefixFrom(address, length).Masked()]; found != "" {
			return found
		}
	}
	return ""
}
