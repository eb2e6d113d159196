package json

import "bytes"

// resyncReach is how far along a line the record after a damaged one is sought.
const resyncReach = 256 << 10

// objectEnd follows brackets to the end of the object that data begins with, or
// is depth deep in. A damaged object ends where the next record seems to begin,
// so that it takes no other with it.
func (s *splitter) objectEnd(data []byte, depth int) (size int, whole bool) {
	var lists uint64 // a bit for each open bracket, set if it is square
	expectsValue := depth == 0
	suspect := 0 // the first line that could begin a record
	for at := 0; at < len(data); at++ {
		damaged := false
		switch c := data[at]; c {
		case ' ', '\t', '\r':
		case '\n':
			if suspect == 0 && bytes.HasPrefix(data[at+1:], []byte("{")) {
				suspect = at
			}
		case '"':
			end := stringEnd(data, at+1)
			if end < 0 {
				end = len(data)
			}
			if lineEnd := bytes.IndexByte(data[at:end], '\n'); lineEnd >= 0 {
				end = at + lineEnd - 1
			} else if end+1 < len(data) {
				damaged = !isSpace(data[end+1]) && bytes.IndexByte([]byte(",:}]"), data[end+1]) < 0
			}
			at, expectsValue = end, false
		case '{', '[':
			if damaged = c == '{' && !expectsValue || depth > maxDepth && suspect > 0; damaged && suspect == 0 {
				return len(bytes.TrimRight(data[:at], spaces+",")), true
			}
			depth, lists, expectsValue = depth+1, lists<<1, c == '['
			if c == '[' {
				lists++
			}
		case '}', ']':
			if depth, lists, expectsValue = depth-1, lists>>1, false; depth == 0 {
				return at + 1, true
			}
		default:
			expectsValue = c == ':' || c == ',' && (lists&1 == 1 || depth > maxDepth)
		}
		if damaged && suspect > 0 {
			return suspect, true
		} else if damaged {
			if next := nextOnLine(data); next > 0 {
				return next, true
			}
		}
	}
	if suspect > 0 && s.window.Ended() {
		return suspect, true
	}
	return len(data), false
}

// nextOnLine finds the end of a record whose quotes cannot be trusted, by the
// start of the next on its line: one with the same first key, or failing that any.
func nextOnLine(data []byte) int {
	line, _, _ := bytes.Cut(data[:min(len(data), resyncReach)], []byte("\n"))
	if colon := bytes.IndexByte(line, ':'); colon > 0 {
		if next := bytes.Index(line[1:], line[:colon]); next >= 0 {
			return len(bytes.TrimRight(line[:1+next], spaces+","))
		}
	}
	if next := bytes.Index(line, []byte("},{")); next >= 0 {
		return next + 1
	}
	return 0
}
