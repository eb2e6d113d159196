// Package spill sorts any number of byte records in a fixed amount of memory.
//
// Writers stage records privately and move them, some hundreds at a time, into
// one shared batch. Whichever writer fills the batch sorts it while the others
// carry on with the next. Sorted batches stay in memory while there is room, and
// after that become runs in temporary files. Reading merges them all.
package spill

import (
	"fmt"
	"os"
	"sync"
)

// A Sorter's memory is divided into equal shares, each the size of a batch.
const (
	stagingShares  = 1 // for all open Writers
	workingShares  = 3 // for batches being filled, sorted or written; later, for reading runs
	residentShares = 6 // for sorted batches that stay in memory
	allShares      = stagingShares + workingShares + residentShares

	minMemory = 64 << 10
	maxShare  = 1 << 30 // offsets in a batch have 32 bits
)

// A Sorter puts records in order of Key, and of payload where keys are equal.
type Sorter struct {
	share int

	mu           sync.Mutex
	slotFreed    sync.Cond
	slots        [workingShares]slot
	filling      *slot
	idle         []*slot
	staged       int // bytes granted to Writers
	resident     []*batch
	residentSize int
	runs         []run
	err          error
}

// A slot is the right to use one working share. Each has a file of its own, so
// that runs are written side by side and need only as many descriptors as there are slots.
type slot struct {
	batch *batch
	file  runFile
}

// New returns a Sorter that uses about memory bytes at most, and allocates them only as needed.
func New(memory int) *Sorter {
	s := &Sorter{share: min(max(memory, minMemory)/allShares, maxShare)}
	s.slotFreed.L = &s.mu
	for i := range s.slots {
		s.idle = append(s.idle, &s.slots[i])
	}
	return s
}

// Err returns the first failure to write or read a temporary file. After one,
// records are missing: check it after every pass.
func (s *Sorter) Err() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.err
}

// Close frees the memory and the files. No Writer or pass may still be active.
func (s *Sorter) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for i := range s.slots {
		s.slots[i].file.close()
		s.slots[i].batch = nil
	}
	if s.filling != nil {
		s.idle = append(s.idle, s.filling)
	}
	s.filling, s.resident, s.residentSize, s.runs = nil, nil, 0, nil
}

// take copies whole encoded records into the shared batch. The caller holds mu.
func (s *Sorter) take(records []byte) {
	for len(records) > 0 && s.err == nil {
		switch {
		case s.filling != nil:
			if records = s.filling.batch.add(records); len(records) > 0 {
				s.seal()
			}
		case len(s.idle) > 0:
			last := len(s.idle) - 1
			s.filling, s.idle = s.idle[last], s.idle[:last]
			if s.filling.batch == nil {
				s.filling.batch = newBatch(s.share)
			}
		default:
			s.slotFreed.Wait()
		}
	}
}

// seal sorts the batch being filled and keeps or spills it. The caller holds mu,
// which is released meanwhile.
func (s *Sorter) seal() {
	full := s.filling
	s.filling = nil
	stays := s.residentSize+full.batch.size() <= residentShares*s.share
	if stays {
		s.residentSize += full.batch.size()
	}

	s.mu.Unlock()
	full.batch.sort()
	var spilled run
	var err error
	if !stays {
		spilled, err = full.file.write(full.batch.records())
		full.batch.reset()
	}
	s.mu.Lock()

	switch {
	case stays:
		s.resident, full.batch = append(s.resident, full.batch), nil
	case err != nil:
		s.fail(err)
	default:
		s.runs = append(s.runs, spilled)
	}
	s.idle = append(s.idle, full)
	s.slotFreed.Broadcast()
}

// fail keeps the first error. The caller holds mu.
func (s *Sorter) fail(err error) {
	if s.err == nil {
		s.err = fmt.Errorf("cannot keep working data in %s: %w; free some space there, or set TMPDIR (TMP on Windows) to another folder", os.TempDir(), err)
	}
}
