package sigma

import (
	"fmt"
	"net/netip"
	"strconv"
	"strings"
	"time"

	"lymer/internal/event"
)

// relations compare a measured number with a rule's.
var relations = map[string]func(measured, limit float64) bool{
	"lt":  func(a, b float64) bool { return a < b },
	"lte": func(a, b float64) bool { return a <= b },
	"gt":  func(a, b float64) bool { return a > b },
	"gte": func(a, b float64) bool { return a >= b },
	"eq":  func(a, b float64) bool { return a == b },
	"neq": func(a, b float64) bool { return a != b },
}

var timeParts = map[string]func(time.Time) int{
	"minute": time.Time.Minute,
	"hour":   time.Time.Hour,
	"day":    time.Time.Day,
	"week":   func(t time.Time) int { _, week := t.ISOWeek(); return week },
	"month":  func(t time.Time) int { return int(t.Month()) },
	"year":   time.Time.Year,
}

// typedTest builds the test for a value that is neither a string nor a regular expression.
func typedTest(c comparison, value string) (*expr, error) {
	switch c.kind {
	case "exists":
		wanted, err := strconv.ParseBool(value)
		if err != nil {
			return nil, fmt.Errorf("exists needs true or false, not %q", value)
		}
		present := &expr{op: opPresent, field: c.field}
		if !wanted {
			return not(present), nil
		}
		return present, nil
	case "cidr":
		return rangeTest(c.field, value)
	case "fieldref":
		return referenceTest(c, event.KeyOf(value)), nil
	}
	limit, ok := parseNumber(value)
	if !ok {
		return nil, fmt.Errorf("%q is not a number", value)
	}
	related, part := relations[c.kind], timeParts[c.timePart]
	return passes(c.field, func(text string, _ *subject) bool {
		if part != nil {
			t, _, ok := event.ParseTime(text, time.UTC)
			return ok && related(float64(part(t)), limit)
		}
		number, ok := parseNumber(text)
		return ok && related(number, limit)
	}), nil
}

func parseNumber(text string) (float64, bool) {
	if len(text) > 2 && text[0] == '0' && text[1]|0x20 == 'x' {
		number, err := strconv.ParseUint(text[2:], 16, 64)
		return float64(number), err == nil
	}
	number, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	return number, err == nil
}

func rangeTest(field event.Key, value string) (*expr, error) {
	network, err := netip.ParsePrefix(value)
	if single, singleErr := netip.ParseAddr(value); singleErr == nil {
		network, err = single.Prefix(single.BitLen())
	}
	if err != nil {
		return nil, fmt.Errorf("%q is not an address range such as 10.0.0.0/8", value)
	}
	return passes(field, func(text string, s *subject) bool {
		address := s.address(text)
		return network.Contains(address) || network.Contains(address.Unmap())
	}), nil
}

func referenceTest(c comparison, other event.Key) *expr {
	return passes(c.field, func(text string, s *subject) bool {
		wanted, present := s.text(other)
		if !c.cased {
			text, wanted = s.fold(text), s.fold(wanted)
		}
		return present && word{wanted, c.at}.in(text)
	})
}
