package dialect

import (
	"strings"

	"lymer/internal/event"
	"lymer/internal/source/auditd"
	"lymer/internal/source/json"
)

// auditbeatSyntax marks an event of Auditbeat's auditd module, once it has auditd's own names too.
const auditbeatSyntax = "auditbeat"

var (
	auditbeatArguments = event.KeyOf("process.args")
	auditbeatType      = event.KeyOf("auditd.message_type")
	auditbeatResult    = event.KeyOf("auditd.result")
	auditbeatModule    = event.KeyOf("event.module")
	auditbeatDataset   = event.KeyOf("event.dataset")
	auditbeatAction    = event.KeyOf("event.action")
	auditbeatOutcome   = event.KeyOf("event.outcome")
	auditbeatDirection = event.KeyOf("network.direction")
)

func auditbeatBase() product {
	return product{
		name: "auditbeat", syntaxes: []string{json.Syntax},
		times: keys("@timestamp"), hosts: keys("host.name", "host.hostname", "agent.hostname"),
	}
}

// auditbeatAudit gives an event of the auditd module back the names that Auditbeat took from it.
func auditbeatAudit() product {
	names := map[event.Key]*event.Name{}
	for from, to := range map[string]string{
		"process.pid": "pid", "process.ppid": "ppid", "process.parent.pid": "ppid", "process.executable": "exe", "process.name": "comm",
		"process.title": "proctitle", "process.working_directory": "cwd", "user.id": "uid", "user.name": "uid",
		"user.audit.id": "auid", "user.audit.name": "auid", "user.effective.id": "euid", "auditd.session": "ses", "auditd.result": "res",
		"auditd.paths.name": "name", "auditd.paths.nametype": "nametype", "auditd.paths.mode": "mode", "tags": "key",
		"source.ip": "addr", "auditd.data.socket.addr": "laddr", "auditd.data.socket.port": "lport",
	} {
		names[event.KeyOf(from)] = event.NewName(to, event.Derived)
	}
	for name := range strings.FieldsSeq("syscall exit a0 a1 a2 a3 argc tty terminal op acct id grp cmd unit data sig name") {
		names[event.KeyOf("auditd.data."+name)] = event.NewName(name, event.Derived)
	}
	kind, success, command := event.NewName("type", event.Derived), event.NewName("success", event.Derived), event.NewName("cmdline", event.Derived)
	parser := auditd.NewParser()

	p := auditbeatBase()
	p.recognises = having("auditd.message_type")
	p.unwrap = func(e *event.Event) bool {
		e.Syntax, e.Lists = auditbeatSyntax, true
		started := e.Field(auditbeatArguments) != nil
		for i := range len(e.Fields) {
			f := e.Fields[i]
			// Beside a program's arguments, the call's own a0 to a3 are only pointers.
			if name := names[f.Name.Key]; name != nil && f.Name.Role.Shown() && (!started || len(name.Text) != 2 || name.Text[0] != 'a') {
				e.Add(name, f.Raw, f.Encoding)
			}
		}
		e.AddText(kind, auditbeatUpper(e, e.Get(auditbeatType)))
		if e.Field(auditdName) != nil {
			e.AddText(kind, "PATH")
		}
		if e.Get(auditbeatResult) == "fail" {
			e.AddText(success, "no")
		}
		if started {
			e.AddText(kind, "EXECVE")
			e.AddText(command, auditbeatCommand(e, parser))
		}
		return true
	}
	return p
}

func auditbeatUpper(e *event.Event, text string) string {
	return e.Build(func(dst []byte) []byte {
		for _, c := range []byte(text) {
			if 'a' <= c && c <= 'z' {
				c -= 'a' - 'A'
			}
			dst = append(dst, c)
		}
		return dst
	})
}

// auditbeatCommand joins a process's arguments. Given a parser, it also adds each as auditd would.
func auditbeatCommand(e *event.Event, parser *auditd.Parser) string {
	fields := e.Fields
	isArgument := func(f *event.Field) bool { return f.Name.Key == auditbeatArguments && f.Name.Role.Shown() }
	for i, position := 0, 0; i < len(fields) && parser != nil; i++ {
		if isArgument(&fields[i]) {
			parser.AddArgument(e, position, e.Text(&e.Fields[i]))
			position++
		}
	}
	return strings.TrimSuffix(e.Build(func(dst []byte) []byte {
		for i := range fields {
			if isArgument(&fields[i]) {
				dst = append(fields[i].AppendText(dst), ' ')
			}
		}
		return dst
	}), " ")
}

// auditbeatSystem is its system and file_integrity modules, which look at the host and not at the audit log.
func auditbeatSystem() product {
	beat, agent := event.KeyOf("@metadata.beat"), event.KeyOf("agent.type")
	initiated := event.NewName("Initiated", event.Derived)
	alias := aliases("Image", "process.executable", "ProcessId", "process.pid", "ParentProcessId", "process.ppid",
		"ParentProcessId", "process.parent.pid", "CurrentDirectory", "process.working_directory", "User", "user.name",
		"TargetFilename", "file.path", "SourceIp", "source.ip", "SourcePort", "source.port", "Protocol", "network.transport",
		"DestinationIp", "destination.ip", "DestinationPort", "destination.port", "DestinationHostname", "destination.domain")

	p := auditbeatBase()
	p.recognises = func(e *event.Event) bool { return e.Get(agent) == "auditbeat" || e.Get(beat) == "auditbeat" }
	p.sigma, p.sort, p.common = linux, auditbeatSort, unixCommon
	p.meanings = unixMeanings(func(e *event.Event) {
		alias(e)
		unixSet(e, unixCommandLine, auditbeatCommand(e, nil))
	}, map[string]meaning{
		"":        {describe: into("file.path", "message")},
		"start":   unixStart(),
		"write":   unixWrite(nil),
		"delete":  unixDelete(nil),
		"logon":   unixLoggedOn(0, nil),
		"refusal": unixRefused(0, nil),
		"flow": unixConnection(func(e *event.Event) {
			if direction := e.Get(auditbeatDirection); direction == "ingress" || direction == "inbound" {
				e.AddText(initiated, "false")
			} else {
				e.AddText(initiated, "true")
			}
		}),
	})
	return p
}

func auditbeatSort(e *event.Event) string {
	switch action := e.Get(auditbeatAction); {
	case action == "process_started":
		return "start"
	case action == "network_flow":
		return "flow"
	case e.Get(auditbeatDataset) == "login" && action == "user_login":
		if e.Get(auditbeatOutcome) == "success" {
			return "logon"
		}
		return "refusal"
	case e.Get(auditbeatModule) != "file_integrity":
	case action == "deleted":
		return "delete"
	case action == "created" || action == "updated" || action == "moved":
		return "write"
	}
	return ""
}
