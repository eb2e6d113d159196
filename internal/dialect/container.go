package dialect

import (
	"strings"

	"lymer/internal/event"
	"lymer/internal/source/cri"
	"lymer/internal/source/json"
	"lymer/internal/source/lines"
	"lymer/internal/source/syslog"
)

// containerOutput is a line that a container printed, as Docker or a CRI runtime saves it.
// The line is an event in its own right: JSON, a syslog message, or else text.
func containerOutput() product {
	output, object := event.KeyOf("log"), json.NewPlain()
	var wrapper recordWrapper
	return product{
		name: "container", syntaxes: []string{json.Syntax, cri.Syntax}, recognises: having("log", "stream"),
		times: keys("time", "@timestamp"), hosts: keys("kubernetes.host"),
		unwrap: func(e *event.Event) bool {
			line := strings.TrimRight(e.Get(output), "\r\n")
			if strings.HasPrefix(line, "{") && wrapper.replace(e, json.Syntax, func() error { return object.AddFields(e, line) }) {
				return true
			}
			if wrapper.demote(e, output); !syslog.Parse(e, line) {
				e.Syntax = lines.TextSyntax
				e.AddText(lines.Message, line)
			}
			return true
		},
	}
}
