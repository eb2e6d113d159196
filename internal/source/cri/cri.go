// Package cri reads what containerd and CRI-O save of a container's output, under /var/log/pods.
package cri

import (
	"errors"
	"strings"
	"time"

	"lymer/internal/event"
	"lymer/internal/source"
	"lymer/internal/source/lines"
)

// Syntax is that of a container's line, whose fields are named as in Docker's JSON: stream and log.
const Syntax = "cri"

var (
	nameStream = event.NewName("stream", event.Header)
	nameLog    = event.NewName("log", event.Payload)

	errNoHeader = errors.New("the line does not begin with a time, a stream and a tag")
)

// Format returns the source.Format of CRI logs. Each part of a line that the runtime cut up is an event.
func Format() source.Format {
	return lines.Format[lines.Stateless]{
		Syntax: Syntax,
		Matches: func(line string) bool {
			_, _, _, ok := split(line)
			return ok
		},
		NewParser: func() lines.Parser[lines.Stateless] { return parse },
	}
}

func parse(e *event.Event, line string, _ *lines.Stateless) error {
	t, stream, output, ok := split(line)
	if !ok {
		return errNoHeader
	}
	e.Time = t.UTC()
	e.AddText(nameStream, stream)
	e.AddText(nameLog, output)
	return nil
}

func split(line string) (t time.Time, stream, output string, ok bool) {
	stamp, line, _ := strings.Cut(line, " ")
	stream, line, _ = strings.Cut(line, " ")
	tag, output, _ := strings.Cut(line, " ")
	if stream != "stdout" && stream != "stderr" || tag != "F" && tag != "P" {
		return t, "", "", false
	}
	t, _, ok = event.ParseTime(stamp, time.UTC)
	return t, stream, output, ok
}
