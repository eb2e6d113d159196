package virustotal

import (
	"encoding/hex"
	"errors"
	"net/netip"
	"net/url"
	"strings"

	"golang.org/x/net/publicsuffix"

	"lymer/internal/event"
)

// A subject is what may be asked about. Only subjectOf makes one from a log's text,
// so this file alone decides what leaves the machine.
type subject struct {
	collection string // of the API
	id         string
}

const (
	addresses = "ip_addresses"
	domains   = "domains"
	files     = "files"
)

func (s subject) path() string { return s.collection + "/" + s.id }

var (
	errInternal      = errors.New("it may be internal")
	errMalformed     = errors.New("it is not a well-formed address, name or hash")
	errUnknownEstate = errors.New("the logs' own domains could not all be listed, so no name is sent")
)

// reservedRanges are those of IANA's special-purpose registries, multicast, and
// the IPv6 ranges that wrap an IPv4 address. All of IPv6 outside 2000::/3 is reserved too.
const reservedRanges = `0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12
	192.0.0.0/24 192.0.2.0/24 192.31.196.0/24 192.52.193.0/24 192.88.99.0/24 192.168.0.0/16 192.175.48.0/24
	198.18.0.0/15 198.51.100.0/24 203.0.113.0/24 224.0.0.0/3
	::/3 4000::/2 8000::/1 2001::/23 2001:db8::/32 2002::/16 2620:4f:8000::/48 3fff::/20`

// subjectOf returns the part of an indicator that may be sent, or says why none may.
func subjectOf(in event.Indicator, own *Estate) (subject, error) {
	value := strings.ToLower(in.Value)
	switch in.Type {
	case "md5", "sha1", "sha256":
		if sum, err := hex.DecodeString(value); err == nil && (len(sum) == 16 || len(sum) == 20 || len(sum) == 32) {
			return subject{files, value}, nil
		}
	case "address", "domain":
		return hostSubject(value, own)
	case "url":
		// All but the host may name the victim or hold its secrets.
		if parsed, err := url.Parse(value); err == nil {
			return hostSubject(parsed.Hostname(), own)
		}
	}
	return subject{}, errMalformed
}

func hostSubject(host string, own *Estate) (subject, error) {
	if address, err := netip.ParseAddr(host); err == nil {
		return addressSubject(address.Unmap().WithZone(""), own)
	}
	host = strings.TrimSuffix(host, ".")
	if len(host) > maxNameSize || strings.TrimFunc(host, inName) != "" {
		return subject{}, errMalformed
	}
	// Only the registered domain is sent: the labels before it are where a tunnel puts what it steals.
	registered, err := publicsuffix.EffectiveTLDPlusOne(host)
	suffix, isICANN := publicsuffix.PublicSuffix(host)
	isListed := isICANN || strings.Contains(suffix, ".")
	switch {
	case err != nil, !isListed, strings.HasSuffix(host, ".arpa"), own.owns(registered):
		return subject{}, errInternal
	case own.Incomplete:
		return subject{}, errUnknownEstate
	}
	return subject{domains, registered}, nil
}

func addressSubject(address netip.Addr, own *Estate) (subject, error) {
	for reserved := range strings.FieldsSeq(reservedRanges) {
		if netip.MustParsePrefix(reserved).Contains(address) {
			return subject{}, errInternal
		}
	}
	if own.names[address.String()] {
		return subject{}, errInternal
	}
	return subject{addresses, address.String()}, nil
}
