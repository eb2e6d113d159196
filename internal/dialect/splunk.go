package dialect

import (
	"strings"

	"lymer/internal/event"
	"lymer/internal/source/json"
	"lymer/internal/source/lines"
	"lymer/internal/source/message"
	"lymer/internal/source/syslog"
	"lymer/internal/source/xml"
)

// splunkResult is a row of a search's results. It is replaced by the record that Splunk indexed, since the other columns come from that.
func splunkResult() product {
	raws, audit := keys("_raw", "result._raw"), event.KeyOf("AuditData")
	events, messages, object := xml.NewParser(), message.NewReader(), json.NewPlain()
	var wrapper recordWrapper
	return product{
		name: Generic, syntaxes: exportSyntaxes(), times: keys("_time", "result._time"), hosts: keys("host", "result.host"),
		// An indexed table of Microsoft 365 has only its own columns to say what the cells in _raw are.
		recognises: func(e *event.Event) bool { return e.Field(audit) == nil && first(e, raws...) != "" },
		unwrap: func(e *event.Event) bool {
			raw, read := first(e, raws...), false
			switch {
			case strings.HasPrefix(raw, "<Event"):
				read = wrapper.replace(e, "", func() error { return events.Parse(e, raw) })
			case message.IsClassic(raw):
				read = wrapper.replace(e, "", func() error { return messages.ReadClassic(e, raw) })
			case raw[0] == '{':
				read = wrapper.replace(e, json.Syntax, func() error { return object.AddFields(e, raw) })
			}
			if read {
				return true
			}
			return wrapper.replace(e, lines.TextSyntax, func() error {
				if !syslog.Parse(e, raw) {
					e.AddText(lines.Message, raw)
				}
				return nil
			})
		},
	}
}
