// Package rules holds the built-in Sigma rules.
//
// The binary carries them parsed, so that it starts quickly, and compressed, so
// that antivirus does not take the text of a rule for the attack it describes.
package rules

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	_ "embed"
	"encoding/gob"
	"encoding/hex"
	"fmt"

	"lymer/internal/sigma"
)

//go:generate go run ./pack

//go:embed pack.gz
var pack []byte

// Builtin returns the built-in rules.
func Builtin() (*sigma.Library, error) {
	digest := sha256.Sum256(pack)
	library := &sigma.Library{Path: "built-in", SHA256: hex.EncodeToString(digest[:])}
	unpacked, err := gzip.NewReader(bytes.NewReader(pack))
	if err == nil {
		err = gob.NewDecoder(unpacked).Decode(&library.Definitions)
	}
	if err != nil {
		return nil, fmt.Errorf("the built-in rules are damaged: %w", err)
	}
	return library, nil
}
