package message

import (
	"errors"
	"strings"

	"lymer/internal/event"
)

// ClassicMark begins the second line of an event in Splunk's classic text, of which the first is its time.
const ClassicMark = "\nLogName="

// IsClassic reports whether text begins with an event in Splunk's classic text.
func IsClassic(text string) bool {
	const longestTime = 48
	end := strings.IndexByte(text[:min(len(text), longestTime)], '\n')
	return end > 0 && text[0]-'0' <= 9 && strings.HasPrefix(text[end:], ClassicMark)
}

// ReadClassic makes e the Windows event that text holds. It reads the time by e.Calendar, unless e has one.
func (r *Reader) ReadClassic(e *event.Event, text string) error {
	stamp, rest, _ := strings.Cut(text, "\n")
	var h Header
	var message string
	for rest != "" {
		if after, found := strings.CutPrefix(rest, "Message="); found {
			message = trimSpace(after)
			break
		}
		var line string
		line, rest, _ = strings.Cut(rest, "\n")
		switch key, value, _ := strings.Cut(trimSpace(line), "="); key {
		case "LogName":
			h.Channel = value
		case "SourceName":
			h.Provider = value
		case "EventCode":
			h.Code = value
		case "ComputerName":
			h.Host = value
		case "RecordNumber":
			h.Serial = value
		case "Type":
			h.Level = value
		case "Keywords":
			h.Keywords = value
		case "Sid":
			h.User = value
		}
	}
	if !h.Valid() {
		return errors.New("the event has no EventCode, so it is damaged or cut short")
	}
	if e.Time.IsZero() {
		e.Time, _ = e.Calendar.Parse(trimSpace(stamp))
	}
	r.Fill(e, h, message)
	return nil
}
