package secret

import (
	"cmp"
	"slices"
	"strings"
)

// secureString finds the text given to ConvertTo-SecureString: as an argument, from a pipe, or in the module log.
func (s *scanner) secureString(word span) {
	const logged = `): name="String"; value=`
	if hasPrefixFold(s.text[word.end:], logged) {
		value, _, _ := s.valueAt(word.end + len(logged))
		s.add(Password, value, "")
		return
	}
	args := s.arguments(word)
	// Without -AsPlainText it is given ciphertext, or the name is only mentioned.
	if !slices.ContainsFunc(args, func(arg span) bool { return hasPrefixFold(s.at(arg), "-As") }) {
		return
	}
	owner := cmp.Or(s.credentialOwner(word), s.ownerNear(word))
	for i, arg := range args {
		if !isSwitch(s.at(arg)) || i > 0 && isOneOf(s.at(args[i-1]), "-String") {
			s.add(Password, arg, owner)
			return
		}
	}
	before, isPiped := strings.CutSuffix(strings.TrimRight(s.text[:word.start], " "), "|")
	if before = strings.TrimRight(before, " "); !isPiped || before == "" {
		return
	}
	end := len(before)
	if mark := before[end-1]; mark == '"' || mark == '\'' {
		inside := strings.TrimRight(before, "\\\"'`")
		if start := strings.LastIndexByte(inside, mark); start >= 0 && !strings.ContainsAny(inside[len(inside)-1:], " =(") {
			s.add(Password, span{start + 1, len(inside)}, owner)
		}
	} else if start := strings.LastIndexAny(before, " (=;\n") + 1; isVariable(before[start:]) {
		s.add(Password, span{start, end}, owner)
	}
}

// credentialOwner returns the account in a PSCredential that is made close to word.
func (s *scanner) credentialOwner(word span) string {
	const reach, class = 240, "pscredential"
	s.spend(2 * reach)
	for at := max(0, word.start-reach); at < min(len(s.text), word.end+reach); at++ {
		if hasPrefixFold(s.text[at:], class) {
			if args := s.callArguments(at + len(class)); len(args) > 0 {
				return s.at(args[0])
			}
		}
	}
	return ""
}

// call takes the password from one position in the argument list of a method or constructor.
func (s *scanner) call(word span, position int) {
	s.positional(s.callArguments(word.end), Password, position, position-1)
}

// callArguments reads a list of strings and variables, in any of PowerShell's ways to write one.
func (s *scanner) callArguments(at int) []span {
	for _, opening := range [...]string{"]::new", " -ArgumentList", " ", "@", "("} {
		if hasPrefixFold(s.text[at:], opening) {
			at += len(opening)
		}
	}
	var args []span
	for len(args) < 2 {
		arg, next, quoted := s.valueAt(skip(s.text, at, isBlank))
		if !quoted {
			if byteAt(s.text, arg.start) != '$' {
				break
			}
			arg.end = skip(s.text, arg.start+1, isWordByte)
			next = arg.end
		}
		args = append(args, arg)
		if at = skip(s.text, next, isBlank) + 1; byteAt(s.text, at-1) != ',' {
			break
		}
	}
	return args
}

// addAssigned follows a PowerShell variable to the literal that it was given.
func (s *scanner) addAssigned(kind Kind, variable, owner string) {
	const searchSpeed = 32 // against reading a byte at a time
	if variable[0] != '$' || !s.spend(len(s.text)/searchSpeed) {
		return
	}
	for at := 0; ; {
		next := strings.Index(s.text[at:], variable)
		if next < 0 {
			return
		}
		at = skip(s.text, at+next+len(variable), isBlank)
		if byteAt(s.text, at) == '=' {
			if value, _, quoted := s.valueAt(skip(s.text, at+1, isBlank)); quoted && !isVariable(s.at(value)) {
				s.add(kind, value, owner)
			}
		}
	}
}
