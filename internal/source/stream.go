package source

import (
	"errors"
	"io"
)

// A stream is a reader whose start has been looked at. Past the head, reads go
// straight to the reader beneath. Its first error is its last.
type stream struct {
	Head   []byte
	unread []byte // of Head
	rest   io.Reader
	err    error
}

// peek reads the head of r, unless r is a stream already.
func peek(r io.Reader) *stream { return peekAtMost(r, HeadSize) }

func peekAtMost(r io.Reader, most int64) *stream {
	if s, ok := r.(*stream); ok {
		return s
	}
	s := &stream{rest: r}
	head := make([]byte, most)
	size, _ := io.ReadFull(s, head) // s keeps the error for whoever reads that far
	s.Head, s.unread = head[:size], head[:size]
	return s
}

func (s *stream) Read(p []byte) (n int, err error) {
	if len(s.unread) > 0 {
		n = copy(p, s.unread)
		s.unread = s.unread[n:]
		return n, nil
	}
	if s.err == nil {
		n, s.err = s.rest.Read(p)
	}
	return n, s.err
}

// failure is the error met so far, if it is not the proper end.
func (s *stream) failure() error {
	if errors.Is(s.err, io.EOF) {
		return nil
	}
	return s.err
}
