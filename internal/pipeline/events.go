package pipeline

import (
	"context"
	"io"

	"lymer/internal/event"
)

// A Visitor appends what it has to say about a borrowed event to dst.
type Visitor func(dst []byte, file string, e *event.Event) []byte

// Events gives each event to one of the visitors that newVisitor makes, one for
// each thread, and writes what they append in the order of the input.
func Events(ctx context.Context, in *Input, newVisitor func() Visitor, out io.Writer) (*Reading, error) {
	return read(ctx, in, false, out, func() stage { return newVisitor() })
}

func (v Visitor) take(w *worker, e *event.Event) {
	w.out = v(w.out, w.stream.file.Path, e)
	w.wrote()
}

func (Visitor) close() {}
