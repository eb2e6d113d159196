package auditd

import (
	"encoding/binary"
	"encoding/hex"
	"iter"
	"net/netip"
	"strconv"
	"strings"

	"lymer/internal/event"
	"lymer/internal/source/lines"
)

// maxArguments is how many arguments get a field of their own.
const maxArguments = 64

// hexText also makes spaces of the bytes that part a title's arguments and a list of keys.
var hexText = &event.Encoding{Append: func(dst, raw []byte) []byte {
	start := len(dst)
	dst, _ = hex.AppendDecode(dst, raw) // isHex has checked it
	for i := start; i < len(dst); i++ {
		if dst[i] <= 1 {
			dst[i] = ' '
		}
	}
	return dst
}}

func isHex(value string) bool {
	for _, c := range []byte(value) {
		if c-'0' > 9 && c-'A' > 'F'-'A' {
			return false
		}
	}
	return value != "" && len(value)%2 == 0
}

// AddArgument adds the field that an EXECVE record has for a command's argument at this position, from 0.
func (p *Parser) AddArgument(e *event.Event, position int, text string) {
	if position < maxArguments {
		var room [4]byte
		p.add(e, e.Join("a", event.Borrow(strconv.AppendInt(room[:0], int64(position), 10))), text)
	}
}

// addArguments reads one EXECVE record, of which a long command has several.
func (p *Parser) addArguments(e *event.Event, body string) {
	if count := rawValue(body, "argc="); count != "" {
		p.add(e, "argc", count)
	}
	for key, value := range arguments(body, p.decoded) {
		var start int
		p.commandLine, start = appendArgument(p.commandLine, key, value, p.decoded)
		// The field of an argument that came in pieces is the list of them.
		number, _, _ := strings.Cut(key[1:], "[")
		if position, err := strconv.Atoi(number); err == nil && len(e.Fields) < maxFields/2 {
			p.AddArgument(e, position, e.Join(event.Borrow(p.commandLine[start:])))
		}
	}
}

// appendCommandLine appends the arguments in an EXECVE record's body, which may be cut off.
func appendCommandLine(dst []byte, body string, decoded bool) []byte {
	line := dst[len(dst):]
	for key, value := range arguments(body, decoded) {
		line, _ = appendArgument(line, key, value, decoded)
	}
	return append(dst, line...)
}

// appendArgument also returns where the argument's text begins in line.
func appendArgument(line []byte, key, value string, decoded bool) (longer []byte, start int) {
	if continues := strings.HasSuffix(key, "]") && !strings.HasSuffix(key, "[0]"); len(line) > 0 && !continues {
		line = append(line, ' ')
	}
	switch start = len(line); {
	case decoded:
		return append(line, value...), start
	case isHex(value[:len(value)&^1]):
		return hexText.Append(line, event.Bytes(value[:len(value)&^1])), start
	}
	return append(line, strings.TrimSuffix(strings.TrimPrefix(value, `"`), `"`)...), start
}

// arguments yields the pairs a0=…, and a1[0]=… for the pieces of a long one.
func arguments(body string, decoded bool) iter.Seq2[string, string] {
	return func(yield func(key, value string) bool) {
		for rest := body; rest != ""; {
			var key, value string
			if decoded {
				key, value, rest = cutDecodedArgument(rest)
			} else {
				key, value, rest = lines.CutPair(rest)
			}
			if isArgument(key) && !strings.HasSuffix(key, "_len") && !yield(key, value) {
				return
			}
		}
	}
}

func isArgument(key string) bool { return len(key) > 1 && key[0] == 'a' && key[1]-'0' <= 9 }

// cutDecodedArgument is CutPair for ausearch -i, where only the next argument's name ends a value.
func cutDecodedArgument(text string) (key, value, rest string) {
	key, text, _ = strings.Cut(strings.TrimLeft(text, " "), "=")
	for at := range len(text) {
		if text[at] == ' ' && isArgument(text[at+1:]) {
			if after := strings.TrimLeft(text[at+2:], "0123456789[]_len"); strings.HasPrefix(after, "=") {
				return key, text[:at], text[at:]
			}
		}
	}
	return key, strings.TrimRight(text, " "), ""
}

// addSocketAddress adds what an enriched log tells of an internet sockaddr. Despite their names,
// laddr and lport are the address that the call was given, which for connect is the other end's.
func (p *Parser) addSocketAddress(e *event.Event, value string) {
	var room [24]byte // up to the end of an IPv6 address
	if value = value[:min(len(value), 2*len(room))]; !isHex(value) {
		return
	}
	size, _ := hex.Decode(room[:], event.Bytes(value))
	var address netip.Addr
	const inet, inet6 = 2, 10
	switch family := room[0] | room[1]; { // in either byte order
	case family == inet && size >= 8:
		address = netip.AddrFrom4([4]byte(room[4:]))
	case family == inet6 && size == len(room):
		address = netip.AddrFrom16([16]byte(room[8:])).Unmap()
	default:
		return
	}
	p.add(e, "laddr", e.Build(address.AppendTo))
	p.add(e, "lport", e.Build(func(dst []byte) []byte {
		return strconv.AppendUint(dst, uint64(binary.BigEndian.Uint16(room[2:])), 10)
	}))
}
