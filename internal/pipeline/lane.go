package pipeline

import (
	"errors"
	"io"
	"iter"
	"path/filepath"
	"slices"
	"sync"

	"lymer/internal/source"
)

// A lane is one input, which workers take turns to cut batches from. Each cuts
// into its own buffer, so that the bytes are still in its cache when it decodes them.
type lane struct {
	index int

	turn  sync.Mutex // guards the fields down to files
	next  func() (*stream, bool)
	stop  func()
	batch *source.Batch // where the next one goes
	cut   int           // batches so far
	// These are complete once the lane has ended.
	streams []*stream
	files   []*source.File

	// The reader's mutex guards the rest.
	ended    bool
	results  map[int]*result // that wait for earlier ones
	recorded int
}

// A stream is one log in a lane: the input itself, or a member of an archive.
type stream struct {
	file     *source.File
	format   int // in formats
	place    place
	folder   string // stands for the host where records name none
	failure  error
	problems []source.Problem // the first few
	troubles int
}

func newLane(index int, input source.Input, in *Input, hash bool) *lane {
	l := &lane{index: index, results: map[int]*result{}}
	l.next, l.stop = iter.Pull(func(yield func(*stream) bool) {
		wanted := true
		l.files = input.Open(source.Options{Hash: hash, Stdin: in.Stdin, Read: &in.Bytes}, func(file *source.File, content *source.Content) {
			format := slices.IndexFunc(formats, func(f source.Format) bool { return f.Recognise(content.Head) })
			if format < 0 || source.IsResult(file, content.Head) {
				source.Explain(file, content.Head)
				return
			}
			file.Format = formats[format].Name()
			s := &stream{file: file, format: format, place: place{index, len(l.streams)}, folder: folderOf(file.Path)}
			l.streams = append(l.streams, s)
			splitter := formats[format].NewSplitter(content, in.Zone)
			for wanted {
				if err := splitter.Next(l.batch); err != nil {
					if !errors.Is(err, io.EOF) {
						s.failure = err
					}
					break
				}
				wanted = yield(s)
			}
			file.Notes = append(file.Notes, splitter.Notes()...)
		})
	})
	return l
}

func folderOf(path string) string {
	if folder := filepath.Base(filepath.Dir(path)); folder != "." && folder != ".." && folder != string(filepath.Separator) {
		return folder
	}
	return ""
}
