// Package intel finds known indicators in events: addresses, ranges, domains,
// URLs, hashes and paths.
package intel

import (
	"net/netip"
	"slices"

	"lymer/internal/event"
)

// A Set holds indicators. Once loaded it never changes, and is safe for concurrent use.
type Set struct {
	rule  event.Rule
	count int

	// Everything but addresses is a sequence of tokens in this trie, whose root is node 0.
	edges map[edge]int
	ends  []string // by node: the indicator that ends there, or ""
	// starts rules out most tokens before they are hashed: for each first byte
	// of the root's edges, it has the sizeBit of each.
	starts [256]uint64

	networks map[netip.Prefix]string
	// The prefix lengths in networks, rising.
	lengths4, lengths6 []int
}

type edge struct {
	from  int
	token string
}

func newSet() *Set {
	return &Set{
		rule: event.Rule{
			Detector:    "ioc",
			ID:          "ioc",
			Title:       "Known indicator seen",
			Author:      "Lymer",
			Description: "The event names an address, domain, URL, hash or path from a list given with --ioc.",
			Level:       event.High,
			Tactics:     []string{},
			Techniques:  []string{},
		},
		edges:    map[edge]int{},
		ends:     []string{""},
		networks: map[netip.Prefix]string{},
	}
}

// Len returns the number of distinct indicators.
func (s *Set) Len() int { return s.count }

// Rule describes the alerts that matches raise.
func (s *Set) Rule() *event.Rule { return &s.rule }

func (s *Set) add(in indicator) {
	isNew := false
	// Of two spellings the lesser is kept, so that the order of the lists does not matter.
	keep := func(held string) string {
		if held == "" {
			isNew = true
			return in.text
		}
		return min(held, in.text)
	}
	for _, network := range in.networks {
		s.networks[network] = keep(s.networks[network])
		lengths := s.lengths(network.Addr())
		if at, found := slices.BinarySearch(*lengths, network.Bits()); !found {
			*lengths = slices.Insert(*lengths, at, network.Bits())
		}
	}
	if in.phrase != "" {
		node := s.addPhrase(string(appendLower(nil, in.phrase)))
		s.ends[node] = keep(s.ends[node])
	}
	if isNew {
		s.count++
	}
}

func (s *Set) addPhrase(phrase string) (node int) {
	first, _ := cutToken(phrase)
	s.starts[first[0]] |= sizeBit(first)
	for phrase != "" {
		step := edge{from: node}
		step.token, phrase = cutToken(phrase)
		if node = s.edges[step]; node == 0 {
			node = len(s.ends)
			s.edges[step], s.ends = node, append(s.ends, "")
		}
	}
	return node
}

func sizeBit(token string) uint64 { return 1 << (len(token) % 64) }

func (s *Set) lengths(address netip.Addr) *[]int {
	if address.Is4() {
		return &s.lengths4
	}
	return &s.lengths6
}
