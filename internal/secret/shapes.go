package secret

import (
	"encoding/base64"
	"strings"
	"unicode/utf8"

	"lymer/internal/event"
)

// keyPrefixes are how the keys of well-known services begin.
var keyPrefixes = []string{
	"ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "xoxb-", "xoxp-", "xoxa-",
	"AIza", "sk_live_", "rk_live_", "sk-ant-", "sk-proj-", "npm_", "pypi-Ag", "dop_v1_", "tskey-",
}

// byShape finds the secrets that need no name.
func (s *scanner) byShape(word span) {
	text, after := s.at(word), byteAt(s.text, word.end)
	switch {
	case after == ':':
		s.userInfo(word)
	case after == ']' && word.start > 0:
		s.addMarker(word.start-1, "")
	case text == "BEGIN" && strings.HasSuffix(s.text[:word.start], "-----"):
		s.privateKey(word)
	case after == ' ' && (text == "Bearer" || text == "bearer" || text == "Basic"):
		s.authorization(word)
	}
	const shortestKey = 16
	if len(text) < shortestKey {
		return
	}
	if strings.HasPrefix(text, "eyJ") && after == '.' && word.start >= s.examined {
		end := skip(s.text, word.end, func(c byte) bool { return isWordByte(c) || c == '-' || c == '.' })
		if strings.Count(s.text[word.end:end], ".") >= 2 {
			s.add(Token, span{word.start, end}, "")
		}
		s.examined = end
		return
	}
	for _, prefix := range keyPrefixes {
		if text[0] == prefix[0] && strings.HasPrefix(text, prefix) && len(text) >= len(prefix)+20 && looksChosen(text[len(prefix):]) {
			s.add(APIKey, word, "")
		}
	}
	s.encoded(word)
}

// userInfo reads what may follow a word and a colon: the rest of a URL, the
// password of Impacket's domain/user:password@host, or the second of an LM:NT pair.
func (s *scanner) userInfo(word span) {
	const reach, hashLength = 256, 32
	rest := s.text[word.end+1 : min(len(s.text), word.end+reach)]
	if word.end-word.start == hashLength && skip(s.at(word), 0, isHex) == hashLength && skip(rest, 0, isHex) == hashLength {
		s.add(NTLMHash, span{word.start, word.end + 1 + hashLength}, s.ownerNear(word))
		return
	}
	start, ends := word.end+len("://"), "/ \t\r\n\"'"
	if !strings.HasPrefix(rest, "//") {
		// Only domain/user is told from a mail address or a flag by what comes before it.
		start, ends = word.start, ends[1:]
		if byteAt(s.text, start-1) != '/' || !isWordByte(byteAt(s.text, start-2)) {
			return
		}
		for start--; start > max(0, word.start-reach) && (isWordByte(s.text[start-1]) || s.text[start-1] == '.' || s.text[start-1] == '-'); {
			start--
		}
		if before := byteAt(s.text, start-1); before != ' ' && before != '\'' && before != '"' {
			return
		}
	}
	login := s.text[start:min(len(s.text), start+reach)]
	if end := strings.IndexAny(login, ends); end >= 0 {
		login = login[:end]
	}
	if at := strings.LastIndexByte(login, '@'); at > 0 && !strings.HasPrefix(login[at:], "@sha256:") {
		s.pair(span{start, start + at}, ':')
	}
}

func (s *scanner) privateKey(begin span) {
	const label = "PRIVATE KEY"
	header, _, closed := strings.Cut(s.text[begin.end:min(len(s.text), begin.end+longestName)], "-----")
	if !closed || !strings.Contains(header, label) {
		return
	}
	start := begin.end + len(header) + len("-----")
	// A key that was cut short has no END line.
	body, _, _ := strings.Cut(s.text[start:], "-----")
	if len(body) > longestName || strings.Contains(body, markerOpening) {
		s.add(PrivateKey, span{start, start + len(body)}, "")
	}
}

// authorization reads the credentials of an HTTP header.
func (s *scanner) authorization(scheme span) {
	value, _, _ := s.valueAt(scheme.end + 1)
	if s.at(scheme) != "Basic" {
		if fits(Token, s.at(value)) && looksChosen(s.at(value)) {
			s.add(Token, value, "")
		}
	} else if owner, password, ok := strings.Cut(decodeText(s.at(value)), ":"); ok && password != "" {
		s.found = append(s.found, Finding{Password, owner, password, value, true})
	}
}

func isBase64(c byte) bool { return isLetter(c) || isDigit(c) || c == '+' || c == '/' }

// encoded looks inside the run of base64 around word. The whole run is masked, since
// to encode it again without its secret would show evidence that no log holds.
func (s *scanner) encoded(word span) {
	const deepest = 3
	if word.start < s.examined || s.depth == deepest {
		return
	}
	run := word
	for run.start > s.examined && isBase64(s.text[run.start-1]) {
		run.start--
	}
	run.end = skip(s.text, skip(s.text, word.start, isBase64), func(c byte) bool { return c == '=' })
	s.examined = run.end
	text := decodeText(s.at(run))
	if text == "" && run.start < word.start { // the slash before it was a path's
		run.start = word.start
		text = decodeText(s.at(run))
	}
	for _, inner := range find(text, s.depth+1) {
		inner.place, inner.encoded = run, true
		s.found = append(s.found, inner)
	}
}

// decodeText returns the text that base64 holds, in UTF-8 or in the UTF-16 of
// PowerShell's -EncodedCommand. It returns "" when it holds no text.
func decodeText(encoded string) string {
	encoded = strings.TrimRight(encoded, "=")
	// Most long words are hashes and names: the first few bytes dismiss them without allocating.
	var probe [12]byte
	n, err := base64.RawStdEncoding.Decode(probe[:], []byte(encoded[:min(len(encoded), 16)]))
	if err != nil || n < 3 {
		return ""
	}
	wide, start := probe[1] == 0 || probe[0] == 0xff, 0
	if probe[0] == 0xff || probe[0] == 0xef { // a byte order mark
		start = 3
	}
	for i := start; i < n; i++ {
		if c := probe[i]; c >= utf8.RuneSelf || c < '\t' && (!wide || i%2 == 0) {
			return ""
		}
	}
	// A run that was cut short still yields all that comes before the cut.
	decoded, _ := base64.RawStdEncoding.DecodeString(encoded)
	if wide {
		decoded = event.UTF16.Append(nil, decoded)
	}
	return string(decoded)
}
