// Package otlp reads OpenTelemetry's JSON export of logs and traces. One export request holds
// many records, below the resource and scope that they share; each becomes an event.
package otlp

import (
	"bytes"
	"io"

	"lymer/internal/event"
	"lymer/internal/source"
	"lymer/internal/source/window"
)

// Syntax is the event.Event.Syntax of a log record or span. An attribute is a field under its own
// key, with dots before the keys of a map and a field for each member of a list.
const Syntax = "otlp"

// Limits on an export request, and on one record in it.
const (
	maxRequest = 16 << 20
	maxRecords = 500_000
	maxDepth   = 64
	maxFields  = 50_000
	maxShared  = 1000 // fields of a resource or scope, which each of its records repeats
	maxName    = 512
)

// Format is the source.Format of OTLP/JSON.
type Format struct{}

// Name implements source.Format.
func (Format) Name() string { return Syntax }

// Recognise allows for an array of requests, and for a title or a cut-off line above the first.
func (Format) Recognise(head []byte) bool {
	return opensRequest(bytes.TrimLeft(head, spaces+"[")) || nextRequest(head) >= 0
}

// NewSplitter implements source.Format. OTLP's times need no calendar.
func (Format) NewSplitter(stream io.Reader, _ event.Calendar) source.Splitter {
	return &splitter{window: window.Window{Stream: stream}, line: 1}
}

// NewDecoder implements source.Format.
func (Format) NewDecoder() source.Decoder { return newDecoder() }

const spaces = " \t\r\n"

func opensRequest(data []byte) bool {
	rest, opens := bytes.CutPrefix(data, []byte("{"))
	rest, named := bytes.CutPrefix(bytes.TrimLeft(rest, spaces), []byte(`"resource`))
	return opens && named &&
		(bytes.HasPrefix(rest, []byte(`Logs"`)) || bytes.HasPrefix(rest, []byte(`Spans"`)) || bytes.HasPrefix(rest, []byte(`Metrics"`)))
}

// nextRequest finds the first request that follows a line end, or gives -1. Reading starts afresh there after damage.
func nextRequest(data []byte) int {
	for at := 0; ; {
		distance := bytes.IndexByte(data[at:], '\n')
		if distance < 0 {
			return -1
		}
		if at += distance + 1; at < len(data) && data[at] == '{' && opensRequest(data[at:]) {
			return at
		}
	}
}
