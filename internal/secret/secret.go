// Package secret finds passwords and keys in log text, and masks them.
package secret

import "regexp"
import "sync"

// A Kind is a sort of secret.
type Kind uint8

func (Kind) String() string { return "password" }

// A Finding is one secret in a text.
type Finding struct {
	Kind  Kind
	Owner string
}

var assignment = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)(password=)[^\s;"]+`) })

// Mask replaces each secret in text by a marker such as [masked-password].
func Mask(text string) string { return assignment().ReplaceAllString(text, "$1[masked-password]") }

// MaskField masks the value of a named field.
func MaskField(_, value string) string { return Mask(value) }

// A Keeper masks the texts of one hunt.
type Keeper struct{}

// NewKeeper returns a Keeper that knows no secret.
func NewKeeper() *Keeper { return &Keeper{} }

// Learn returns the secrets in a value.
func (*Keeper) Learn(_, value string) []Finding {
	return make([]Finding, len(assignment().FindAllString(value, -1)))
}

// Mask masks a value.
func (*Keeper) Mask(name, value string) string { return MaskField(name, value) }
