package simulate

import (
	"fmt"
	"strings"
)

// Windows' logon types.
const (
	atConsole   = "2"
	overNetwork = "3"
	asBatch     = "4"
	asService   = "5"
	byUnlocking = "7"
	overRDP     = "10"
)

const (
	kerberos = "Kerberos"
	ntlm     = "NTLM"
	noGUID   = "{00000000-0000-0000-0000-000000000000}"
)

// A session is one logon on one host.
type session struct {
	*host
	user           account
	id, guid, kind string
	from           *host // nil when local
}

// as names the session in the role of Subject or Target. SYSTEM acts under the machine's name.
func (s *session) as(role string) fields {
	user := s.user
	if s == s.system && role == "Subject" {
		user.domain, user.name = s.machine.domain, s.machine.name
	}
	return fields{role + "UserSid", user.sid, role + "UserName", user.name, role + "DomainName", user.domain, role + "LogonId", s.id}
}

func nobodyAs(role string) fields {
	return fields{role + "UserSid", "S-1-0-0", role + "UserName", "-", role + "DomainName", "-", role + "LogonId", "0x0"}
}

// logOn authenticates user at the domain controller, and opens a session.
func (h *host) logOn(user account, kind, protocol string, from *host) *session {
	client := from
	if from == nil {
		client = h
		h.requestTicket(user, 4768, "0x0")
	}
	if protocol == ntlm {
		h.controller.log(security, 4776, fields{"PackageName", "MICROSOFT_AUTHENTICATION_PACKAGE_V1_0",
			"TargetUserName", user.name, "Workstation", strings.ToUpper(client.name), "Status", "0x0"})
	} else if kind != overNetwork || h.oneIn(6) { // tickets are cached
		h.controller.log(security, 4769, fields{"TargetUserName", user.name + "@" + strings.ToUpper(dnsDomain), "TargetDomainName", strings.ToUpper(dnsDomain),
			"ServiceName", h.machine.name, "ServiceSid", h.machine.sid, "TicketOptions", "0x40810000", "TicketEncryptionType", "0x12",
			"IpAddress", "::ffff:" + client.address, "IpPort", h.port(), "Status", "0x0", "LogonGuid", h.guid(), "TransmittedServices", "-"})
	}
	s := &session{host: h, user: user, id: fmt.Sprintf("%#x", 0x10000+h.random.Int64N(1<<32)), guid: h.guid(), kind: kind, from: from}
	s.logLogon(protocol)
	return s
}

// requestTicket asks for user's first Kerberos ticket, which the controller logs under id.
func (h *host) requestTicket(user account, id int, status string) {
	h.controller.log(security, id, fields{"TargetUserName", user.name, "TargetDomainName", domain, "TargetSid", user.sid, "ServiceName", "krbtgt",
		"TicketOptions", "0x40810010", "Status", status, "TicketEncryptionType", "0x12", "PreAuthType", "2", "IpAddress", "::ffff:" + h.address, "IpPort", h.port()})
}

func (s *session) logLogon(protocol string) {
	subject, caller, logonProcess := s.system.as("Subject"), s.svchost, "User32 "
	address, port, workstation := "-", "-", strings.ToUpper(s.name)
	version, keyLength, elevated := "-", "0", "%%1843"
	if s.from != nil {
		address, port = s.from.address, s.port()
	}
	switch s.kind {
	case overNetwork:
		subject, caller, logonProcess, workstation = nobodyAs("Subject"), &process{image: "-"}, kerberos, "-"
		if protocol == ntlm {
			logonProcess, workstation, version, keyLength = "NtLmSsp ", strings.ToUpper(s.from.name), "NTLM V2", "128"
		}
	case asService:
		caller, logonProcess, protocol = s.services, "Advapi  ", "Negotiate"
	case asBatch:
		caller, logonProcess, protocol = s.schedule, "Advapi  ", "Negotiate"
	default:
		protocol = "Negotiate"
	}
	if s.user.privileged {
		elevated = "%%1842"
	}
	s.log(security, 4624, subject, s.as("Target"), fields{"LogonType", s.kind, "LogonProcessName", logonProcess, "AuthenticationPackageName", protocol,
		"WorkstationName", workstation, "LogonGuid", noGUID, "TransmittedServices", "-", "LmPackageName", version, "KeyLength", keyLength,
		"ProcessId", caller.hexPID(), "ProcessName", caller.image, "IpAddress", address, "IpPort", port, "ImpersonationLevel", "%%1833", "ElevatedToken", elevated})
	if s.user.privileged {
		s.log(security, 4672, s.as("Subject"), fields{"PrivilegeList", "SeSecurityPrivilege\r\n\t\t\tSeBackupPrivilege\r\n\t\t\tSeRestorePrivilege\r\n\t\t\tSeDebugPrivilege"})
	}
	s.logRemoteDesktop(21)
}

func (s *session) logOff() {
	s.logRemoteDesktop(23)
	s.log(security, 4634, s.as("Target"), fields{"LogonType", s.kind})
}

func (s *session) logRemoteDesktop(id int) {
	if s.kind == overRDP {
		s.log(remoteDesktop, id, fields{"User", s.user.String(), "SessionID", "2", "Address", s.from.address})
	}
}

func (h *host) mistypePassword(user account, kind string) {
	h.requestTicket(user, 4771, "0x18")
	h.log(security, 4625, h.system.as("Subject"), fields{"TargetUserSid", "S-1-0-0", "TargetUserName", user.name, "TargetDomainName", user.domain,
		"Status", "0xc000006d", "FailureReason", "%%2313", "SubStatus", "0xc000006a", "LogonType", kind, "LogonProcessName", "User32 ",
		"AuthenticationPackageName", "Negotiate", "WorkstationName", strings.ToUpper(h.name), "ProcessId", h.svchost.hexPID(),
		"ProcessName", h.svchost.image, "IpAddress", "127.0.0.1", "IpPort", "0"})
}

func (s *session) openShare(share string) {
	if s.auditing != defaultAuditing {
		s.log(security, 5140, s.as("Subject"), fields{"ObjectType", "File", "IpAddress", s.from.address, "IpPort", s.port(),
			"ShareName", `\\*\` + share, "AccessMask", "0x1", "AccessList", "%%4416"})
	}
}

// useDirectoryRight exercises one of Active Directory's extended rights on the domain itself.
func (s *session) useDirectoryRight(right string) {
	const domainClass = "{19195a5b-6da0-11d0-afd3-00c04fd930c9}"
	s.log(security, 4662, s.as("Subject"), fields{"ObjectServer", "DS", "ObjectType", "%" + domainClass, "ObjectName", "DC=" + strings.ReplaceAll(dnsDomain, ".", ",DC="),
		"OperationType", "Object Access", "HandleId", "0x0", "AccessList", "%%7688", "AccessMask", "0x100", "Properties", "%%7688\r\n\t\t" + right + "\r\n\t" + domainClass})
}

func (h *host) installService(name, image string) {
	h.services.setValue(`HKLM\System\CurrentControlSet\Services\`+name+`\ImagePath`, image)
	h.log(serviceControl, 7045, fields{"ServiceName", name, "ImagePath", image, "ServiceType", "user mode service", "StartType", "auto start", "AccountName", "LocalSystem"})
}
