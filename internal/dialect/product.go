package dialect

import (
	"cmp"
	"slices"
	"sync"

	"lymer/internal/event"
)

// A product is a source other than the Windows event log. Each Reader has
// products of its own, so their functions may keep scratch memory.
type product struct {
	// name is the channel of its events.
	name string
	// syntaxes are the event.Event.Syntax values in which it can arrive.
	syntaxes []string
	// recognises tells its events from others of the same syntax; nil takes them all.
	recognises func(*event.Event) bool
	// unwrap, if set, may turn the event into the one that it carries, such as the syslog line in a
	// table's row, and then reports true. The event is then recognised afresh, by its new Syntax.
	unwrap func(*event.Event) bool

	// The first of each that has a value gives the event's time, host and own id, unless the reader has.
	times, hosts, ids []event.Key

	// sigma and services are its Sigma logsource.
	sigma    string
	services []string
	// sort picks one of meanings. With none, or one that is not there, the meaning of "" is used.
	sort     func(*event.Event) string
	meanings map[string]meaning
	// common fills in what all of its events tell; it may be nil.
	common describer
}

// allProducts lists them in the order in which they are tried.
func allProducts() []product {
	return slices.Concat(exportProducts(), networkProducts(), linuxProducts(), cloudProducts())
}

func keys(names ...string) []event.Key {
	list := make([]event.Key, len(names))
	for i, name := range names {
		list[i] = event.KeyOf(name)
	}
	return list
}

// having returns a test for events with all of these fields.
func having(names ...string) func(*event.Event) bool {
	wanted := keys(names...)
	return func(e *event.Event) bool {
		return !slices.ContainsFunc(wanted, func(key event.Key) bool { return e.Field(key) == nil })
	}
}

// sortBy returns a sort that goes by one field.
func sortBy(name string) func(*event.Event) string {
	key := event.KeyOf(name)
	return func(e *event.Event) string { return e.Get(key) }
}

// aliases returns a derive that adds a second name to fields, given as alternating new and old names.
func aliases(pairs ...string) func(*event.Event) {
	var names []*event.Name
	var from []event.Key
	for pair := range slices.Chunk(pairs, 2) {
		names, from = append(names, event.NewName(pair[0], event.Derived)), append(from, event.KeyOf(pair[1]))
	}
	return func(e *event.Event) {
		for i, name := range names {
			e.Alias(name, from[i])
		}
	}
}

type productRoutes struct {
	product
	routes map[string]*route
}

func newProductRoutes(p product) *productRoutes {
	routed := &productRoutes{p, map[string]*route{}}
	if p.common == nil {
		p.common = func(*event.Event, *event.Activity) {}
	}
	add := func(sort string, m meaning) {
		services := slices.Concat(p.services, m.services)
		routed.routes[sort] = &route{event.Kind{Product: p.sigma, Services: services, Categories: m.categories}, m, p.common}
	}
	add("", meaning{})
	for sort, m := range p.meanings {
		add(sort, m)
	}
	return routed
}

// maxWrappers bounds how often one event is unwrapped.
const maxWrappers = 4

// recognise finds an event's product, and fills in what the product tells about it.
func (r *Reader) recognise(e *event.Event) *route {
	if r.products == nil { // most hunts of Windows logs never need them
		r.products = map[string][]*productRoutes{}
		for _, p := range append(mappedProducts(r.mappings), allProducts()...) {
			routed := newProductRoutes(p)
			for _, syntax := range p.syntaxes {
				r.products[syntax] = append(r.products[syntax], routed)
			}
		}
		r.generic = newProductRoutes(generic())
		r.generic.routes[""].kind.Generic = true
	}
	for wrappers := 0; e.Syntax != ""; wrappers++ {
		p := r.generic
		for _, candidate := range r.products[e.Syntax] {
			if candidate.recognises == nil || candidate.recognises(e) {
				p = candidate
				break
			}
		}
		p.locate(e)
		if p.unwrap != nil && wrappers < maxWrappers && p.unwrap(e) {
			continue
		}
		e.Channel, e.ID = p.name, cmp.Or(e.ID, first(e, p.ids...))
		if p.sort == nil {
			return p.routes[""]
		}
		return cmp.Or(p.routes[p.sort(e)], p.routes[""])
	}
	return nil
}

func (p *product) locate(e *event.Event) {
	for _, key := range p.times {
		if text := e.Get(key); text != "" && e.Time.IsZero() {
			if t, ok := e.Calendar.Parse(text); ok {
				e.Time = t
			}
		}
	}
	e.Host = cmp.Or(e.Host, first(e, p.hosts...))
}

func productsKnow(mappings []Mapping, productName, category, service string) bool {
	within := func(kind *event.Kind) bool { return kind.Within(productName, category, service) }
	return slices.ContainsFunc(builtinKinds(), within) || slices.ContainsFunc(kindsOf(mappedProducts(mappings)), within)
}

var builtinKinds = sync.OnceValue(func() []*event.Kind { return kindsOf(allProducts()) })

func kindsOf(products []product) (kinds []*event.Kind) {
	for _, p := range products {
		for _, route := range newProductRoutes(p).routes {
			kinds = append(kinds, &route.kind)
		}
	}
	return kinds
}
