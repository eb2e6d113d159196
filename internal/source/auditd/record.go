package auditd

import "strings"

// enrichment is the byte after which auditd adds names for a record's numbers.
const enrichment = "\x1d"

// A record is one line: [node=NODE ]type=TYPE msg=audit(TIME:SERIAL): BODY.
type record struct{ node, kind, stamp, body string }

func cutRecord(line string) (r record, ok bool) {
	if rest, named := strings.CutPrefix(line, "node="); named {
		r.node, line, _ = strings.Cut(rest, " ")
	}
	if line, ok = strings.CutPrefix(line, "type="); !ok {
		return r, false
	}
	r.kind, line, _ = strings.Cut(line, " ")
	if rest, stamped := strings.CutPrefix(strings.TrimPrefix(line, "msg="), "audit("); stamped {
		r.stamp, line, ok = strings.Cut(rest, ")")
		line = strings.TrimPrefix(strings.TrimPrefix(line, " "), ":")
	} else {
		ok = line == "msg=?" // all that auditd writes of a record that it does not understand
	}
	r.kind, r.body = kindName(r.kind), line
	return r, ok
}

// kindName names the types that the kernel gives by number when it writes to its own log.
func kindName(kind string) string {
	switch kind {
	case "1300":
		return "SYSCALL"
	case "1302":
		return "PATH"
	case "1305":
		return "CONFIG_CHANGE"
	case "1306":
		return "SOCKADDR"
	case "1307":
		return "CWD"
	case "1309":
		return "EXECVE"
	case "1327":
		return "PROCTITLE"
	case "1400":
		return "AVC"
	}
	return kind
}

func (r *record) time() string { return r.stamp[:max(0, strings.LastIndexByte(r.stamp, ':'))] }

func (r *record) serial() string { return r.stamp[strings.LastIndexByte(r.stamp, ':')+1:] }

// interpreted reports whether ausearch -i wrote the record, with its text decoded and out of its quotes.
func (r *record) interpreted() bool { return strings.IndexByte(r.stamp, ' ') >= 0 }

// rawValue returns the word after key, which ends in "=", in a record's body. It keeps its quotes.
func rawValue(body, key string) string {
	for from := 0; ; {
		at := strings.Index(body[from:], key)
		if at < 0 {
			return ""
		}
		at += from
		if from = at + len(key); at == 0 || body[at-1] == ' ' || body[at-1] == '\'' {
			end := from
			for end < len(body) && body[end] > ' ' {
				end++
			}
			return body[from:end]
		}
	}
}
