package source

import (
	"bytes"
	"compress/bzip2"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

// maxZstdWindow is what the zstd command itself accepts without being asked.
const maxZstdWindow = 128 << 20

type compression struct {
	name string
	open func(io.Reader) (io.ReadCloser, error)
}

// compressionOf returns nil when head starts no compressed stream that can be read.
func compressionOf(head []byte) *compression {
	switch {
	case hasAt(head, 0, "\x1f\x8b\x08"):
		return &compression{"gzip", func(r io.Reader) (io.ReadCloser, error) { return gzip.NewReader(r) }}
	case hasAt(head, 0, "\x28\xb5\x2f\xfd"), hasAt(head, 1, "\x2a\x4d\x18") && head[0]>>4 == 5: // or a skippable frame
		return &compression{"zstd", openZstd}
	case hasAt(head, 0, "BZh") && (hasAt(head, 4, "1AY&SY") || hasAt(head, 4, "\x17\x72\x45\x38\x50\x90")): // a block, or the end
		return &compression{"bzip2", openBzip2}
	}
	return nil
}

func openBzip2(r io.Reader) (io.ReadCloser, error) { return io.NopCloser(bzip2.NewReader(r)), nil }

func openZstd(r io.Reader) (io.ReadCloser, error) {
	decoder, err := zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(maxZstdWindow))
	if err != nil {
		return nil, err
	}
	return zstdReader{decoder.IOReadCloser()}, nil
}

type zstdReader struct{ io.ReadCloser }

func (z zstdReader) Read(p []byte) (int, error) {
	n, err := z.ReadCloser.Read(p)
	if errors.Is(err, zstd.ErrWindowSizeExceeded) || errors.Is(err, zstd.ErrDecoderSizeExceeded) {
		err = streamError(fmt.Sprintf("refused: the zstd data needs a window of more than %d MiB; unpack it first", maxZstdWindow>>20))
	}
	return n, err
}

// foreignArchive names a kind of archive or compression that is known but not read, or returns "".
func foreignArchive(head []byte) string {
	switch {
	case hasAt(head, 0, "7z\xbc\xaf\x27\x1c"):
		return "7z"
	case hasAt(head, 0, "Rar!\x1a\x07"):
		return "rar"
	case hasAt(head, 0, "\xfd7zXZ\x00"):
		return "xz"
	case hasAt(head, 0, "\x04\x22\x4d\x18"):
		return "lz4"
	case hasAt(head, 0, "MSCF\x00\x00\x00\x00"):
		return "cab"
	}
	return ""
}

func hasAt(head []byte, offset int, magic string) bool {
	return len(head) >= offset && bytes.HasPrefix(head[offset:], []byte(magic))
}
