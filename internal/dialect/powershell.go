package dialect

import (
	"cmp"
	"strings"

	"lymer/internal/event"
)

var (
	keyScriptBlock = event.KeyOf("ScriptBlockText")
	keyContextInfo = event.KeyOf("ContextInfo")
	keyPayload     = event.KeyOf("Payload")
)

func powerShell() log {
	return log{
		services:  []string{"powershell"},
		channels:  []string{"Microsoft-Windows-PowerShell/Operational", "PowerShellCore/Operational"},
		providers: []string{"Microsoft-Windows-PowerShell", "PowerShellCore"},
		common:    ownEvent,
		events: map[uint32]meaning{
			4103: {categories: []string{"ps_module"}, verb: event.Scripted, describe: invocation},
			4104: {categories: []string{"ps_script"}, verb: event.Scripted, describe: scriptBlock},
		},
	}
}

func classicPowerShell() log {
	engine := func(category string) meaning {
		return meaning{categories: []string{category}, verb: event.Scripted, describe: hostApplication}
	}
	return log{
		services:  []string{"powershell-classic"},
		channels:  []string{"Windows PowerShell"},
		providers: []string{"PowerShell"},
		common:    ownEvent,
		events: map[uint32]meaning{
			400: engine("ps_classic_start"),
			600: engine("ps_classic_provider_start"),
			800: engine("ps_classic_script"),
		},
	}
}

// ownEvent is for events that the acting process writes itself, so that the header names it.
func ownEvent(e *event.Event, a *event.Activity) {
	a.Account, a.Process.PID = value(e, event.SecurityUserID.Key), uint32(number(e, event.ExecutionProcess.Key))
}

func scriptBlock(e *event.Event, a *event.Activity) {
	a.Target, a.Detail = value(e, keyPath), value(e, keyScriptBlock)
}

func invocation(e *event.Event, a *event.Activity) {
	context := e.Get(keyContextInfo)
	a.Account = cmp.Or(between(context, " User = ", "\n"), a.Account)
	a.Target, a.Detail = between(context, "Script Name =", "\n"), value(e, keyPayload)
}

func hostApplication(e *event.Event, a *event.Activity) {
	data := e.Get(event.UnnamedData.Key)
	a.Detail = cmp.Or(between(data, "HostApplication=", "\n"), strings.TrimSpace(data))
}
