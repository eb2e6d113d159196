package dialect

import (
	"strings"

	"lymer/internal/event"
)

// cron reads "(NAME) CMD (command)", and crontab's "(NAME) REPLACE (whose)".
func cron() product {
	parts := func(e *event.Event) (user, action, object string) {
		user, rest, _ := strings.Cut(strings.TrimPrefix(syslogText(e), "("), ") ")
		action, object, _ = strings.Cut(rest, " (")
		return user, action, strings.TrimSpace(strings.TrimSuffix(object, ")"))
	}
	sort := func(e *event.Event) string {
		_, action, _ := parts(e)
		return action
	}
	return syslogProduct("cron", []string{"cron", "syslog"}, sort, map[string]meaning{
		"CMD": {
			categories: []string{commandText}, verb: event.Started, keep: always,
			derive: func(e *event.Event) {
				user, _, command := parts(e)
				unixSet(e, unixUser, user)
				unixSetCommand(e, command)
			},
			describe: func(e *event.Event, a *event.Activity) {
				a.Via, a.Detail, a.Process.Image, a.Other.Image = event.Unattended, value(e, keyCommandLine), "sh", "cron"
			},
		},
		"REPLACE": {
			verb: event.Scheduled, keep: always,
			derive: func(e *event.Event) {
				user, _, _ := parts(e)
				unixSet(e, unixUser, user)
			},
			describe: func(e *event.Event, a *event.Activity) {
				_, _, owner := parts(e)
				a.Target, a.Detail = e.Join("crontab of ", owner), ""
			},
		},
	}, "CRON", "CROND", "cron", "crond", "crontab")
}
