package detect

import (
	"cmp"
	"strings"
	"time"

	"lymer/internal/event"
)

var (
	guessingRule = newRule("guessing", "password-guessing", "Password guessing",
		"One account failed to log on more often than a person mistypes.",
		event.Medium, "credential-access", "T1110.001")
	guessedRule = newRule("guessing", "password-guessed", "Logon after password guessing",
		"An account logged on from the place where its password was just being guessed.",
		event.Critical, "initial-access", "T1078")
)

const (
	// A person gives up sooner than minGuesses, and a program with a stale
	// password retries more slowly than guessPace.
	minGuesses = 12
	guessPace  = 20 * time.Second
	// A person who is slow enough to type can still fail minGuesses times and then succeed.
	sureGuesses = 20
)

func guessing() detector {
	return detector{
		name: "guessing", version: 1, idle: 30 * time.Minute,
		key: func(a *event.Activity) (key, bool) {
			if a.Verb != event.Refused && a.Verb != event.LoggedOn || a.Via == event.Unattended {
				return key{}, false
			}
			_, name := event.SplitAccount(a.Account)
			return key{a.Host, strings.ToLower(name)}, event.Personal(a.Account)
		},
		opener: event.Refused,
		blank:  func() state { return &guesses{} },
	}
}

// guesses is a run of failures for one account on one host.
type guesses struct {
	// First is the failure that began the run. Only those of its event id are
	// counted, because Windows logs one attempt under several.
	First   event.Activity
	Last    time.Time
	Count   int
	Sources window
}

func (g *guesses) observe(a *event.Activity, emit func(*event.Alert)) {
	if a.Verb == event.LoggedOn {
		g.succeed(a, emit)
		return
	}
	if g.Count < minGuesses && a.Time.Sub(g.First.Time) > minGuesses*guessPace {
		*g = guesses{}
	}
	if g.Count == 0 {
		g.First = a.Clone()
	}
	if a.Code == g.First.Code {
		g.Count++
	}
	g.Last = a.Time
	if source(a) != "" {
		g.Sources.add(source(a), a.Time, time.Hour)
	}
}

// succeed ignores the account's owner, who may log on from elsewhere during an attack.
func (g *guesses) succeed(a *event.Activity, emit func(*event.Alert)) {
	if g.Sources.index(a.Peer) < 0 && g.Sources.index(a.PeerName) < 0 {
		return
	}
	if g.Count >= sureGuesses || g.Count >= minGuesses && g.Last.Sub(g.First.Time) < time.Duration(g.Count)*2*time.Second {
		raise(emit, guessedRule, a, "%d wrong passwords from %s came just before", g.Count, source(a))
	}
	g.close(emit)
	*g = guesses{}
}

func (g *guesses) close(emit func(*event.Alert)) {
	if g.Count >= minGuesses {
		raise(emit, guessingRule, &g.First, "%s failed to log on %d times in %s, from %s",
			g.First.Account, g.Count, max(g.Last.Sub(g.First.Time).Round(time.Second), time.Second), cmp.Or(g.Sources.String(), "the host itself"))
	}
}
