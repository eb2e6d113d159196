package correlate

import (
	"strings"

	"lymer/internal/event"
)

// This file holds what correlation knows about Windows itself.

// program returns the file name of an image, in lower case.
func program(image string) string { return strings.ToLower(event.BaseName(image)) }

// hub reports whether a program starts or serves unrelated work, so that it passes no suspicion.
func hub(image string) bool {
	switch program(image) {
	case "system", "smss.exe", "csrss.exe", "wininit.exe", "winlogon.exe", "userinit.exe", "lsass.exe",
		"services.exe", "svchost.exe", "explorer.exe", "sihost.exe", "runtimebroker.exe", "dllhost.exe", "dwm.exe",
		"taskeng.exe", "taskhost.exe", "taskhostw.exe", "wmiprvse.exe", "searchindexer.exe", "msmpeng.exe":
		return !stray(image)
	case "chrome.exe", "msedge.exe", "firefox.exe", "iexplore.exe", "brave.exe", "opera.exe":
		return !stray(image) || strings.Contains(strings.ToLower(image), `\application\`)
	}
	return false
}

// shell reports whether a program does whatever it is told, so that its children's deeds are its own.
func shell(image string) bool {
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

// stray reports whether a program lies where no installer puts one, and anyone may write.
func stray(image string) bool {
	path := strings.ToLower(image)
	if len(path) < 3 || strings.Contains(path, `\programdata\microsoft\windows defender\`) {
		return false
	}
	for _, open := range []string{`\users\`, `\temp\`, `\programdata\`, `\windows\tasks\`, `\perflogs\`, `$recycle.bin`} {
		if strings.Contains(path, open) {
			return true
		}
	}
	installed := strings.Contains(path, `\windows\`) || strings.Contains(path, `\program files`) || strings.HasPrefix(path, `\systemroot\`)
	return strings.Contains(path, `\`) && !installed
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

// adminService names the protocol by which a port lets one host run things on another, or is "".
func adminService(port uint16) string {
	switch port {
	case 22:
		return "SSH"
	case 135:
		return "RPC"
	case 139, 445:
		return "SMB"
	case 3389:
		return "Remote Desktop"
	case 5985, 5986:
		return "WinRM"
	}
	return ""
}

// directoryPort reports whether a port is one on which every member talks to its domain.
func directoryPort(port uint16) bool {
	switch port {
	case 53, 88, 389, 464, 636, 3268, 3269, 9389:
		return true
	}
	return port >= 49152
}

// autostart reports whether a registry key or a path is one from which Windows starts programs by itself.
func autostart(target string) bool {
	path := strings.ToLower(target)
	for _, place := range []string{`\currentversion\run`, `\start menu\programs\startup\`, `\image file execution options\`, `\winlogon\shell`, `\winlogon\userinit`} {
		if strings.Contains(path, place) {
			return true
		}
	}
	return false
}

func superuser(user string) bool { return strings.HasSuffix(user, `\SYSTEM`) }
