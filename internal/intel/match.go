package intel

import (
	"hash/maphash"
	"strings"

	"lymer/internal/event"
)

// opaqueNames are the commonest fields that Windows fills with a GUID, SID, time, number
// or flag, and the call trace. Other sources may put anything under any name.
const opaqueNames = `CallTrace UtcTime CreationUtcTime PreviousCreationUtcTime
	ProcessGuid ParentProcessGuid SourceProcessGuid TargetProcessGuid LogonGuid ScriptBlockId RunspaceId
	ProcessId ParentProcessId SourceProcessId TargetProcessId NewProcessId SourceThreadId
	LogonId SubjectLogonId TargetLogonId SubjectUserSid TargetUserSid HandleId GrantedAccess
	TerminalSessionId LogonType SourcePort DestinationPort AccessMask Initiated Signed SourceIsIpv6 DestinationIsIpv6`

// A Matcher searches events for a Set's indicators. It belongs to one goroutine.
type Matcher struct {
	set *Set
	// opaque holds the keys of opaqueNames, each at its remainder.
	opaque [1024]event.Key
	// clean holds the hashes of recent values and lines in which nothing was found, each at its remainder.
	clean [1 << 15]uint64
	// The same bytes are different text in each encoding, so each has a seed.
	plainSeed, jsonSeed, utf16Seed maphash.Seed
	lower                          []byte
}

// NewMatcher returns a Matcher for s.
func (s *Set) NewMatcher() *Matcher {
	m := &Matcher{set: s, plainSeed: maphash.MakeSeed(), jsonSeed: maphash.MakeSeed(), utf16Seed: maphash.MakeSeed()}
	for name := range strings.FieldsSeq(opaqueNames) {
		key := event.KeyOf(name)
		*m.opaqueSlot(key) = key
	}
	return m
}

func (m *Matcher) opaqueSlot(key event.Key) *event.Key {
	return &m.opaque[key%event.Key(len(m.opaque))]
}

// Match returns the first indicator that e's payload holds, as it was listed but
// no longer defanged. What a shipper added is not searched: it names the
// collector, and would make two exports of one log differ. The rendered message
// stands in for a payload that is missing.
func (m *Matcher) Match(e *event.Event) (indicator string, found bool) {
	hasPayload, isWindows := false, e.Syntax == ""
	for i := range e.Fields {
		f := &e.Fields[i]
		if f.Name.Role != event.Payload {
			continue
		}
		hasPayload = true
		if isWindows && *m.opaqueSlot(f.Name.Key) == f.Name.Key {
			continue
		}
		if indicator = m.searchField(e, f); indicator != "" {
			return indicator, true
		}
	}
	if !hasPayload {
		if message := e.Field(event.RenderedMessage.Key); message != nil {
			indicator = m.searchField(e, message)
		}
	}
	return indicator, indicator != ""
}

// searchField decodes a value only if it has not been seen lately.
func (m *Matcher) searchField(e *event.Event, f *event.Field) string {
	seed := m.plainSeed
	switch f.Encoding {
	case nil:
	case event.JSON:
		seed = m.jsonSeed
	case event.UTF16:
		seed = m.utf16Seed
	default:
		// The only scalar that can be an indicator is a hash, stored as bytes.
		if f.Encoding.Scalar && len(f.Raw) < minHashSize/2 {
			return ""
		}
		e.Text(f)
	}
	if len(f.Raw) < m.set.shortest {
		return ""
	}
	hash := maphash.Bytes(seed, f.Raw)
	if *m.cleanSlot(hash) == hash {
		return ""
	}
	found := m.searchLines(e.Text(f))
	if found == "" {
		*m.cleanSlot(hash) = hash
	}
	return found
}

// searchLines remembers each line of several, since long values often differ in only one.
func (m *Matcher) searchLines(text string) string {
	if strings.IndexByte(text, '\n') < 0 {
		return m.search(text)
	}
	for line := range strings.Lines(text) {
		if hash := maphash.String(m.plainSeed, line); *m.cleanSlot(hash) != hash {
			if found := m.search(line); found != "" {
				return found
			}
			*m.cleanSlot(hash) = hash
		}
	}
	return ""
}

func (m *Matcher) search(text string) string {
	m.lower = appendLower(m.lower[:0], text)
	return m.set.search(event.Borrow(m.lower))
}

func (m *Matcher) cleanSlot(hash uint64) *uint64 { return &m.clean[hash%uint64(len(m.clean))] }
