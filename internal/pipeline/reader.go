package pipeline

import (
	"cmp"
	"context"
	"io"
	"slices"
	"sync"
)

// maxWaiting bounds the output that waits in memory for earlier output to be written.
const maxWaiting = 16 << 20

// A reader shares the inputs among workers, and records their results in the
// order of the inputs, so that nothing depends on how many workers there are.
type reader struct {
	in   *Input
	hash bool
	out  io.Writer

	mu       sync.Mutex
	advanced sync.Cond
	lanes    []*lane // opened, in order
	first    int     // the lane whose results are due
	cutting  []*lane // not ended, in order
	waiting  int
	err      error
	tally    tally
}

// read gives each event to one of the stages that newStage makes, one for each thread.
func read(ctx context.Context, in *Input, hash bool, out io.Writer, newStage func() stage) (*Reading, error) {
	r := &reader{in: in, hash: hash, out: out}
	r.advanced.L = &r.mu
	defer context.AfterFunc(ctx, func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.fail(ctx.Err())
	})()

	var workers sync.WaitGroup
	for range max(in.Threads, 1) {
		workers.Go(newWorker(r, newStage()).run)
	}
	workers.Wait()

	r.mu.Lock()
	defer r.mu.Unlock()
	if err := cmp.Or(r.err, ctx.Err()); err != nil {
		for _, l := range r.cutting {
			l.stop()
		}
		return nil, err
	}
	return r.tally.reading(r.lanes), nil
}

func (r *reader) fail(err error) {
	if r.err == nil {
		r.err = err
	}
	r.advanced.Broadcast()
}

// takeTurn returns a lane whose turn the caller now holds, or nil when there is no more to do.
// A later lane is taken only while other workers are busy with all earlier ones,
// so the lane that is due always has a worker.
func (r *reader) takeTurn() *lane {
	r.mu.Lock()
	for r.err == nil && r.waiting > maxWaiting {
		if len(r.cutting) > 0 && r.cutting[0].index == r.first && len(r.cutting[0].results) == 0 {
			break
		}
		r.advanced.Wait()
	}
	l, held := r.choose()
	r.mu.Unlock()
	if l != nil && !held {
		l.turn.Lock()
	}
	return l
}

func (r *reader) choose() (l *lane, held bool) {
	if r.err != nil {
		return nil, false
	}
	if r.waiting <= maxWaiting {
		for _, l := range r.cutting {
			if l.turn.TryLock() {
				return l, true
			}
		}
		if next := len(r.lanes); next < len(r.in.Files) {
			l := newLane(next, r.in.Files[next], r.in, r.hash)
			l.turn.Lock()
			r.lanes, r.cutting = append(r.lanes, l), append(r.cutting, l)
			return l, true
		}
	}
	if len(r.cutting) == 0 {
		return nil, false
	}
	return r.cutting[0], false
}

// end is called by each worker that finds a lane empty.
func (r *reader) end(l *lane) {
	r.mu.Lock()
	defer r.mu.Unlock()
	l.ended = true
	r.cutting = slices.DeleteFunc(r.cutting, func(other *lane) bool { return other == l })
	r.record()
}

// deliver takes a batch's result, and returns memory for the next.
func (r *reader) deliver(l *lane, sequence int, done *result) *result {
	r.mu.Lock()
	defer r.mu.Unlock()
	l.results[sequence] = done
	r.waiting += done.size()
	if r.record(); l.results[sequence] == nil {
		return done
	}
	return &result{}
}

// record takes in every result that is due.
func (r *reader) record() {
	for r.first < len(r.lanes) {
		l := r.lanes[r.first]
		if done := l.results[l.recorded]; done != nil {
			delete(l.results, l.recorded)
			l.recorded++
			r.waiting -= done.size()
			r.write(done.out)
			r.tally.add(done)
		} else if l.ended && l.recorded == l.cut {
			r.first++
		} else {
			break
		}
	}
	r.advanced.Broadcast()
}

// flush waits until a batch is due and writes its output so far. It keeps a batch with very many hits out of memory.
func (r *reader) flush(l *lane, sequence int, out []byte) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for r.err == nil && (r.first != l.index || l.recorded != sequence) {
		r.advanced.Wait()
	}
	r.write(out)
}

func (r *reader) write(out []byte) {
	if len(out) > 0 && r.err == nil {
		if _, err := r.out.Write(out); err != nil {
			r.fail(err)
		}
	}
}
