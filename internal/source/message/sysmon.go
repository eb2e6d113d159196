package message

import (
	"strings"

	"lymer/internal/event"
)

// addSysmon reads "Name: value" lines, which are the same in every language.
func (r *Reader) addSysmon(e *event.Event, message string) (restored bool) {
	_, rest, _ := strings.Cut(message, "\n")
	for rest != "" && len(e.Fields) < maxFields {
		size := sysmonNameSize(rest)
		if size == 0 {
			return false
		}
		name, value := rest[:size], strings.TrimPrefix(rest[size+1:], " ")
		value, rest = cutSysmonValue(name, value)
		e.AddText(r.names.Get(name), value)
		restored = true
	}
	return restored
}

// sysmonNameSize measures the name that a line begins with, and gives 0 when it has none.
func sysmonNameSize(line string) int {
	const longest = 40
	size := 0
	for size < len(line) && size < longest && (line[size]|0x20)-'a' < 26 {
		size++
	}
	if size < 2 || size == len(line) || line[size] != ':' || size+1 < len(line) && line[size+1] > ' ' {
		return 0
	}
	return size
}

func cutSysmonValue(name, text string) (value, rest string) {
	follower, free := sysmonFollower(name)
	for at := 0; ; {
		distance := strings.IndexByte(text[at:], '\n')
		if distance < 0 {
			return strings.TrimSuffix(text, "\r"), ""
		}
		at += distance + 1
		next := text[at:]
		if size := sysmonNameSize(next); next == "" || size > 0 && (!free || next[:size] == follower) {
			return strings.TrimSuffix(text[:at-1], "\r"), next
		}
	}
}

// sysmonFollower knows the fields whose text may run over lines that look like fields, and which field ends each.
func sysmonFollower(name string) (follower string, free bool) {
	switch name {
	case "CommandLine":
		return "CurrentDirectory", true
	case "ParentCommandLine":
		return "ParentUser", true
	case "Details", "Contents":
		return "User", true
	case "Destination", "Query":
		return "", true
	}
	return "", false
}
