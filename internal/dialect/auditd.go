package dialect

import (
	"cmp"
	"strconv"
	"strings"

	"lymer/internal/event"
	"lymer/internal/source/auditd"
)

var (
	auditdType     = event.KeyOf("type")
	auditdSyscall  = event.KeyOf("syscall")
	auditdSuccess  = event.KeyOf("success")
	auditdExit     = event.KeyOf("exit")
	auditdResult   = event.KeyOf("res")
	auditdOp       = event.KeyOf("op")
	auditdExe      = event.KeyOf("exe")
	auditdCommand  = event.KeyOf("cmd")
	auditdCwd      = event.KeyOf("cwd")
	auditdName     = event.KeyOf("name")
	auditdNameType = keys("nametype", "objtype")
	auditdArgs     = keys("a0", "a1", "a2")
	auditdAddress  = event.KeyOf("laddr")
	auditdAddr     = event.KeyOf("addr")
	auditdAcct     = event.KeyOf("acct")
	auditdGroup    = event.KeyOf("grp")
	auditdID       = event.KeyOf("id")
	auditdUID      = event.KeyOf("uid")
	auditdLoginUID = event.KeyOf("auid")
	auomsLoginUser = event.KeyOf("audit_user")
)

// auditdProduct also serves Auditbeat, whose events are brought to the same fields.
func auditdProduct(name, syntax string) product {
	ends := func(initiated string, pairs ...string) func(*event.Event) {
		alias, name := aliases(pairs...), event.NewName("Initiated", event.Derived)
		return func(e *event.Event) {
			alias(e)
			e.AddText(name, initiated)
		}
	}
	accepted := unixConnection(ends("false", "SourceIp", "laddr", "SourcePort", "lport"))
	accepted.keep = func(e *event.Event) bool { return address(e, keySourceIP) != "" }
	// Where each record comes as a message of its own, the arguments are apart from the call, which is the one kept.
	arguments := unixStart()
	arguments.keep, arguments.derive = nil, func(e *event.Event) { unixSet(e, unixImage, e.Get(auditdArgs[0])) }

	return product{
		name: name, syntaxes: []string{syntax}, hosts: keys("node"),
		sigma: linux, services: []string{"auditd"}, sort: auditdSort, common: unixCommon,
		meanings: unixMeanings(auditdProcess(), map[string]meaning{
			"":          {describe: into("name", "proctitle")},
			"start":     unixStart(),
			"arguments": arguments,
			"write":     unixWrite(auditdFile),
			"delete":    unixDelete(auditdFile),
			"read":      unixRead(auditdFile),
			"connect":   unixConnection(ends("true", "DestinationIp", "laddr", "DestinationPort", "lport")),
			"accept":    accepted,
			"ssh":       unixLoggedOn(event.RemoteShell, auditdLogon),
			"console":   unixLoggedOn(event.Console, auditdLogon),
			"refusal":   unixRefused(0, auditdLogon),
			"su":        unixSwitch(auditdSwitch),
			"sudo":      unixSwitch(auditdSwitch),
			"account":   unixChange(auditdChange),
			"boot":      {verb: event.Booted, keep: always},
		}),
	}
}

func auditdLog() product { return auditdProduct("auditd", auditd.Syntax) }

func auditdSort(e *event.Event) string {
	succeeded := strings.HasPrefix(e.Get(auditdResult), "succ")
	switch program := event.BaseName(e.Get(auditdExe)); e.Get(auditdType) {
	case "EXECVE":
		if e.Field(auditdSyscall) == nil {
			return "arguments"
		}
	case "USER_START": // unlike USER_LOGIN, it names the account, and is there for a session with no terminal
		if succeeded {
			return auditdSession(program)
		}
	case "USER_AUTH": // one for each password tried
		if !succeeded && strings.HasPrefix(e.Get(auditdOp), "PAM") {
			return "refusal"
		}
	case "USER_CMD":
		if succeeded {
			return "sudo"
		}
	case "ADD_USER", "DEL_USER", "USER_MGMT", "USER_CHAUTHTOK":
		if succeeded && auditdAction(e) != "" {
			return "account"
		}
	case "SYSTEM_BOOT":
		return "boot"
	}
	return auditdCall(e)
}

func auditdSession(program string) string {
	switch program {
	case "sshd", "sshd-session":
		return "ssh"
	case "login", "gdm-session-worker", "lightdm", "sddm-helper":
		return "console"
	case "su":
		return "su"
	}
	return ""
}

func auditdCall(e *event.Event) string {
	if e.Field(auditdSyscall) == nil {
		return ""
	}
	call, _ := auditdNameAndNumber(e, auditdSyscall)
	if exit := e.Get(auditdExit); e.Get(auditdSuccess) == "no" && exit != "-115" && !strings.HasPrefix(exit, "EINPROGRESS") {
		return ""
	}
	switch call {
	case "execve", "execveat":
		return "start"
	case "connect", "accept", "accept4":
		if e.Field(auditdAddress) != nil {
			return strings.TrimSuffix(call, "4")
		}
	case "open":
		return auditdAccess(e.Get(auditdArgs[1]))
	case "openat":
		return auditdAccess(e.Get(auditdArgs[2]))
	case "creat", "truncate", "rename", "renameat", "renameat2", "link", "linkat", "symlink", "symlinkat":
		return "write"
	case "unlink", "unlinkat":
		return "delete"
	}
	return ""
}

// auditdAccess reads open's flags, in hex or by name.
func auditdAccess(flags string) string {
	if flags == "" {
		return ""
	}
	const accessMode = 3
	if strings.HasPrefix(flags, "O_") {
		if strings.Contains(flags, "WR") {
			return "write"
		}
	} else if mode, _ := strconv.ParseUint(flags[len(flags)-1:], 16, 8); mode&accessMode != 0 {
		return "write"
	}
	return "read"
}

// auditdNameAndNumber reads a field that may list both.
func auditdNameAndNumber(e *event.Event, key event.Key) (name, number string) {
	for f := range e.Members(key) {
		if text := e.Text(f); text == "unset" || text == "-1" || text == "0" || unixNumber(text) > 0 {
			number = text
		} else if !strings.HasPrefix(text, "unknown(") {
			name = text
		}
	}
	return name, number
}

func auditdAccount(e *event.Event, key event.Key, otherwise string) string {
	name, uid := auditdNameAndNumber(e, key)
	return unixAccount(e, cmp.Or(name, otherwise), uid)
}

// auditdProcess derives what every record tells about the process behind it.
func auditdProcess() func(*event.Event) {
	alias := aliases("ProcessId", "pid", "ParentProcessId", "ppid", "CommandLine", "cmdline", "CurrentDirectory", "cwd",
		"ParentImage", "parent_exe", "ParentCommandLine", "parent_cmdline", "TerminalSessionId", "ses")
	return func(e *event.Event) {
		// Lists are read before any field is added, which would have them linked again.
		login := auditdAccount(e, auditdLoginUID, strings.TrimPrefix(e.Get(auomsLoginUser), "unset"))
		user := auditdAccount(e, auditdUID, e.Get(keyUser))
		alias(e)
		unixSet(e, unixLoginUser, login)
		if e.Field(auditdCommand) != nil {
			return // the program and user are those of the command, and not sudo's own
		}
		if e.Alias(unixImage, auditdExe); e.Field(auditdAcct) == nil {
			unixSet(e, unixUser, user)
		}
	}
}

func auditdLogon(e *event.Event) {
	unixSet(e, unixUser, e.Get(auditdAcct))
	unixSet(e, unixSourceIP, e.Get(auditdAddr))
}

// auditdSwitch takes sudo to act as root unless it says otherwise, which few versions do.
func auditdSwitch(e *event.Event) {
	unixSet(e, unixParentUser, auditdAccount(e, auditdUID, ""))
	unixSet(e, unixUser, cmp.Or(e.Get(auditdAcct), "root"))
	unixSetCommand(e, e.Get(auditdCommand))
}

// auditdAction reads op, which distributions write as "add-user" or "adding user".
func auditdAction(e *event.Event) string {
	switch op := e.Get(auditdOp); op {
	case "add-user", "adding user", "adding":
		return unixCreated
	case "delete-user", "deleting user entries":
		return unixDeleted
	case "add-user-to-group", "adding user to group":
		return unixJoined
	case "PAM:chauthtok", "updating-password", "changing password":
		return unixPassword
	case "changing-uid", "changing uid":
		return unixNewID
	}
	return ""
}

func auditdChange(e *event.Event) {
	_, uid := auditdNameAndNumber(e, auditdID)
	e.AddText(unixAction, auditdAction(e))
	unixSet(e, unixTargetUser, cmp.Or(e.Get(auditdAcct), auditdAccount(e, auditdID, "")))
	unixSet(e, unixTargetID, uid)
	unixSet(e, unixGroup, e.Get(auditdGroup))
}

// auditdFile finds the file that a call acted on: the last path that is not just its folder.
func auditdFile(e *event.Event) {
	wanted, at := -1, 0
	for _, key := range auditdNameType {
		for f := range e.Members(key) {
			if e.Text(f) != "PARENT" {
				wanted = at
			}
			at++
		}
	}
	var path string
	for f := range e.Members(auditdName) {
		if path, wanted = e.Text(f), wanted-1; wanted == -1 {
			break
		}
	}
	if cwd := e.Get(auditdCwd); path != "" && path[0] != '/' && cwd != "" && auditdFromCwd(e) {
		path = e.Join(strings.TrimSuffix(cwd, "/"), "/", strings.TrimPrefix(path, "./"))
	}
	unixSet(e, unixFile, path)
}

// auditdFromCwd reports whether a call's relative path begins at the working directory, and not at an open folder.
func auditdFromCwd(e *event.Event) bool {
	switch call, _ := auditdNameAndNumber(e, auditdSyscall); call {
	case "openat", "unlinkat", "renameat", "renameat2", "linkat":
		folder := e.Get(auditdArgs[0])
		return strings.HasSuffix(folder, "ffffff9c") || folder == "AT_FDCWD"
	}
	return true
}
