package sigma

import (
	"cmp"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"

	"lymer/internal/event"
)

// A comparison is what an item's modifiers ask for.
type comparison struct {
	field      event.Key
	kind       string // "" for strings, or the modifier that chose another type
	at         anchor
	all        bool
	cased      bool
	negated    bool
	flags      string   // of a regular expression
	timePart   string   // the part of a time that is compared
	transforms []string // in the order given
}

func readModifiers(item *Item) (comparison, error) {
	c := comparison{field: event.KeyOf(item.Field), at: exactly}
	if item.Field == "" {
		c.field, c.at = wholeEvent, anywhere
	}
	for _, modifier := range item.Modifiers {
		switch modifier {
		case "contains":
			c.at = anywhere
		case "startswith":
			c.at &^= atEnd
		case "endswith":
			c.at &^= atStart
		case "all":
			c.all = true
		case "cased":
			c.cased = true
		case "neq":
			c.negated = true
		case "i", "ignorecase", "m", "multiline", "s", "dotall":
			if c.kind != "re" {
				return c, fmt.Errorf("the modifier %s must follow re", modifier)
			}
			c.flags += strings.Replace(modifier[:1], "d", "s", 1)
		case "minute", "hour", "day", "week", "month", "year":
			c.timePart = modifier
		case "windash", "expand", "base64", "base64offset", "utf16le", "wide", "utf16be", "utf16":
			c.transforms = append(c.transforms, modifier)
		case "re", "cidr", "exists", "fieldref", "lt", "lte", "gt", "gte":
			if c.kind != "" {
				return c, fmt.Errorf("the modifiers %s and %s cannot be combined", c.kind, modifier)
			}
			c.kind = modifier
		default:
			return c, fmt.Errorf("unknown modifier %q", modifier)
		}
	}
	if c.timePart != "" && c.kind == "" {
		c.kind = "eq"
	}
	for _, transform := range c.transforms {
		if c.kind != "" && transform != "expand" {
			return c, fmt.Errorf("the modifiers %s and %s cannot be combined", c.kind, transform)
		}
	}
	return c, nil
}

// An itemCompiler turns items into logic, and notes the placeholders that have no value.
type itemCompiler struct {
	placeholders map[string][]string // by name in lower case
	missing      []string
}

func (ic *itemCompiler) search(search Search) (*expr, *Problem) {
	x := &expr{op: opOr, search: search.Name}
	for _, items := range search.Alternatives {
		tests := make([]*expr, len(items))
		for i := range items {
			var err error
			if tests[i], err = ic.item(&items[i]); err != nil {
				return nil, problemAt(items[i].Line, "%s: %v", cmp.Or(items[i].Field, search.Name), err)
			}
		}
		x.children = append(x.children, allOf(tests...))
	}
	return x, nil
}

func (ic *itemCompiler) item(item *Item) (*expr, error) {
	c, err := readModifiers(item)
	if err != nil {
		return nil, err
	}
	if len(item.Values) == 0 && !item.Null {
		return nil, errors.New("the list of values is empty")
	}
	tests := make([]*expr, 0, len(item.Values)+1)
	for _, value := range item.Values {
		test, err := ic.value(c, value)
		if err != nil {
			return nil, err
		}
		tests = append(tests, test)
	}
	present := &expr{op: opPresent, field: c.field}
	if item.Null {
		tests = append(tests, not(present))
	}
	test := allOf(tests...)
	if !c.all {
		test = anyOf(tests...)
	}
	if c.negated && c.kind == "fieldref" {
		// A field that is not there differs from nothing.
		for _, other := range item.Values {
			present = allOf(present, &expr{op: opPresent, field: event.KeyOf(other)})
		}
	}
	if c.negated {
		test = allOf(present, not(test))
	}
	return &expr{op: opAnd, children: []*expr{test}, item: item}, nil
}

func (ic *itemCompiler) value(c comparison, value string) (*expr, error) {
	if c.kind == "re" {
		if len(c.transforms) > 0 {
			value = expandedRegexp(value, ic.lookUp)
		}
		return regexpTest(c.field, "(?"+c.flags+")"+value)
	}
	patterns := []pattern{parsePattern(value, slices.Contains(c.transforms, "expand"))}
	for _, transform := range c.transforms {
		var next []pattern
		for _, p := range patterns {
			more, err := ic.transformed(p, transform)
			if err != nil {
				return nil, fmt.Errorf("%s: %q %w", transform, value, err)
			}
			if next = append(next, more...); len(next) > maxValues {
				return nil, fmt.Errorf("%q expands to more than %d values", value, maxValues)
			}
		}
		patterns = next
	}
	tests := make([]*expr, len(patterns))
	for i, p := range patterns {
		if c.kind == "" {
			tests[i] = p.test(c.field, c.at, c.cased)
			continue
		}
		text, ok := p.plainText()
		if !ok {
			return nil, fmt.Errorf("%s takes no wildcard, but got %q", c.kind, value)
		}
		var err error
		if tests[i], err = typedTest(c, text); err != nil {
			return nil, err
		}
	}
	return anyOf(tests...), nil
}

func (ic *itemCompiler) lookUp(name string) []string {
	values, known := ic.placeholders[strings.ToLower(name)]
	if !known && !slices.Contains(ic.missing, name) {
		ic.missing = append(ic.missing, name)
	}
	return values
}

func (ic *itemCompiler) transformed(p pattern, transform string) ([]pattern, error) {
	switch transform {
	case "expand":
		return p.substituted(placeholder, func(mark piece) []pattern {
			var options []pattern
			for _, value := range ic.lookUp(mark.text) {
				options = append(options, parsePattern(value, false))
			}
			return options
		}), nil
	case "windash":
		// Spelling the dashes out keeps the value a plain word, but many would multiply too far.
		p = p.withAnyDash()
		if len(p) > 5 {
			return []pattern{p}, nil
		}
		return p.substituted(anyDash, func(piece) []pattern { return plainPatterns(strings.Split(dashes, "")...) }), nil
	}
	text, ok := p.plainText()
	if !ok {
		return nil, errors.New("cannot be encoded, because it has a wildcard")
	}
	switch transform {
	case "base64":
		return plainPatterns(base64.StdEncoding.EncodeToString([]byte(text))), nil
	case "base64offset":
		if len(text) < 2 {
			return nil, errors.New("is too short to be found in base64")
		}
		return plainPatterns(base64Shifted(text, 0), base64Shifted(text, 1), base64Shifted(text, 2)), nil
	case "utf16be":
		return plainPatterns(inUTF16(text, binary.BigEndian)), nil
	case "utf16":
		text = "\ufeff" + text
	}
	return plainPatterns(inUTF16(text, binary.LittleEndian)), nil
}

func plainPatterns(texts ...string) []pattern {
	patterns := make([]pattern, len(texts))
	for i, text := range texts {
		patterns[i] = pattern{}.with(piece{plain, text})
	}
	return patterns
}

// base64Shifted returns the characters that text alone decides when shift other bytes precede it.
func base64Shifted(text string, shift int) string {
	encoded := base64.StdEncoding.EncodeToString(append(make([]byte, shift), text...))
	return encoded[(shift*8+5)/6 : (shift+len(text))*8/6]
}

func inUTF16(text string, order binary.AppendByteOrder) string {
	var encoded []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		encoded = order.AppendUint16(encoded, unit)
	}
	return string(encoded)
}
