package secret

import (
	"slices"
	"strings"
)

const (
	// longestName is longer than any word that announces a secret.
	longestName = 48
	// longestValue bounds the search for a value's end, and so the cost of a text full of beginnings.
	longestValue = 8 << 10
)

func isDigit(c byte) bool  { return c-'0' <= 9 }
func isLetter(c byte) bool { return c|0x20-'a' <= 'z'-'a' }
func isBlank(c byte) bool  { return c == ' ' || c == '\t' }
func isHex(c byte) bool    { return isDigit(c) || c|0x20-'a' <= 'f'-'a' }

// wordBytes is a table because every byte of every text is looked up in it.
var wordBytes = func() (table [256]bool) {
	for c := range table {
		table[c] = isLetter(byte(c)) || isDigit(byte(c)) || c == '_'
	}
	return table
}()

func isWordByte(c byte) bool { return wordBytes[c] }

// byteAt returns 0 outside text.
func byteAt(text string, at int) byte {
	if at < 0 || at >= len(text) {
		return 0
	}
	return text[at]
}

// skip returns the first position from at whose byte is not accepted.
func skip(text string, at int, accept func(byte) bool) int {
	for at < len(text) && accept(text[at]) {
		at++
	}
	return at
}

// wordEnd takes inner hyphens as part of a word: api-key, ConvertTo-SecureString.
func wordEnd(text string, at int) int {
	for ; at < len(text); at++ {
		if c := text[at]; !isWordByte(c) && (c != '-' || !isWordByte(byteAt(text, at+1))) {
			break
		}
	}
	return at
}

// appendFolded makes one name of API_KEY, api-key and ApiKey.
func appendFolded(dst []byte, word string) []byte {
	for _, c := range []byte(word) {
		if c != '_' && c != '-' {
			dst = append(dst, c|0x20)
		}
	}
	return dst
}

func hasPrefixFold(text, prefix string) bool {
	return len(text) >= len(prefix) && strings.EqualFold(text[:len(prefix)], prefix)
}

func isOneOf(text string, choices ...string) bool {
	return slices.ContainsFunc(choices, func(choice string) bool { return strings.EqualFold(text, choice) })
}

// quoteAt returns the quotation mark that text starts with, as it is written: nested commands escape theirs.
func quoteAt(text string) string {
	for _, mark := range [...]string{`\""`, `\"`, "`\"", `"`, `'`} {
		if strings.HasPrefix(text, mark) {
			// Nested commands also double them.
			if twice := 2 * len(mark); strings.HasPrefix(text[len(mark):], mark) && isWordByte(byteAt(text, twice)) {
				return text[:twice]
			}
			return mark
		}
	}
	return ""
}

// valueAt reads a quoted string or a bare word. It returns the value without
// quotes, which may be empty, and the position after it.
func (s *scanner) valueAt(at int) (value span, next int, quoted bool) {
	const leastCost = 8
	if !s.spend(leastCost) {
		return span{at, at}, at, false
	}
	defer func() { s.spend(next - at) }()
	text := s.text[:min(len(s.text), at+longestValue)]
	if mark := quoteAt(text[at:]); mark != "" {
		at += len(mark)
		// This is the end of an enclosing string, as in "password=" + x.
		if strings.IndexByte(" \t\r\n+),;]}\x00", byteAt(text, at)) >= 0 {
			return span{at, at}, at, false
		}
		if length := strings.Index(text[at:], mark); length >= 0 && !strings.Contains(text[at:at+length], "\n") {
			return span{at, at + length}, at + length + len(mark), true
		}
	}
	end := at
	for end < len(text) && !endsBareValue(text[end:]) {
		end++
	}
	// Punctuation at the end belongs to the sentence or the script.
	bare := strings.TrimRight(text[at:end], ",;`")
	unopened := strings.Count(bare, ")") + strings.Count(bare, "}") - strings.Count(bare, "(") - strings.Count(bare, "{")
	end = at + max(len(strings.TrimRight(bare, ")}")), len(bare)-max(unopened, 0))
	return span{at, end}, end, false
}

// endsBareValue errs towards a longer value: half a password is worse than a masked semicolon.
func endsBareValue(rest string) bool {
	switch c := rest[0]; c {
	case '"':
		return true
	case '\\':
		return byteAt(rest, 1) == '"'
	case '\'':
		return !isWordByte(byteAt(rest, 1))
	case '<':
		return byteAt(rest, 1) == '/'
	case ';', '&', '|':
		next := byteAt(rest, 1)
		return next == c || next == '$' || next <= ' ' && c != '&' || byteAt(rest, wordEnd(rest[:min(len(rest), longestName)], 1)) == '='
	default:
		return c <= ' ' || strings.HasPrefix(rest, "”")
	}
}

// isVariable recognises $name, $(...), %NAME% and {0}. With a digit in it, $ecret1 is more likely a password.
func isVariable(value string) bool {
	switch last := byteAt(value, len(value)-1); byteAt(value, 0) {
	case '$':
		name := skip(value, 1, func(c byte) bool { return isLetter(c) || c == '_' || c == ':' })
		return name == len(value) || strings.IndexByte(`.[({\/`, value[name]) >= 0 || len(value) == 2
	case '%':
		return last == '%' || len(value) == 2
	case '{':
		return last == '}'
	}
	return false
}

// isPlaceholder recognises what stands where a secret could, and is none.
func isPlaceholder(value string) bool {
	first, last := byteAt(value, 0), byteAt(value, len(value)-1)
	return strings.Trim(value, "*-.…?01 ") == "" && len(value) != len("000000") || strings.Trim(value, "*") == "" ||
		first == '(' && (last == ')' || !strings.Contains(value, ")")) ||
		first == '<' && last == '>' || first == '[' && last == ']' || strings.HasPrefix(value, "%%") ||
		strings.HasPrefix(value, "DWORD (") || value == "Binary Data" || hasPrefixFold(value, "System.") || hasPrefixFold(value, "ConvertTo-") ||
		isOneOf(value, "true", "false", "null", "nil", "none", "yes", "no", "on", "off", "n/a", "required", "redacted", "hidden")
}

// looksChosen tells a likely password from a word of prose or a piece of code.
func looksChosen(value string) bool {
	return strings.ContainsAny(value, "0123456789!@#$%^*") && !strings.ContainsAny(value, `([\`) &&
		strings.Trim(value, "0123456789:.,-/") != "" && value[0] != '/'
}
