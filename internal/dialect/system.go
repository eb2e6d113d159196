package dialect

import (
	"strings"

	"lymer/internal/event"
)

func system() log {
	const services = "Service Control Manager"
	return log{
		services:  []string{"system"},
		channels:  []string{"System"},
		providers: []string{services},
		events: map[uint32]meaning{
			12:   {provider: "Microsoft-Windows-Kernel-General", verb: event.Booted, keep: always},
			104:  {provider: "Microsoft-Windows-Eventlog", verb: event.Cleared, describe: cleared, keep: always},
			6011: {provider: "EventLog", verb: event.Renamed, describe: renamed, keep: always},
			7036: {provider: services, describe: into("param1", "param2")},
			7040: {provider: services, verb: event.Configured, describe: into("param1", "param3")},
			7045: {provider: services, verb: event.Installed, describe: into("ServiceName", "ImagePath"), keep: always},
		},
	}
}

// cleared does not mistake the header's channel, which is all that some exports keep, for the log that was cleared.
func cleared(e *event.Event, a *event.Activity) {
	a.Target, a.Detail = "", ""
	if f := e.Field(event.Channel.Key); f != nil && f.Name.Role == event.Payload {
		a.Target = e.Text(f)
	}
}

func renamed(_ *event.Event, a *event.Activity) {
	a.Target, a.Detail, _ = strings.Cut(a.Detail, "\n")
}
