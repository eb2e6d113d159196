package dialect

import (
	"cmp"

	"lymer/internal/event"
)

var (
	keyUserContext = event.KeyOf("UserContext")
	keyUserName    = event.KeyOf("UserName")
)

func taskScheduler() log {
	return log{
		services:  []string{"taskscheduler"},
		channels:  []string{"Microsoft-Windows-TaskScheduler/Operational"},
		providers: []string{"Microsoft-Windows-TaskScheduler"},
		common: func(e *event.Event, a *event.Activity) {
			a.Account = cmp.Or(first(e, keyUserContext, keyUserName), value(e, event.SecurityUserID.Key))
			a.Target = value(e, keyTaskName)
		},
		events: map[uint32]meaning{
			106: {verb: event.Scheduled, keep: always},
			129: {describe: taskProcess},
			140: {verb: event.Scheduled},
			141: {verb: event.Deleted},
			200: {describe: into("TaskName", "ActionName")},
		},
	}
}

func taskProcess(e *event.Event, a *event.Activity) {
	a.Process = event.Process{PID: uint32(number(e, keyProcessID)), Image: value(e, keyPath)}
}
