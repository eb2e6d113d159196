package otlp

import "bytes"

// A cursor steps through JSON in place. After a problem it stays put and finds nothing more.
type cursor struct {
	data    []byte
	at      int
	problem string
}

const cutShort = "the request is cut short"

func (c *cursor) fail(problem string) {
	if c.problem == "" {
		c.problem = problem
	}
}

// peek skips spaces, and returns the byte after them, or 0.
func (c *cursor) peek() byte {
	for ; c.problem == "" && c.at < len(c.data); c.at++ {
		if b := c.data[c.at]; b > ' ' {
			return b
		}
	}
	return 0
}

func (c *cursor) expect(b byte) bool {
	switch c.peek() {
	case b:
		c.at++
		return true
	case 0:
		c.fail(cutShort)
	default:
		c.fail("not valid OTLP/JSON: expected " + string(b))
	}
	return false
}

// enter opens an object or a list, and reports false for a null in its place.
func (c *cursor) enter(bracket byte) bool {
	if c.peek() == 'n' {
		c.scalar()
		return false
	}
	return c.expect(bracket)
}

// more moves to the next member, or past the closing bracket.
func (c *cursor) more(closing byte) bool {
	switch c.peek() {
	case closing:
		c.at++
		return false
	case ',':
		c.at++
	case 0:
		c.fail(cutShort)
	}
	return c.problem == ""
}

func (c *cursor) key() []byte {
	key := c.text()
	c.expect(':')
	return key
}

// text returns the inside of a string, escapes and all.
func (c *cursor) text() []byte {
	if !c.expect('"') {
		return nil
	}
	for end := c.at; ; end++ {
		distance := bytes.IndexByte(c.data[end:], '"')
		if distance < 0 {
			c.fail(cutShort)
			return nil
		}
		end += distance
		escapes := end
		for c.data[escapes-1] == '\\' {
			escapes--
		}
		if (end-escapes)%2 == 0 {
			inside := c.data[c.at:end]
			c.at = end + 1
			return inside
		}
	}
}

// scalar returns a string, number or boolean, and nothing for null.
func (c *cursor) scalar() []byte {
	if c.peek() == '"' {
		return c.text()
	}
	start := c.at
	for ; c.problem == "" && c.at < len(c.data); c.at++ {
		if b := c.data[c.at]; b-'0' > 9 && (b|0x20)-'a' > 25 && b != '-' && b != '+' && b != '.' {
			break
		}
	}
	if c.at == start {
		c.expect('"')
	}
	if word := c.data[start:c.at]; string(word) != "null" {
		return word
	}
	return nil
}

// skip passes over a value, of which it checks only that its brackets close, and returns it.
func (c *cursor) skip() []byte {
	first, start := c.peek(), c.at
	if first != '{' && first != '[' {
		c.scalar()
		return c.data[start:c.at]
	}
	data, depth := c.data, 0
	for at := start; at < len(data); at++ {
		switch data[at] {
		case '"':
			for at++; at < len(data) && data[at] != '"'; at++ {
				if data[at] == '\\' {
					at++
				}
			}
		case '{', '[':
			depth++
		case '}', ']':
			if depth--; depth == 0 {
				c.at = at + 1
				return data[start:c.at]
			}
		}
	}
	c.fail(cutShort)
	return nil
}
