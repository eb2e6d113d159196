package dialect

import (
	"strings"

	"lymer/internal/event"
)

// resolver reads the queries that dnsmasq and BIND log:
//
//	query[A] example.com from 10.0.0.5
//	client @0x7f 10.0.0.5#53211 (example.com): query: example.com IN A + (10.0.0.1)
func resolver() product {
	kind := event.NewName("record_type", event.Derived)
	lookup := wireLookup(func(e *event.Event) {
		message := e.Get(wireMessage)
		if e.Get(wireProgram) != "dnsmasq" {
			client, _, _ := strings.Cut(message, "#")
			wireAdd(e, wireSource, client[strings.LastIndexByte(client, ' ')+1:])
			wireAdd(e, wireQuery, between(message, " query: ", " "))
			wireAdd(e, kind, between(message, " IN ", " "))
		} else {
			wireAdd(e, wireSource, message[strings.LastIndexByte(message, ' ')+1:])
			wireAdd(e, wireQuery, between(message, "] ", " from "))
			wireAdd(e, kind, between(message, "query[", "]"))
		}
		if address(e, wireSource.Key) != "" { // else the resolver's own machine asked
			wirePlace(e)
		}
	})
	lookup.keep = func(e *event.Event) bool { return strings.Contains(e.Get(wireQuery.Key), ".") }
	return product{
		name: "resolver", syntaxes: []string{"syslog", "text"}, meanings: map[string]meaning{"": lookup},
		recognises: func(e *event.Event) bool {
			program, message := e.Get(wireProgram), e.Get(wireMessage)
			bind := program == "named" || e.Syntax == "text" && (strings.HasPrefix(message, "client ") || strings.HasPrefix(message, "queries: "))
			return program == "dnsmasq" && strings.Contains(message, "query[") || bind && strings.Contains(message, " query: ")
		},
		common: func(e *event.Event, a *event.Activity) {
			if address(e, wireSource.Key) != "" {
				wireEnds(e, a)
			}
		},
	}
}
