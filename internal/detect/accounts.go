package detect

import (
	"slices"
	"strings"
	"time"

	"lymer/internal/event"
)

var (
	manyAccountsRule = newRule("accounts", "many-accounts", "One source used several accounts",
		"One source logged on as several people within minutes, as someone does who tries stolen credentials.",
		event.Medium, "initial-access", "T1078")
	triedAccountsRule = newRule("accounts", "tried-accounts", "One source tried its way into several accounts",
		"One source failed and then succeeded as several people, faster than they could take turns at it.",
		event.High, "credential-access", "T1110")
)

const (
	minAccounts = 3
	accountSpan = 5 * time.Minute
	// A source with more than maxAccounts people behind it is a gateway or a terminal server.
	maxAccounts = 8
)

func manyAccounts() detector {
	return detector{name: "accounts", version: 1, idle: time.Hour, key: logonSource, blank: func() state { return &accountUse{} }}
}

// accountUse is who logged on from one source.
type accountUse struct {
	Failed, Retried, Recent window
	Used                    window // within a day
	// Logons holds the latest logon of each of the first few accounts, so that all can be cited.
	Logons   []event.Activity
	Reported bool
}

func (u *accountUse) observe(a *event.Activity, emit func(*event.Alert)) {
	_, name := event.SplitAccount(a.Account)
	if a.Verb == event.Refused {
		u.Failed.add(name, a.Time, accountSpan)
	}
	if a.Verb != event.LoggedOn || u.Reported || len(u.Used) > maxAccounts {
		return
	}
	u.Used.add(name, a.Time, 24*time.Hour)
	u.Recent.add(name, a.Time, accountSpan)
	if at := u.Failed.index(name); at >= 0 && a.Time.Sub(u.Failed[at].Time) <= accountSpan {
		u.Retried.add(name, a.Time, accountSpan)
	}
	u.remember(a, name)
	if len(u.Recent) < minAccounts {
		return
	}
	u.Reported = true
	for i := range u.Logons {
		raise(emit, manyAccountsRule, &u.Logons[i], "%s logged on as %d accounts within minutes (%s)", source(a), len(u.Recent), u.Recent)
	}
	if len(u.Retried) >= minAccounts {
		raise(emit, triedAccountsRule, a, "%s failed and then succeeded as each of %d accounts (%s)", source(a), len(u.Retried), u.Retried)
	}
}

func (u *accountUse) remember(a *event.Activity, name string) {
	u.Logons = append(slices.DeleteFunc(u.Logons, func(old event.Activity) bool {
		_, oldName := event.SplitAccount(old.Account)
		return strings.EqualFold(oldName, name) || a.Time.Sub(old.Time) > accountSpan
	}), a.Clone())
}

func (*accountUse) close(func(*event.Alert)) {}
