package intel

import (
	"errors"
	"fmt"
	"strings"
)

const maxPatternDepth = 32

// A pattern is a STIX pattern being read. Only one that any single value
// satisfies can be used, since an event is searched for each value alone:
//
//	either     = term {"OR" term}
//	term       = "[" either "]" | "(" either ")" | comparison
//	comparison = path ("=" | "ISSUBSET") string | path "IN" "(" string {"," string} ")"
type pattern struct {
	rest   string
	values []value
}

// parsePattern returns the values of which any one satisfies text, or says why there are no such values.
func parsePattern(text string) ([]value, error) {
	p := pattern{rest: text}
	if err := p.either("", 0); err != nil {
		return nil, fmt.Errorf("the pattern cannot be used: %w", err)
	}
	return p.values, nil
}

// either reads up to and including closing, where "" is the end of the pattern.
func (p *pattern) either(closing string, depth int) error {
	if depth > maxPatternDepth {
		return fmt.Errorf("it is nested more than %d deep", maxPatternDepth)
	}
	for {
		var err error
		switch token := p.next(); token {
		case "[":
			err = p.either("]", depth+1)
		case "(":
			err = p.either(")", depth+1)
		default:
			err = p.comparison(token)
		}
		if err != nil {
			return err
		}
		if token := p.next(); token == closing {
			return nil
		} else if token != "OR" {
			return unexpected(token)
		}
	}
}

func (p *pattern) comparison(path string) error {
	if !strings.Contains(path, ":") {
		return unexpected(path)
	}
	path = strings.ReplaceAll(path, "'", "")
	switch operator := p.next(); operator {
	case "=", "==", "ISSUBSET":
		return p.literal(path)
	case "IN":
		for separator := "("; ; separator = "," {
			if token := p.next(); token == ")" && separator == "," {
				return nil
			} else if token != separator {
				return unexpected(token)
			}
			if err := p.literal(path); err != nil {
				return err
			}
		}
	default:
		return unexpected(operator)
	}
}

func (p *pattern) literal(path string) error {
	token := p.next()
	text, isString := unquote(token)
	v, searchable := stixValue(path, text)
	switch {
	case !searchable:
		return fmt.Errorf("it tests %.80q, which Lymer does not search for", path)
	case !isString:
		return unexpected(token)
	}
	p.values = append(p.values, v)
	return nil
}

func unexpected(token string) error {
	if token == "" {
		return errors.New("it ends too soon")
	}
	return fmt.Errorf("it has %.40q, and only strings compared by =, IN or ISSUBSET and joined by OR are understood", token)
}

// next cuts a bracket, a comma, an operator, a string, a keyword or an object path. It returns "" at the end.
func (p *pattern) next() (token string) {
	const brackets, signs, spaces = "[](),", "=!<>", " \t\r\n"
	text := strings.TrimLeft(p.rest, spaces)
	end := len(text) - len(strings.TrimLeft(text, signs))
	switch {
	case text == "" || end > 0:
	case strings.IndexByte(brackets, text[0]) >= 0:
		end = 1
	case text[0] == '\'':
		end = quotedSize(text)
	default:
		for end < len(text) {
			if strings.HasPrefix(text[end:], "[*]") {
				end += len("[*]")
			} else if strings.HasPrefix(text[end:], ".'") {
				end += 1 + quotedSize(text[end+1:])
			} else if strings.IndexByte(brackets+signs+spaces+"'", text[end]) < 0 {
				end++
			} else {
				break
			}
		}
	}
	token, p.rest = text[:end], text[end:]
	return token
}

// quotedSize measures the string that text starts with. One that is never closed takes all of text.
func quotedSize(text string) int {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '\'':
			return i + 1
		}
	}
	return len(text)
}

// unquote keeps a backslash that escapes nothing: feeds do write paths that way.
func unquote(token string) (text string, ok bool) {
	if len(token) < 2 || token[0] != '\'' || token[len(token)-1] != '\'' {
		return "", false
	}
	if text = token[1 : len(token)-1]; strings.Contains(text, `\`) {
		text = strings.NewReplacer(`\\`, `\`, `\'`, `'`).Replace(text)
	}
	return text, true
}
