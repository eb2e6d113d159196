package correlate

import (
	"slices"
	"strings"

	"lymer/internal/event"
)

// This file holds what correlation knows about Windows itself.

func windowsHub(image string) bool {
	switch program(image) {
	case "system", "smss.exe", "csrss.exe", "wininit.exe", "winlogon.exe", "userinit.exe", "lsass.exe",
		"services.exe", "svchost.exe", "explorer.exe", "sihost.exe", "runtimebroker.exe", "dllhost.exe", "dwm.exe",
		"taskeng.exe", "taskhost.exe", "taskhostw.exe", "wmiprvse.exe", "searchindexer.exe", "msmpeng.exe":
		return !stray(image)
	}
	return browser(image) && (!stray(image) || strings.Contains(strings.ToLower(image), `\application\`))
}

func browser(image string) bool {
	switch program(image) {
	case "chrome.exe", "msedge.exe", "firefox.exe", "iexplore.exe", "brave.exe", "opera.exe":
		return true
	}
	return false
}

// courier reports whether a program brings in files from outside.
func courier(image string) bool {
	name := program(image)
	return browser(image) || name == "outlook.exe" || name == "olk.exe" || name == "thunderbird.exe"
}

func windowsShell(image string) bool {
	switch program(image) {
	case "cmd.exe", "powershell.exe", "pwsh.exe", "wscript.exe", "cscript.exe", "mshta.exe", "rundll32.exe",
		"regsvr32.exe", "msbuild.exe", "wsmprovhost.exe", "winrshost.exe", "psexesvc.exe", "net.exe":
		return true
	}
	return false
}

// filler reports whether a program only accompanies its parent, and tells nothing of its own.
func filler(image string) bool {
	switch program(image) {
	case "conhost.exe", "net1.exe", "cvtres.exe", "werfault.exe", "chcp.com", "timeout.exe":
		return !stray(image)
	}
	return false
}

func windowsStray(image string) bool {
	path := strings.ToLower(image)
	if len(path) < 3 || strings.Contains(path, `\programdata\microsoft\windows defender\`) {
		return false
	}
	if containsAny(path, `\users\`, `\temp\`, `\programdata\`, `\windows\tasks\`, `\perflogs\`, `$recycle.bin`) {
		return true
	}
	installed := strings.Contains(path, `\windows\`) || strings.Contains(path, `\windowsazure\`) || strings.Contains(path, `\program files`) || strings.HasPrefix(path, `\systemroot\`)
	return strings.Contains(path, `\`) && !installed
}

// installer reports whether a program installs software or updates for Windows.
func installer(image string) bool {
	switch program(image) {
	case "msiexec.exe", "tiworker.exe", "trustedinstaller.exe", "drvinst.exe", "compattelrunner.exe":
		return !stray(image)
	}
	return false
}

// stockScript reports whether a command ends with a script in Windows' own folder. With arguments, some run anything.
func stockScript(command string) bool {
	command = strings.TrimSuffix(command, `"`)
	folder := strings.TrimSuffix(command, event.BaseName(command))
	const own = `\windows\system32\`
	return strings.HasSuffix(command, ".vbs") && len(folder) > len(own) && strings.EqualFold(folder[len(folder)-len(own):], own)
}

// housekeeping reports whether a domain is one that Windows visits on behalf of any program, to check certificates.
func housekeeping(domain string) bool {
	return strings.HasSuffix(domain, ".windowsupdate.com") || strings.HasSuffix(domain, ".microsoft.com") ||
		strings.HasSuffix(domain, ".digicert.com") || strings.HasSuffix(domain, ".lencr.org")
}

// launcher reports whether a program starts services and tasks.
func launcher(image string) bool {
	name := program(image)
	return name == "services.exe" || name == "svchost.exe" || name == "taskeng.exe" || name == "scrcons.exe"
}

// remoteShell reports whether a program runs the commands of someone on another host.
func remoteShell(image string) bool {
	name := program(image)
	return name == "wsmprovhost.exe" || name == "winrshost.exe" || name == "psexesvc.exe"
}

// marksSetUp reports whether an activity is one that Windows does while it is being installed.
func marksSetUp(a *event.Activity) bool {
	if a.Verb != event.CreatedAccount || event.Personal(a.Account) {
		return a.Verb == event.Renamed
	}
	_, name := event.SplitAccount(a.Target)
	return name == "defaultuser0" || name == "WDAGUtilityAccount"
}

// directoryPort reports whether a port is one on which every member talks to its domain.
func directoryPort(port uint16) bool {
	switch port {
	case 53, 88, 389, 464, 636, 3268, 3269, 9389:
		return true
	}
	return port >= 49152
}

// newAccount returns the name in a command that adds an account with net.exe, or "".
func newAccount(command string) string {
	if !strings.Contains(command, " /add") && !strings.Contains(command, " /ADD") {
		return ""
	}
	words := slices.DeleteFunc(strings.Fields(strings.ToLower(command)), func(word string) bool { return word[0] == '/' })
	if len(words) < 3 || words[1] != "user" {
		return ""
	}
	return strings.Trim(words[2], `"`)
}

func library(path string) bool { return strings.HasSuffix(program(path), ".dll") }

func superuser(user string) bool { return strings.HasSuffix(user, `\SYSTEM`) }
