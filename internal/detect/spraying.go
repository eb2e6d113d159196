package detect

import (
	"time"

	"lymer/internal/event"
)

var (
	sprayingRule = newRule("spraying", "password-spraying", "Password spraying",
		"One source failed to log on as many different accounts.",
		event.Medium, "credential-access", "T1110.003")
	sprayedRule = newRule("spraying", "password-sprayed", "Logon after password spraying",
		"A source that had just failed as many accounts, and succeeded as none, logged on.",
		event.High, "initial-access", "T1078")
)

const (
	minSprayed = 6
	spraySpan  = time.Hour
	// maxSprayWins is how many successes of one source are reported.
	maxSprayWins = 8
)

func spraying() detector {
	return detector{
		name: "spraying", version: 2, idle: spraySpan, key: logonSource,
		opens: refused, blank: func() state { return &spray{} },
	}
}

// logonSource keys people's logons by where they came from, whichever host saw them.
func logonSource(a *event.Activity) (key, bool) {
	// A service ticket proves no password, but the ticket-granting ticket does.
	granted := a.Verb == event.Authenticated && (a.Target == "" || a.Target == "krbtgt")
	if a.Verb != event.Refused && a.Verb != event.LoggedOn && !granted {
		return key{}, false
	}
	return key{Subject: source(a)}, source(a) != "" && event.Personal(a.Account)
}

// A spray is one source's failures. A shared gateway has many too, but its users then get in.
type spray struct {
	Failed, Won window
	Reported    bool
}

func (s *spray) observe(a *event.Activity, emit func(*event.Alert)) {
	_, name := event.SplitAccount(a.Account)
	if a.Verb == event.Refused {
		s.Failed.add(name, a.Time, spraySpan)
		if !s.Reported && len(s.Failed) >= minSprayed && len(s.Failed) > 3*len(s.Won) {
			s.Reported = true
			raise(emit, sprayingRule, a, "%s tried passwords for at least %d accounts (%s)", source(a), len(s.Failed), s.Failed)
		}
		return
	}
	if s.Reported && s.Won.index(name) < 0 && len(s.Won) < maxSprayWins {
		raise(emit, sprayedRule, a, "%s had just failed as at least %d accounts", source(a), len(s.Failed))
	}
	s.Won.add(name, a.Time, spraySpan)
}

func (*spray) close(func(*event.Alert)) {}
