package web

import (
	"errors"
	"strings"

	"lymer/internal/event"
	"lymer/internal/source"
	"lymer/internal/source/lines"
)

var (
	takenName  = payload("time-taken")
	actionName = payload("s-action")
	serverName = payload("r-ip")
	typeName   = payload("sc-content-type")
)

// Squid returns the source.Format of Squid's native access log.
func Squid() source.Format {
	return lines.Format[lines.Stateless]{
		Syntax: SquidSyntax,
		Matches: func(line string) bool {
			_, ok := cutSquid(line)
			return ok
		},
		NewParser: func() lines.Parser[lines.Stateless] { return parseSquid },
	}
}

// cutSquid returns time, duration, client, action/status, size, method, URL, user, route/server and type.
func cutSquid(line string) (words [10]string, ok bool) {
	for i := range words {
		words[i], line = cutWord(line)
	}
	seconds, _, _ := strings.Cut(words[0], ".")
	return words, len(seconds) >= 9 && isDigits(seconds) && isDigits(words[1]) && isDigits(words[4]) &&
		strings.Contains(words[3], "/") && strings.Contains(words[8], "/")
}

func parseSquid(e *event.Event, line string, _ *lines.Stateless) error {
	words, ok := cutSquid(line)
	if !ok {
		return errors.New("not a line of Squid's access log")
	}
	action, status, _ := strings.Cut(words[3], "/")
	_, server, _ := strings.Cut(words[8], "/")
	add(e, takenName, words[1])
	add(e, clientName, words[2])
	add(e, actionName, action)
	add(e, statusName, status)
	add(e, sizeName, words[4])
	add(e, methodName, words[5])
	add(e, targetName, words[6])
	add(e, userName, words[7])
	add(e, serverName, server)
	add(e, typeName, words[9])
	return setTime(e, words[0])
}
