// Package secret finds passwords and keys in log text, and masks them.
//
// A secret is known by its place in a command (commands.go), by the name that it
// is assigned to (named.go) or by its shape (shapes.go). One pass over the words
// of a text serves all three, and allocates nothing unless it meets a candidate.
package secret

import (
	"cmp"
	"slices"
	"strings"
)

// A Kind is a sort of secret.
type Kind uint8

// The kinds.
const (
	Password Kind = iota + 1
	NTLMHash
	KerberosKey
	KerberosTicket
	APIKey
	Token
	PrivateKey
	// Unexamined is the rest of a text so crowded with clues that to follow them all would stall a hunt.
	Unexamined
)

var kindNames = [...]struct{ prose, marker string }{
	Password:       {"password", "password"},
	NTLMHash:       {"NTLM hash", "ntlm-hash"},
	KerberosKey:    {"Kerberos key", "kerberos-key"},
	KerberosTicket: {"Kerberos ticket", "kerberos-ticket"},
	APIKey:         {"API key", "api-key"},
	Token:          {"token", "token"},
	PrivateKey:     {"private key", "private-key"},
	Unexamined:     {"possible secret", "possible-secret"},
}

func (k Kind) String() string { return kindNames[k].prose }

// A Finding is one secret in a text, or the marker that an earlier masking left in its place.
type Finding struct {
	Kind  Kind
	Owner string // the account that it belongs to, when the text says

	value   string // empty when it is not known
	place   span
	encoded bool // place is a run of base64 that holds the value
}

// A span is a piece of the text being scanned.
type span struct{ start, end int }

type scanner struct {
	text  string
	found []Finding
	// depth counts the layers of base64 around text.
	depth int
	// examined is where the last run of base64 ended.
	examined int
	// credit is how many more bytes may be read around clues. It grows as the scan moves on.
	credit int
}

// The credit at the start of a text, and for each byte scanned.
const (
	openingCredit = 64 << 10
	creditPerByte = 16
)

// spend reports whether the scan can afford to read so many bytes.
func (s *scanner) spend(bytes int) bool {
	s.credit -= bytes
	return s.credit >= 0
}

// Find returns the secrets in text, in order.
func Find(text string) []Finding {
	found := find(text, 0)
	if strings.Contains(text, "^") {
		found = tidy(append(found, findUnescaped(text)...))
	}
	return found
}

// findUnescaped reads a text as cmd.exe does, which drops a caret wherever it stands: n^et us^er.
func findUnescaped(text string) []Finding {
	found := find(strings.ReplaceAll(text, "^", ""), 0)
	var origins []int // of the bytes that are left
	for at := 0; at < len(text) && len(found) > 0; at++ {
		if text[at] != '^' {
			origins = append(origins, at)
		}
	}
	found = slices.DeleteFunc(found, func(f Finding) bool { return f.place.start == f.place.end })
	for i := range found {
		place := &found[i].place
		place.start, place.end = origins[place.start], origins[place.end-1]+1
	}
	return found
}

func find(text string, depth int) []Finding {
	s := scanner{text: text, depth: depth, credit: openingCredit}
	for at := 0; at < len(text); at++ {
		if !isWordByte(text[at]) {
			continue
		}
		word := span{at, wordEnd(text, at)}
		s.byShape(word)
		// Most words in a log are the folders of paths, which announce nothing.
		isFolder := byteAt(text, word.end) == '\\' && byteAt(text, word.end+1) != '"'
		if word.end < len(text) && word.end-word.start <= longestName && !isFolder {
			var buffer [longestName]byte
			name := appendFolded(buffer[:0], s.at(word))
			s.byCommand(word, name)
			s.byName(word, name)
		}
		if s.credit < 0 {
			s.found = append(s.found, Finding{Kind: Unexamined, place: span{word.start, len(text)}})
			break
		}
		s.credit += creditPerByte * (word.end - word.start)
		at = word.end
	}
	return tidy(s.found)
}

func (s *scanner) at(place span) string { return s.text[place.start:place.end] }

// add records the value at place, unless it only stands for a secret.
func (s *scanner) add(kind Kind, place span, owner string) {
	value := s.at(place)
	if isVariable(owner) {
		owner = ""
	}
	if at := strings.Index(value, markerOpening); at >= 0 && s.addMarker(place.start+at, owner) {
		return
	}
	literal := place.start > 0 && s.text[place.start-1] == '\''
	if isVariable(value) && !literal {
		s.addAssigned(kind, value, owner)
	} else if !isPlaceholder(value) {
		s.found = append(s.found, Finding{Kind: kind, Owner: owner, value: value, place: place})
	}
}

// tidy sorts findings and drops those that lie within another, which may know more.
func tidy(found []Finding) []Finding {
	slices.SortStableFunc(found, func(a, b Finding) int {
		return cmp.Or(a.place.start-b.place.start, b.place.end-a.place.end)
	})
	kept := found[:0]
	for _, f := range found {
		if last := len(kept) - 1; last >= 0 && f.place.end <= kept[last].place.end && (!f.encoded || f.value == "") {
			kept[last].Owner = cmp.Or(kept[last].Owner, f.Owner)
		} else {
			kept = append(kept, f)
		}
	}
	return kept
}
