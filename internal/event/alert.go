package event

import (
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"iter"
	"slices"
	"strings"
)

// An Alert is one piece of evidence from any detector.
type Alert struct {
	Rule *Rule
	// Activity describes and locates the event that the alert cites.
	Activity
	Details Details
	// Count is how many like alerts this one stands for, when more than one.
	Count int
	// Discounted says why a severe alert is in no incident and no lead.
	Discounted string
}

// A Rule describes whatever raised an alert: a Sigma rule or a detector.
type Rule struct {
	Detector    string // "sigma", "ioc", or a detector's name
	ID          string
	Title       string
	Author      string
	Description string
	Level       Level
	Tactics     []string
	Techniques  []string
	Builtin     bool
	// Hunting marks a rule that its author expects to match ordinary work too.
	Hunting bool
}

// Key is the same on every run, and depends on neither path nor batch.
func (a *Alert) Key() string { return string(a.AppendKey(nil)) }

// AppendKey appends Key's sixteen hex digits.
func (a *Alert) AppendKey(dst []byte) []byte {
	mixed := (uint64(KeyOf(a.Rule.ID)) ^ a.ID) * 0x9e3779b97f4a7c15
	var key [8]byte
	binary.BigEndian.PutUint64(key[:], mixed^mixed>>29)
	return hex.AppendEncode(dst, key[:])
}

// A Level is Sigma's measure of severity.
type Level uint8

// The levels, rising.
const (
	Informational Level = iota
	Low
	Medium
	High
	Critical
)

var levelNames = []string{"informational", "low", "medium", "high", "critical"}

func (l Level) String() string { return levelNames[l] }

// MarshalText implements encoding.TextMarshaler.
func (l Level) MarshalText() ([]byte, error) { return []byte(l.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (l *Level) UnmarshalText(text []byte) error {
	at := slices.Index(levelNames, strings.ToLower(string(text)))
	if at < 0 {
		return fmt.Errorf("unknown level %q: use one of %s", text, strings.Join(levelNames, ", "))
	}
	*l = Level(at)
	return nil
}

// Details are an alert's named values, packed so that copying them is one move.
type Details string

// AppendDetail adds one name and value to packed details.
func AppendDetail(packed []byte, name, value string) []byte {
	packed = append(binary.AppendUvarint(packed, uint64(len(name))), name...)
	return append(binary.AppendUvarint(packed, uint64(len(value))), value...)
}

// NewDetails packs alternating names and values.
func NewDetails(pairs ...string) Details {
	var packed []byte
	for pair := range slices.Chunk(pairs, 2) {
		packed = AppendDetail(packed, pair[0], pair[1])
	}
	return Details(packed)
}

// All yields each name and value, in order.
func (d Details) All() iter.Seq2[string, string] {
	return func(yield func(name, value string) bool) {
		for rest := string(d); rest != ""; {
			var name, value string
			name, rest = cutPacked(rest)
			value, rest = cutPacked(rest)
			if !yield(name, value) {
				return
			}
		}
	}
}

// Get returns the value with this name, or "".
func (d Details) Get(name string) string {
	for have, value := range d.All() {
		if strings.EqualFold(have, name) {
			return value
		}
	}
	return ""
}

func cutPacked(packed string) (text, rest string) {
	size, width := binary.Uvarint([]byte(packed[:min(len(packed), binary.MaxVarintLen32)]))
	return packed[width : width+int(size)], packed[width+int(size):]
}
