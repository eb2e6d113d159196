package message

import (
	"strings"

	"lymer/internal/event"
)

const (
	sysmonProvider   = "Microsoft-Windows-Sysmon"
	securityProvider = "Microsoft-Windows-Security-Auditing"
	// oldSecurityProvider wrote the Security log before Windows Vista.
	oldSecurityProvider = "Security"
	securityChannel     = "Security"
	vendorPrefix        = "Microsoft-Windows-"
)

// A provider is the source of an event.
type provider struct {
	name, channel string
	labels        string // the log in fields.txt whose labels its messages have
}

// providerOf finds a provider by its own name or the one that Event Viewer shows. With neither, the channel may tell.
func (t *tables) providerOf(e *event.Event, name, channel string) provider {
	if name == "" {
		return t.providers[channel]
	}
	if known, ok := t.providers[name]; ok {
		return known
	}
	switch {
	case channel != "":
	case strings.HasPrefix(name, vendorPrefix+"Kernel-"):
		channel = "System"
	case strings.HasPrefix(name, vendorPrefix):
		channel = e.Join(name, "/Operational")
	default:
		channel = "Application"
	}
	return provider{name: name, channel: channel}
}

func (p provider) channelOf(code uint32) string {
	if p.name == vendorPrefix+"Eventlog" && code >= 1100 && code <= 1108 {
		return securityChannel
	}
	return p.channel
}

// GuessProvider names the provider of an event that was exported without one, where its id or message leaves little doubt.
func GuessProvider(id, message string) string {
	switch code, _ := parseCode(id); {
	case code <= 255 && strings.Contains(message, "\nUtcTime: "):
		return sysmonProvider
	case code == 4103 || code == 4104:
		return vendorPrefix + "PowerShell"
	case code == 1102:
		return vendorPrefix + "Eventlog"
	case code == 7045:
		return "Service Control Manager"
	case code >= 4608 && code <= 4999 || code >= 5136 && code <= 5159:
		return securityProvider
	}
	return ""
}

// modernCode gives the id that an event of the old Security log has had since Windows Vista, which rules test.
func modernCode(from provider, code uint32) (modern string, old bool) {
	if from.name == oldSecurityProvider {
		modern, old = knownTables().modernCodes[code]
	}
	return modern, old
}
