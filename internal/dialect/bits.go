package dialect

import "lymer/internal/event"

var (
	keyProcessPath = event.KeyOf("processPath")
	keyJobOwner    = event.KeyOf("jobOwner")
	keyJobTitle    = event.KeyOf("jobTitle")
)

func bits() log {
	return log{
		services:  []string{"bits-client"},
		channels:  []string{"Microsoft-Windows-Bits-Client/Operational"},
		providers: []string{"Microsoft-Windows-Bits-Client"},
		events: map[uint32]meaning{
			3:     {describe: transferJob},
			59:    {describe: into("name", "url")},
			16403: {verb: event.Wrote, describe: into("LocalName", "RemoteName")},
		},
	}
}

func transferJob(e *event.Event, a *event.Activity) {
	a.Account, a.Target = value(e, keyJobOwner), value(e, keyJobTitle)
	a.Process = event.Process{PID: uint32(number(e, keyProcessID)), Image: value(e, keyProcessPath)}
}
