package correlate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"lymer/internal/event"
)

const maxNodes = 40

// A sketch draws the graph of a story. Processes of one name on one host are one node.
type sketch struct {
	*narrator
	event.Graph
	verdict verdict
	// The edges being drawn belong to this deed, and to the step with this number.
	deed   *deed
	number int
}

func (n *narrator) graph(v verdict) event.Graph {
	s := &sketch{narrator: n, verdict: v, Graph: event.Graph{Nodes: []event.Entity{}, Edges: []event.Edge{}}}
	ranked := slices.Clone(n.episodes)
	slices.SortStableFunc(ranked, func(a, b *episode) int { return cmp.Compare(b.importance, a.importance) })
	for _, e := range ranked {
		// An episode is drawn whole or not at all, so that no node hangs loose.
		before := s.Graph
		s.deed, s.number = e.lead, slices.Index(n.episodes, e)+1
		if s.draw(e.lead); len(s.Nodes) > maxNodes {
			s.Graph = before
		}
	}
	slices.SortStableFunc(s.Edges, func(a, b event.Edge) int { return a.Time.Compare(b.Time) })
	return s.Graph
}

func (s *sketch) draw(d *deed) {
	if d.Verb == event.Refused || d.Verb == event.Authenticated || d.actor == nil && d.Verb == event.LoggedOn && d.remote() {
		s.edge(s.placeNode(d), "tried to log on to", s.hostNode(d.host))
		return
	}
	from := s.doerNode(d)
	switch d.Verb {
	case event.Connected, event.Assumed:
		s.edge(from, "connected to", s.placeNode(d))
	case event.Resolved:
		s.edge(from, "looked up", s.node("domain", d.Target, nil, s.controls(d)))
	case event.Opened:
		s.edge(from, "opened", s.node(process, event.BaseName(d.Other.Image), d.host, false))
	case event.Injected:
		s.edge(from, injected, s.node(process, event.BaseName(d.Other.Image), d.host, false))
	case event.Wrote:
		s.edge(from, wrote, s.node("file", event.BaseName(d.Target), d.host, true))
	case event.Detected:
		s.edge(from, "held", s.node("file", event.BaseName(d.Target), d.host, true))
	case event.CreatedAccount:
		s.edge(from, "created", s.node("account", s.spell(d.Target), nil, true))
	case event.Granted, event.ChangedAccount:
		s.edge(from, "changed", s.node("account", s.spell(d.Target), nil, false))
	}
}

func (s *sketch) doerNode(d *deed) string {
	if d.actor == nil {
		return s.userNode(d)
	}
	const depth = 6
	return s.actorNode(d.actor, d, depth)
}

// actorNode draws an actor with what led to it, back to a host or an address.
func (s *sketch) actorNode(a *actor, d *deed, depth int) string {
	if a.kind == session {
		id := s.node(session, a.birth.user, a.host, a.owner != nil)
		from := s.placeNode(a.birth)
		if len(a.causes) > 0 && a.causes[0].owner != nil && depth > 0 {
			from = s.actorNode(a.causes[0].actor, d, depth-1)
		}
		s.edge(from, "logged on as", id)
		s.edge(id, "reached", s.hostNode(a.host))
		return id
	}
	id := s.node(a.kind, event.BaseName(a.name), a.host, a.owner != nil)
	switch {
	case len(a.causes) > 0 && depth > 0:
		for _, c := range a.causes {
			s.edge(s.actorNode(c.actor, d, depth-1), c.how, id)
		}
	case slices.ContainsFunc(s.Edges, func(e event.Edge) bool { return e.To == id }):
	case a.kind == process && a.birth != nil:
		s.edge(s.userNode(a.birth), "ran", id)
	case a.birth != nil:
		s.edge(s.userNode(a.birth), installed, id)
	default:
		s.edge(s.hostNode(a.host), "ran", id)
	}
	return id
}

// userNode draws a deed's account on its host, or the host alone when the account is the system's.
func (s *sketch) userNode(d *deed) string {
	host := s.hostNode(d.host)
	if !d.account.known() {
		return host
	}
	lost := slices.ContainsFunc(s.verdict.accounts, func(have string) bool { return sameAccount(d.user, have) })
	id := s.node("account", d.user, d.host, lost)
	s.edge(host, "was used by", id)
	return id
}

func (s *sketch) placeNode(d *deed) string {
	if d.peer != nil {
		return s.hostNode(d.peer)
	}
	return s.node("address", cmp.Or(d.Peer, d.PeerName), nil, slices.Contains(s.verdict.addresses, d.Peer))
}

func (s *sketch) hostNode(h *host) string {
	return s.node("host", h.name, nil, slices.Contains(s.verdict.lost, h))
}

func (s *sketch) node(kind, label string, on *host, hostile bool) string {
	node := event.Entity{Kind: kind, Label: s.name(cmp.Or(label, "unknown")), Hostile: hostile}
	if on != nil {
		node.Host = on.name
	}
	at := slices.IndexFunc(s.Nodes, func(have event.Entity) bool {
		return have.Kind == kind && have.Host == node.Host && strings.EqualFold(have.Label, node.Label)
	})
	if at < 0 {
		node.ID = fmt.Sprint("n", len(s.Nodes)+1)
		at, s.Nodes = len(s.Nodes), append(s.Nodes, node)
	}
	s.Nodes[at].Hostile = s.Nodes[at].Hostile || hostile
	return s.Nodes[at].ID
}

// edge draws one edge between two nodes, and gives it to the earliest step that needs it.
func (s *sketch) edge(from, label, to string) {
	edge := event.Edge{From: from, To: to, Label: label, Time: s.deed.Time, Step: s.number}
	at := slices.IndexFunc(s.Edges, func(have event.Edge) bool { return have.From == from && have.To == to })
	switch {
	case from == to:
	case at < 0:
		s.Edges = append(s.Edges, edge)
	case s.number < s.Edges[at].Step:
		s.Edges[at].Time, s.Edges[at].Step = edge.Time, edge.Step
	}
}
