package source_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/klauspost/compress/zstd"

	"lymer/internal/source"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func finish(w io.Closer, out *bytes.Buffer) string {
	must(0, w.Close())
	return out.String()
}

func gzipped(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	must(io.WriteString(w, text))
	return finish(w, &out)
}

func zstded(text string) string {
	var out bytes.Buffer
	w := must(zstd.NewWriter(&out, zstd.WithEncoderConcurrency(1), zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithZeroFrames(true)))
	must(io.WriteString(w, text))
	return finish(w, &out)
}

// zipped and its like take alternating names and contents.
func zipped(members ...string) string {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for i := 0; i < len(members); i += 2 {
		must(io.WriteString(must(w.Create(members[i])), members[i+1]))
	}
	return finish(w, &out)
}

// zippedRaw stores members uncompressed, whatever the first one's flags and method claim.
func zippedRaw(flags, method uint16, members ...string) string {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for i := 0; i < len(members); i += 2 {
		data := []byte(members[i+1])
		size := uint64(len(data))
		must(must(w.CreateRaw(&zip.FileHeader{
			Name: members[i], Flags: flags, Method: method, CRC32: crc32.ChecksumIEEE(data), CompressedSize64: size, UncompressedSize64: size,
		})).Write(data))
		flags, method = 0, zip.Store
	}
	return finish(w, &out)
}

func tarred(members ...string) string {
	var out bytes.Buffer
	w := tar.NewWriter(&out)
	for i := 0; i < len(members); i += 2 {
		must(0, w.WriteHeader(&tar.Header{Name: members[i], Size: int64(len(members[i+1]))}))
		must(io.WriteString(w, members[i+1]))
	}
	return finish(w, &out)
}

func sum(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

func writeFile(t testing.TB, path, text string) {
	t.Helper()
	must(0, os.MkdirAll(filepath.Dir(path), 0o700))
	must(0, os.WriteFile(path, []byte(text), 0o600))
}

// onDisk and onStdin are the two ways in which the same bytes can arrive.
func onDisk(t testing.TB, stored string, opts source.Options) (source.Input, source.Options) {
	path := filepath.Join(t.TempDir(), "in")
	writeFile(t, path, stored)
	return source.List([]string{path})[0], opts
}

func onStdin(_ testing.TB, stored string, opts source.Options) (source.Input, source.Options) {
	opts.Stdin = bytes.NewBufferString(stored)
	return source.List([]string{"-"})[0], opts
}
