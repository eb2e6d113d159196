package detect

import (
	"strings"
	"time"

	"lymer/internal/event"
)

var discoveryRule = newRule("discovery", "discovery-burst", "Burst of discovery commands",
	"One account asked many different questions about the host and its domain within minutes.",
	event.Medium, "discovery", "T1082")

const (
	minQuestions  = 4
	discoverySpan = 10 * time.Minute
)

func discovery() detector {
	return detector{
		name: "discovery", version: 1, idle: discoverySpan,
		key:   func(a *event.Activity) (key, bool) { return key{a.Host, a.Account}, Question(a) != "" },
		blank: func() state { return &questions{} },
	}
}

// Question returns the ATT&CK technique of a command that only looks around, or "".
func Question(a *event.Activity) string {
	if a.Verb != event.Started {
		return ""
	}
	var lower [16]byte
	name := event.BaseName(a.Process.Image)
	size := copy(lower[:], name)
	for i := range lower {
		lower[i] |= 0x20
	}
	switch string(lower[:size]) {
	case "whoami.exe", "quser.exe", "qwinsta.exe", "query.exe", "whoami", "id", "who", "w", "last":
		return "T1033"
	case "systeminfo.exe", "hostname.exe", "uname", "hostnamectl", "lscpu":
		return "T1082"
	case "ipconfig.exe", "arp.exe", "route.exe", "nbtstat.exe", "getmac.exe", "ifconfig", "arp", "route":
		return "T1016"
	case "netstat.exe", "netstat", "ss", "lsof":
		return "T1049"
	case "tasklist.exe", "qprocess.exe", "ps", "pstree":
		return "T1057"
	case "nltest.exe":
		return "T1482"
	case "dsquery.exe", "dsget.exe", "adfind.exe", "getent":
		return "T1087"
	case "gpresult.exe":
		return "T1615"
	case "net.exe", "net1.exe":
		return netQuestion(strings.ToLower(a.Detail))
	}
	return ""
}

func netQuestion(command string) string {
	if strings.Contains(command, "/add") || strings.Contains(command, "/del") || strings.Contains(command, "/active") {
		return ""
	}
	for word := range strings.FieldsSeq(command) {
		switch word {
		case "user", "users":
			return "T1087"
		case "group", "localgroup":
			return "T1069"
		case "view":
			return "T1018"
		case "accounts":
			return "T1201"
		case "session", "sessions":
			return "T1049"
		}
	}
	return ""
}

// questions are counted by technique, so that troubleshooting the network is one question.
type questions struct {
	Techniques, Programs window
	Reported             bool
}

func (q *questions) observe(a *event.Activity, emit func(*event.Alert)) {
	q.Techniques.add(Question(a), a.Time, discoverySpan)
	q.Programs.add(event.BaseName(a.Process.Image), a.Time, discoverySpan)
	enough := len(q.Techniques) >= minQuestions
	if enough && !q.Reported {
		raise(emit, discoveryRule, a, "%s looked around with %s", a.Account, q.Programs)
	}
	q.Reported = enough
}

func (*questions) close(func(*event.Alert)) {}
