package dialect

import (
	"strings"

	"lymer/internal/event"
	"lymer/internal/source/syslog"
)

func sshd() product {
	return syslogProduct("sshd", []string{"sshd", "auth"}, sshdSort, map[string]meaning{
		"accepted":     unixLoggedOn(event.RemoteShell, sshdAttempt),
		"failed":       unixRefused(event.RemoteShell, sshdAttempt),
		"pam accepted": unixLoggedOn(event.RemoteShell, pamSession),
		"pam failed":   unixRefused(event.RemoteShell, pamFailure),
	}, "sshd", "sshd-session", "sshd-auth")
}

// sshdSort takes one line of the several that tell of each attempt. A key that is
// turned down is no guess: a client offers all that it has before the right one.
func sshdSort(e *event.Event) string {
	text := syslogText(e)
	switch {
	case strings.HasPrefix(text, "Accepted ") && !strings.HasPrefix(text, "Accepted key ") && !strings.HasPrefix(text, "Accepted certificate "):
		return "accepted"
	case strings.HasPrefix(text, "Failed password for "), strings.HasPrefix(text, "Failed keyboard-interactive"):
		return "failed"
	case !strings.HasSuffix(e.Get(syslog.Program.Key), "(pam_unix)"): // on old systems, the messages file has only PAM's lines
	case pamOpened(text):
		return "pam accepted"
	case pamFailed(text):
		return "pam failed"
	}
	return ""
}

// sshdAttempt reads "Accepted|Failed METHOD for [invalid user ]NAME from ADDRESS port …". The client chooses
// the name in a failure, and a certificate's id after a success, and either may hold a false "from".
func sshdAttempt(e *event.Event) {
	text := syslogText(e)
	_, rest, _ := strings.Cut(text, " for ")
	rest = strings.TrimPrefix(strings.TrimPrefix(rest, "invalid user "), "illegal user ")
	const from = " from "
	at := strings.LastIndex(rest, from)
	if strings.HasPrefix(text, "Accepted ") {
		at = strings.Index(rest, from)
	}
	if at >= 0 {
		peer, _, _ := strings.Cut(rest[at+len(from):], " ")
		unixSet(e, unixUser, strings.TrimSpace(rest[:at]))
		unixSet(e, unixSourceIP, peer)
	}
}
