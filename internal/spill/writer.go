package spill

// maxStaging is enough to make the cost of the lock vanish.
const maxStaging = 16 << 10

// A Writer adds records to a Sorter. It belongs to one goroutine.
type Writer struct {
	sorter  *Sorter
	staging []byte
}

// NewWriter returns a Writer, which must be closed before its records can be read.
func (s *Sorter) NewWriter() *Writer {
	s.mu.Lock()
	defer s.mu.Unlock()
	// Each takes a fraction of what is left, so no number of them exceeds the share.
	size := min(maxStaging, (stagingShares*s.share-s.staged)/8)
	s.staged += size
	return &Writer{sorter: s, staging: make([]byte, 0, size)}
}

// Add copies one record. A failure shows in the Sorter's Err.
func (w *Writer) Add(key Key, payload []byte) {
	size := headerSize + len(payload)
	if size > cap(w.staging) {
		w.hand(appendRecord(make([]byte, 0, size), key, payload))
		return
	}
	if len(w.staging)+size > cap(w.staging) {
		w.hand(w.staging)
		w.staging = w.staging[:0]
	}
	w.staging = appendRecord(w.staging, key, payload)
}

// Close hands over the last records.
func (w *Writer) Close() {
	w.hand(w.staging)
	w.sorter.mu.Lock()
	defer w.sorter.mu.Unlock()
	w.sorter.staged -= cap(w.staging)
	w.staging = nil
}

func (w *Writer) hand(records []byte) {
	w.sorter.mu.Lock()
	defer w.sorter.mu.Unlock()
	w.sorter.take(records)
}
