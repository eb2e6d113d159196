package sigma

import (
	"net/netip"

	"lymer/internal/event"
	"lymer/internal/literal"
)

// A subject is an event under test, with the text made from it so far.
type subject struct {
	event  *event.Event
	whole  []byte
	joined bool
	folded []byte
	// Many tests in a row fold the same field.
	lastText, lastFolded string

	// A rule tests one address against many ranges.
	addressText string
	parsed      netip.Addr

	// These outlast the event. An expression whose automaton grew too large has nil.
	automata      map[*expression]*automaton
	automataBytes int
}

func (s *subject) reset(e *event.Event) {
	s.event, s.joined, s.folded = e, false, s.folded[:0]
	s.addressText, s.parsed, s.lastText, s.lastFolded = "", netip.Addr{}, "", ""
}

// text returns a field's text and whether the event has the field.
func (s *subject) text(field event.Key) (string, bool) {
	if field == wholeEvent {
		if !s.joined {
			s.whole, s.joined = appendValues(s.whole[:0], s.event, true), true
		}
		return event.Borrow(s.whole), true
	}
	// A payload may have an EventID of its own, but rules always mean the header's.
	if field == event.EventID.Key && s.event.Kind.Code != "" {
		return s.event.Kind.Code, true
	}
	if f := s.event.Field(field); f != nil {
		return s.event.Text(f), true
	}
	return "", false
}

// fold's result is valid until the next reset.
func (s *subject) fold(text string) string {
	if text == s.lastText {
		return s.lastFolded
	}
	// Many patterns may fold one long text; earlier results keep the old buffer alive only while in use.
	if len(s.folded) > 1<<20 {
		s.folded = nil
	}
	start := len(s.folded)
	s.folded = literal.AppendFolded(s.folded, event.Bytes(text))
	s.lastText, s.lastFolded = text, event.Borrow(s.folded[start:])
	return s.lastFolded
}

// address returns the zero Addr, which is in no range, for text that is no address.
func (s *subject) address(text string) netip.Addr {
	if text != s.addressText {
		address, _ := netip.ParseAddr(text)
		s.addressText, s.parsed = text, address.WithZone("")
	}
	return s.parsed
}

// appendValues appends the text that keywords search: each value, on a line of its own.
func appendValues(dst []byte, e *event.Event, scalars bool) []byte {
	for i := range e.Fields {
		f := &e.Fields[i]
		if f.Name.Role.Shown() && (scalars || f.Encoding == nil || !f.Encoding.Scalar) {
			dst = append(f.AppendText(dst), '\n')
		}
	}
	return dst
}
