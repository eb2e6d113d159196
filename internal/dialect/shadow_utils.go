package dialect

import (
	"strings"

	"lymer/internal/event"
)

// shadowUtils is useradd and its kin.
func shadowUtils() product {
	return syslogProduct("accounts", []string{"auth"}, func(e *event.Event) string {
		if shadowChangeIn(syslogText(e)).action == "" {
			return ""
		}
		return "change"
	}, map[string]meaning{
		"change": unixChange(func(e *event.Event) {
			change := shadowChangeIn(syslogText(e))
			e.AddText(unixAction, change.action)
			unixSet(e, unixTargetUser, change.user)
			unixSet(e, unixTargetID, change.uid)
			unixSet(e, unixGroup, change.group)
			unixSet(e, unixUser, change.by)
		}),
	}, "useradd", "usermod", "userdel", "newusers", "passwd", "chpasswd", "gpasswd")
}

type shadowChange struct{ action, user, uid, group, by string }

func shadowChangeIn(text string) shadowChange {
	text = pamText(text)
	quoted := between(text, "'", "'")
	switch {
	case strings.HasPrefix(text, "new user: "):
		return shadowChange{action: unixCreated, user: between(text, "name=", ","), uid: between(text, " UID=", ",")}
	case strings.HasPrefix(text, "delete user '"):
		return shadowChange{action: unixDeleted, user: quoted}
	case strings.HasPrefix(text, "add '") && strings.Contains(text, "' to group '"):
		return shadowChange{action: unixJoined, user: quoted, group: between(text, " to group '", "'")}
	case strings.HasPrefix(text, "user ") && strings.Contains(text, " added by "):
		return shadowChange{action: unixJoined, user: between(text, "user ", " "), group: between(text, " to group ", " "), by: between(text, " by ", " ")}
	case strings.HasPrefix(text, "change user '") && strings.Contains(text, "' UID from '"):
		return shadowChange{action: unixNewID, user: quoted, uid: between(text, "' to '", "'")}
	case strings.HasPrefix(text, "change user '") && strings.HasSuffix(text, "' password"):
		return shadowChange{action: unixPassword, user: quoted}
	case strings.HasPrefix(text, "password changed for "):
		return shadowChange{action: unixPassword, user: between(text, " for ", " ")}
	}
	return shadowChange{}
}
