// Pack writes pack.gz from the rules in the folders beside it. Run it with go generate.
package main

import (
	"bytes"
	"compress/gzip"
	"encoding/gob"
	"errors"
	"log"
	"os"
	"path"
	"path/filepath"

	"lymer/internal/sigma"
)

func main() {
	library := sigma.Load(".")
	if len(library.Problems) > 0 {
		log.Fatal(library.Problems)
	}
	for _, d := range library.Definitions {
		d.Path, d.Builtin = path.Join("built-in", filepath.ToSlash(d.Path)), true
	}
	var pack bytes.Buffer
	packer := gzip.NewWriter(&pack)
	if err := errors.Join(gob.NewEncoder(packer).Encode(library.Definitions), packer.Close()); err != nil {
		log.Fatal(err)
	}
	if err := os.WriteFile("pack.gz", pack.Bytes(), 0o644); err != nil {
		log.Fatal(err)
	}
}
