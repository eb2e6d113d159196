package pipeline

import (
	"lymer/internal/dialect"
	"lymer/internal/event"
	"lymer/internal/source"
)

// maxOutput is how much output a worker holds before it waits to write it.
const maxOutput = 2 << 20

// A stage is what one worker does with each event.
type stage interface {
	// take may append to w.out, and then calls w.wrote.
	take(w *worker, e *event.Event)
	close()
}

// A worker cuts and decodes batches, and gives their events to its stage.
type worker struct {
	reader   *reader
	stage    stage
	dialect  *dialect.Reader
	decoders []source.Decoder // by format

	lane     *lane
	sequence int
	*result
}

func newWorker(r *reader, s stage) *worker {
	return &worker{reader: r, stage: s, dialect: dialect.NewReader(), decoders: make([]source.Decoder, len(formats)), result: &result{}}
}

func (w *worker) run() {
	defer w.stage.close()
	var batch source.Batch
	for w.lane = w.reader.takeTurn(); w.lane != nil; w.lane = w.reader.takeTurn() {
		l := w.lane
		l.batch = &batch
		s, more := l.next()
		if w.sequence = l.cut; !more {
			l.batch = nil
			w.reader.end(l)
			l.turn.Unlock()
			continue
		}
		l.cut++
		l.turn.Unlock()

		if w.decoders[s.format] == nil {
			w.decoders[s.format] = formats[s.format].NewDecoder()
		}
		w.reset(s)
		w.decoders[s.format].Decode(&batch, w)
		w.reader.in.Events.Add(w.events)
		w.result = w.reader.deliver(l, w.sequence, w.result)
	}
}

// Event implements source.Sink.
func (w *worker) Event(e *event.Event) {
	w.events++
	if !w.reader.in.inRange(e.Time) {
		w.outOfRange++
		return
	}
	if e.Host == "" {
		e.Host = w.stream.folder
	}
	w.dialect.Classify(e)
	w.count(e)
	w.stage.take(w, e)
}

func (w *worker) wrote() {
	if len(w.out) > maxOutput {
		w.reader.flush(w.lane, w.sequence, w.out)
		w.out = w.out[:0]
	}
}
