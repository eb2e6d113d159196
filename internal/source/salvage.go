package source

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"strings"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/zip"
)

// salvageZip reads a zip that has lost its directory, as an interrupted copy has,
// by the header that stands before each member.
func (o *opener) salvageZip(archive *File, stored io.Reader, depth int) {
	in := bufio.NewReader(stored)
	for {
		header, found := nextZipHeader(in)
		if !found {
			return
		}
		if strings.HasSuffix(header.Name, "/") {
			continue
		}
		var content io.ReadCloser
		open := func() (io.ReadCloser, error) {
			switch {
			case header.Method == zip.Deflate:
				content = flate.NewReader(in) // finds its own end, and reads no further
			case header.Method != zip.Store:
				return nil, zip.ErrAlgorithm
			case header.Flags&zipSizesLast != 0:
				return nil, streamError("its size was lost with the zip's directory")
			default:
				content = io.NopCloser(exactly(in, int64(header.CompressedSize64)))
			}
			return content, nil
		}
		if !o.readZipMember(archive, header, depth, open) {
			return
		}
		if content != nil {
			// Damage here only means that the search for a header starts earlier.
			_, _ = io.Copy(io.Discard, o.meter.expanded("zip", content))
		}
	}
}

// exactly is io.LimitReader, but fails when r has fewer than size bytes.
func exactly(r io.Reader, size int64) io.Reader {
	limited := &io.LimitedReader{R: r, N: size}
	return readerFunc(func(p []byte) (int, error) {
		n, err := limited.Read(p)
		if errors.Is(err, io.EOF) && limited.N > 0 {
			err = io.ErrUnexpectedEOF
		}
		return n, err
	})
}

// nextZipHeader leaves in at the data of the next member.
func nextZipHeader(in *bufio.Reader) (header *zip.FileHeader, found bool) {
	for {
		if _, err := in.Peek(len(zipMemberMagic)); err != nil {
			return nil, false
		}
		window, _ := in.Peek(in.Buffered())
		if at := bytes.Index(window, []byte(zipMemberMagic)); at >= 0 {
			_, _ = in.Discard(at + len(zipMemberMagic))
			break
		}
		_, _ = in.Discard(len(window) - len(zipMemberMagic) + 1)
	}
	var fixed struct {
		Version, Flags, Method, Time, Date uint16
		CRC, CompressedSize, Size          uint32
		NameSize, ExtraSize                uint16
	}
	if binary.Read(in, binary.LittleEndian, &fixed) != nil {
		return nil, false
	}
	variable := make([]byte, int(fixed.NameSize)+int(fixed.ExtraSize))
	_, err := io.ReadFull(in, variable)
	return &zip.FileHeader{
		Name: string(variable[:fixed.NameSize]), Flags: fixed.Flags, Method: fixed.Method, CompressedSize64: uint64(fixed.CompressedSize),
	}, err == nil
}
