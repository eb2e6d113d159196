package intel

import (
	"net/netip"
	"regexp"
	"strings"
	"sync"
)

// maxIndicatorSize also bounds the work done at each token of an event.
const maxIndicatorSize = 2048

// An indicator is matched either as networks or as a phrase of whole tokens.
type indicator struct {
	text     string
	networks []netip.Prefix
	phrase   string
}

var refanger = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer("[.]", ".", "(.)", ".", "{.}", ".", "[dot]", ".", "(dot)", ".", "[DOT]", ".",
		"[:]", ":", "[://]", "://", "[/]", "/", "hxxp", "http", "hXXp", "http", "HXXP", "http")
})

var (
	domainShape = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^([\pL\pN_-]+\.)+\pL[\pL\pN-]+$`) })
	// The groups are the host, its port, and what follows them.
	urlShape = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:\pL[\w+.-]*://(?:[^/@\s]*@)?)?(\[[^\]]+\]|[^/:?\s]+)(:\d+)?([/?]\S*)?$`)
	})
	// A drive, a variable or a first folder, then a name.
	pathShape = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(\pL:[\\/]+|[\w%$.~-]*\\+(\?+\\)?|~?/)[^\s\\/*?][^*?]*$`)
	})
)

// parseIndicator tells the type from the text, unless isPath settles it.
func parseIndicator(text string, isPath bool) (in indicator, ok bool) {
	// The apostrophe is what keeps a spreadsheet from reading a cell as a formula.
	in.text = refanger().Replace(strings.TrimPrefix(strings.Trim(text, " \t\""), "'"))
	switch {
	case in.text == "" || len(in.text) > maxIndicatorSize:
		return in, false
	case isPath, isHash(strings.ToLower(in.text)), pathShape().MatchString(in.text):
		in.phrase = in.text
		return in, true
	}
	if in.networks = parseNetworks(in.text); in.networks != nil {
		return in, true
	}
	parts := urlShape().FindStringSubmatch(in.text)
	if parts == nil {
		return in, false
	}
	host, port, rest := strings.Trim(parts[1], "*."), parts[2], strings.TrimSuffix(parts[3], "/")
	networks := parseNetworks(strings.Trim(host, "[]"))
	switch {
	case networks == nil && (len(host) > maxDomainSize || !domainShape().MatchString(host)):
		return in, false
	case networks != nil && rest != "" && strings.HasPrefix(in.text, host) && strings.Trim(rest, "/0123456789.") == "":
		return in, false // a mistyped range, not a URL
	case rest != "":
		in.phrase = host + port + rest
	case networks != nil:
		in.networks = networks
	default:
		in.phrase = host
	}
	return in, true
}

// parseNetworks reads an address, a prefix, or two addresses joined by a hyphen. It returns nil for anything else.
func parseNetworks(text string) []netip.Prefix {
	if network, err := netip.ParsePrefix(text); err == nil {
		return []netip.Prefix{network.Masked()}
	}
	from, to, isRange := strings.Cut(text, "-")
	if !isRange {
		to = from
	}
	first, firstErr := netip.ParseAddr(strings.TrimSpace(from))
	last, lastErr := netip.ParseAddr(strings.TrimSpace(to))
	first, last = first.Unmap().WithZone(""), last.Unmap().WithZone("")
	if firstErr != nil || lastErr != nil || first.Is4() != last.Is4() || last.Less(first) {
		return nil
	}
	if first == last {
		return []netip.Prefix{netip.PrefixFrom(first, first.BitLen())}
	}
	return appendCover(nil, netip.PrefixFrom(first, 0).Masked(), first, last)
}

// appendCover appends the fewest prefixes inside within that cover first to last.
func appendCover(dst []netip.Prefix, within netip.Prefix, first, last netip.Addr) []netip.Prefix {
	low, raw := within.Addr(), within.Addr().AsSlice()
	for bit := within.Bits(); bit < low.BitLen(); bit++ {
		raw[bit/8] |= 0x80 >> (bit % 8)
	}
	high, _ := netip.AddrFromSlice(raw)
	switch {
	case high.Less(first) || last.Less(low):
		return dst
	case !low.Less(first) && !last.Less(high):
		return append(dst, within)
	}
	dst = appendCover(dst, netip.PrefixFrom(low, within.Bits()+1), first, last)
	return appendCover(dst, netip.PrefixFrom(high, within.Bits()+1).Masked(), first, last)
}
