package simulate

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"time"
)

const sysmonTime = "2006-01-02 15:04:05.000"

type process struct {
	*session
	pid                  int
	guid, image, command string
	integrity            string
}

// A site is a machine on the network, by name and address.
type site struct{ name, address string }

func (h *host) site() site { return site{h.fullName(), h.address} }

func (p *process) hexPID() string { return fmt.Sprintf("%#x", p.pid) }

func baseName(path string) string { return path[strings.LastIndexByte(path, '\\')+1:] }

// newProcess logs nothing, as for a process that started before the logs do.
func (s *session) newProcess(image, arguments string) *process {
	s.lastPID += 4 * (1 + s.random.IntN(3))
	p := &process{session: s, pid: s.lastPID, guid: s.world.guid(), image: image, command: image, integrity: "Medium"}
	if strings.Contains(image, " ") {
		p.command = `"` + image + `"`
	}
	p.command = strings.TrimSpace(p.command + " " + arguments)
	if s == s.system {
		p.integrity = "System"
	} else if s.user.privileged {
		p.integrity = "High"
	}
	return p
}

// run starts a child in p's own session.
func (p *process) run(image, arguments string) *process { return p.runIn(p.session, image, arguments) }

func (p *process) runIn(s *session, image, arguments string) *process {
	child := s.newProcess(image, arguments)
	if s == p.session {
		child.integrity = p.integrity
	}
	p.logStart(child)
	return child
}

// runElevated starts a child with the user's administrative token.
func (p *process) runElevated(image, arguments string) *process {
	child := p.newProcess(image, arguments)
	child.integrity = "High"
	p.logStart(child)
	return child
}

func (p *process) logStart(child *process) {
	p.wait(60 * time.Millisecond)
	if p.auditing == processAuditing {
		target := nobodyAs("Target")
		if child.session != p.session {
			target = child.as("Target")
		}
		label := map[string]string{"Medium": "8192", "High": "12288", "System": "16384"}[child.integrity]
		p.log(security, 4688, p.as("Subject"), fields{"NewProcessId", child.hexPID(), "NewProcessName", child.image, "TokenElevationType", "%%1936",
			"ProcessId", p.hexPID(), "CommandLine", child.command}, target, fields{"ParentProcessName", p.image, "MandatoryLabel", "S-1-16-" + label})
	}
	original, vendor := "-", "-"
	if strings.HasPrefix(child.image, system32) || strings.Contains(child.image, `\Microsoft`) {
		original, vendor = baseName(child.image), "Microsoft Corporation"
	}
	child.sysmon(1, fields{"Company", vendor, "OriginalFileName", original, "CommandLine", child.command, "CurrentDirectory", system32,
		"LogonGuid", child.session.guid, "LogonId", child.id, "IntegrityLevel", child.integrity, "Hashes", hashes(child.image),
		"ParentProcessGuid", p.guid, "ParentProcessId", fmt.Sprint(p.pid), "ParentImage", p.image, "ParentCommandLine", p.command, "ParentUser", p.user.String()})
}

// hashes gives files of one name one hash, wherever they are.
func hashes(image string) string {
	return fmt.Sprintf("SHA256=%X", sha256.Sum256([]byte(baseName(image))))
}

func (p *process) sysmon(id int, payload fields) {
	if p.auditing == withSysmon {
		p.log(sysmon, id, fields{"RuleName", "-", "UtcTime", p.now.Format(sysmonTime), "ProcessGuid", p.guid,
			"ProcessId", fmt.Sprint(p.pid), "Image", p.image, "User", p.user.String()}, payload)
	}
}

func (p *process) exit() { p.sysmon(5, nil) }

// shell runs one of Windows' own programs through cmd.exe.
func (p *process) shell(program, arguments string) *process {
	cmd := p.run(system32+"cmd.exe", strings.TrimSpace("/c "+program+" "+arguments))
	return cmd.run(system32+program+".exe", arguments)
}

func (p *process) runScript(text string) {
	if p.auditing != defaultAuditing {
		p.log(scriptEngine, 4104, fields{"ExecutionProcessID", fmt.Sprint(p.pid), "UserID", p.user.sid, "MessageNumber", "1", "MessageTotal", "1",
			"ScriptBlockText", text, "ScriptBlockId", strings.Trim(p.world.guid(), "{}"), "Path", ""})
	}
}

func (p *process) writeFile(path string) {
	p.sysmon(11, fields{"TargetFilename", path, "CreationUtcTime", p.now.Format(sysmonTime)})
}

func (p *process) setValue(key, value string) {
	p.sysmon(13, fields{"EventType", "SetValue", "TargetObject", key, "Details", value})
}

// visit looks a site up and connects to it.
func (p *process) visit(to site, port string) {
	p.sysmon(22, fields{"QueryName", to.name, "QueryStatus", "0", "QueryResults", "::ffff:" + to.address + ";"})
	p.connect(to, port)
}

func (p *process) connect(to site, port string) {
	p.sysmon(3, fields{"Protocol", "tcp", "Initiated", "true", "SourceIsIpv6", "false", "SourceIp", p.address, "SourceHostname", p.fullName(),
		"SourcePort", p.port(), "DestinationIsIpv6", "false", "DestinationIp", to.address, "DestinationHostname", "-", "DestinationPort", port})
}

// open takes a handle to target, by way of a library.
func (p *process) open(target *process, access, library string) {
	if p.auditing == withSysmon {
		p.log(sysmon, 10, fields{"RuleName", "-", "UtcTime", p.now.Format(sysmonTime), "SourceProcessGUID", p.guid, "SourceProcessId", fmt.Sprint(p.pid),
			"SourceImage", p.image, "TargetProcessGUID", target.guid, "TargetProcessId", fmt.Sprint(target.pid), "TargetImage", target.image, "GrantedAccess", access,
			"CallTrace", system32 + "ntdll.dll+9d4c4|" + system32 + library + "+2c13e|" + p.image + "+1a7b", "SourceUser", p.user.String(), "TargetUser", target.user.String()})
	}
}

// useCredentials has p present another account's password to a host.
func (p *process) useCredentials(user account, to *host) {
	p.log(security, 4648, p.as("Subject"), fields{"LogonGuid", noGUID, "TargetUserName", user.name, "TargetDomainName", user.domain, "TargetLogonGuid", noGUID,
		"TargetServerName", to.fullName(), "TargetInfo", to.fullName(), "ProcessId", p.hexPID(), "ProcessName", p.image, "IpAddress", to.address, "IpPort", "0"})
}

func (p *process) clearSecurityLog() {
	p.shell("wevtutil", "cl Security")
	p.log(eventLog, 1102, p.as("Subject"))
}
