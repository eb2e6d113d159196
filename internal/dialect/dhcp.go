package dialect

import (
	"cmp"
	"strings"
	"time"

	"lymer/internal/event"
	"lymer/internal/source/dhcp"
)

var (
	dhcpAddress  = event.NewName("lease.ip", event.Derived)
	dhcpName     = event.NewName("lease.hostname", event.Derived)
	dhcpHardware = event.NewName("lease.mac", event.Derived)
)

// dhcpLease is the meaning of a record that gives out an address, which it holds in one of the named fields.
func dhcpLease(derive func(*event.Event), address, name, hardware string) meaning {
	names := wireNames(dhcpAddress.Text, address, dhcpName.Text, name, dhcpHardware.Text, hardware)
	return meaning{
		categories: []string{"dhcp"}, verb: event.Leased,
		derive: inTurn(derive, names, func(e *event.Event) {
			// The name is the client's own claim, so it must not make the client any host that it likes.
			e.Host = cmp.Or(e.Get(dhcpAddress.Key), e.Host)
		}),
		keep: func(e *event.Event) bool { return e.Get(dhcpAddress.Key) != "" && e.Get(dhcpAddress.Key) != "0.0.0.0" },
		describe: func(e *event.Event, a *event.Activity) {
			a.Via, a.Peer, a.Port = 0, "", 0
			a.Address, a.Target, a.Identity = e.Get(dhcpAddress.Key), strings.TrimSuffix(e.Get(dhcpName.Key), "."), e.Get(dhcpHardware.Key)
		},
	}
}

// dhcpInSyslog reads the acknowledgements of ISC dhcpd and dnsmasq:
//
//	DHCPACK on 10.0.0.5 to 02:00:00:00:00:01 (name) via eth0
//	DHCPACK(eth0) 10.0.0.5 02:00:00:00:00:01 name
func dhcpInSyslog() product {
	lease := dhcpLease(func(e *event.Event) {
		_, rest, _ := strings.Cut(e.Get(wireMessage), "DHCPACK")
		_, rest, _ = strings.Cut(rest, " ")
		rest, isc := strings.CutPrefix(rest, "on ")
		given, rest, _ := strings.Cut(rest, " ")
		hardware, name, _ := strings.Cut(strings.TrimPrefix(rest, "to "), " ")
		if isc {
			name = between(name, "(", ")")
		}
		wireAdd(e, dhcpAddress, given)
		wireAdd(e, dhcpHardware, hardware)
		wireAdd(e, dhcpName, strings.TrimSpace(name))
	}, "", "", "")
	return product{
		name: "dhcp", syntaxes: []string{"syslog"}, meanings: map[string]meaning{"": lease},
		recognises: func(e *event.Event) bool {
			program, message := e.Get(wireProgram), e.Get(wireMessage)
			return program == "dhcpd" && strings.HasPrefix(message, "DHCPACK on ") || program == "dnsmasq-dhcp" && strings.Contains(message, "DHCPACK(")
		},
	}
}

// dhcpLeaseFile reads dhcpd.leases. A lease that has since ended still tells who had the address.
func dhcpLeaseFile() product {
	return product{name: "dhcp", syntaxes: []string{dhcp.LeasesSyntax}, meanings: map[string]meaning{"": dhcpLease(inTurn(), "lease", "hostname", "mac")}}
}

// dhcpKea reads Kea's lease file, which says when a lease ends and how long it is.
func dhcpKea() product {
	end, length := event.KeyOf("expire"), event.KeyOf("valid_lifetime")
	began := func(e *event.Event) {
		if seconds := int64(wireCount(e.Get(end))) - int64(wireCount(e.Get(length))); seconds > 0 && seconds < 1<<33 {
			e.Time = time.Unix(seconds, 0).UTC()
		}
	}
	return product{
		name: "dhcp", syntaxes: []string{"csv"}, recognises: having("valid_lifetime", "expire", "address"),
		meanings: map[string]meaning{"": dhcpLease(began, "address", "hostname", "hwaddr")},
	}
}

// dhcpWindows reads the Windows server's audit log, in which 10 is a new lease and 11 a renewal.
func dhcpWindows() product {
	lease := dhcpLease(inTurn(), "IPAddress", "HostName", "MACAddress")
	return product{name: "dhcp", syntaxes: []string{dhcp.AuditSyntax}, sort: sortBy("ID"), meanings: map[string]meaning{"10": lease, "11": lease}}
}
