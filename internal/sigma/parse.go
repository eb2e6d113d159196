package sigma

import (
	"bytes"
	"errors"
	"io"
	"iter"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"
)

// Limits on one rule, which YAML's aliases could otherwise make huge from a small file.
const (
	maxValues = 1_000_000
	// maxRepetition is how many times the size of its file a file's values may come to.
	maxRepetition = 16
)

// Parse reads each YAML document of a rule file. A bad document costs only
// itself, unless the YAML is so broken that the next one cannot be found.
func Parse(path string, text []byte) (definitions []*Definition, problems []*Problem) {
	p := parser{room: maxRepetition * len(text)}
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return definitions, problems
		} else if err != nil {
			return definitions, append(problems, yamlProblem(path, err))
		}
		root := document.Content[0]
		if isNull(root) {
			continue
		}
		p.problem, p.values = nil, 0
		definition := p.definition(root)
		if p.problem != nil {
			p.problem.Path = path
			problems = append(problems, p.problem)
			continue
		}
		definition.Path = path
		definitions = append(definitions, definition)
	}
}

func yamlProblem(path string, err error) *Problem {
	if at, ok := errors.AsType[*yaml.LoadError](err); ok {
		return &Problem{path, at.Mark.Line, "not valid YAML: " + at.Message}
	}
	return &Problem{path, 0, "not valid YAML: " + err.Error()}
}

// A parser keeps its first problem, so that its methods need not return errors.
type parser struct {
	problem *Problem
	values  int
	room    int // in bytes
}

func (p *parser) fail(at *yaml.Node, format string, args ...any) {
	if p.problem == nil {
		p.problem = problemAt(at.Line, format, args...)
	}
}

func (p *parser) definition(root *yaml.Node) *Definition {
	d := &Definition{Line: root.Line}
	texts := map[string]*string{
		"title": &d.Title, "id": &d.ID, "name": &d.Name, "description": &d.Description, "level": &d.Level, "taxonomy": &d.Taxonomy,
	}
	sections, generate := 0, false
	for key, value := range p.pairs(root, "a rule") {
		switch key.Value {
		case "author":
			d.Author = strings.Join(p.texts(value), ", ")
		case "tags":
			d.Tags = p.texts(value)
		case "logsource":
			d.Logsource = p.logsource(value)
		case "detection", "filter":
			sections++
			p.detection(d, key.Value, value)
		case "correlation":
			sections++
			d.Correlation = p.correlation(value)
		case "generate":
			generate = p.flag(value)
		case "action":
			p.fail(key, "rule collections (action: %s) left Sigma in version 2: write each rule whole", value.Value)
		default:
			if text := texts[key.Value]; text != nil {
				*text = strings.TrimSpace(p.text(value))
			}
		}
	}
	if sections != 1 {
		p.fail(root, "a rule needs exactly one of detection, correlation and filter")
	}
	if d.Correlation != nil && generate {
		d.Correlation.Generate = true
	}
	return d
}

func (p *parser) logsource(node *yaml.Node) (l Logsource) {
	parts := map[string]*string{"product": &l.Product, "category": &l.Category, "service": &l.Service}
	for key, value := range p.pairs(node, "logsource") {
		if part := parts[key.Value]; part != nil {
			*part = strings.ToLower(p.text(value))
		}
	}
	return l
}

func (p *parser) detection(d *Definition, section string, node *yaml.Node) {
	for key, value := range p.pairs(node, section) {
		switch {
		case key.Value == "condition":
			d.Conditions, d.ConditionLine = p.texts(value), key.Line
		case key.Value == "rules" && section == "filter":
			d.Filters = p.texts(value)
		case key.Value == "timeframe":
			p.fail(key, "timeframe left Sigma in version 2: write a correlation rule")
		default:
			d.Searches = append(d.Searches, p.search(key.Value, value))
		}
	}
	if len(d.Conditions) == 0 {
		p.fail(node, "%s has no condition", section)
	}
	if section == "filter" && len(d.Filters) == 0 {
		p.fail(node, "filter names no rules")
	}
}

func (p *parser) search(name string, node *yaml.Node) Search {
	s := Search{Name: name}
	keywords := Item{Line: node.Line}
	for member := range members(node) {
		if member.Kind != yaml.MappingNode {
			p.addValue(&keywords, member)
			continue
		}
		var items []Item
		for key, value := range p.pairs(member, name) {
			item := NewItem(key.Value)
			item.Line = key.Line
			for member := range members(value) {
				p.addValue(&item, member)
			}
			items = append(items, item)
		}
		if len(items) == 0 {
			p.fail(member, "%s has an empty map, which would match every event", name)
		}
		s.Alternatives = append(s.Alternatives, items)
	}
	if keywords.Values != nil {
		s.Alternatives = append(s.Alternatives, []Item{keywords})
	}
	if s.Alternatives == nil {
		p.fail(node, "%s is empty", name)
	}
	return s
}

func (p *parser) addValue(item *Item, node *yaml.Node) {
	switch p.values, p.room = p.values+1, p.room-len(node.Value)-1; {
	case p.room < 0:
		p.fail(node, "aliases repeat the file's values more than %d times over", maxRepetition)
	case p.values > maxValues:
		p.fail(node, "the rule has more than %d values", maxValues)
	case isNull(node):
		item.Null = true
	default:
		// The text is kept as written, so that an unquoted 0x1410 still equals the log's 0x1410.
		item.Values = append(item.Values, p.text(node))
	}
}

func (p *parser) correlation(node *yaml.Node) *Correlation {
	c := &Correlation{Condition: map[string]float64{}, Aliases: map[string]map[string]string{}}
	for key, value := range p.pairs(node, "correlation") {
		switch key.Value {
		case "type":
			c.Type = p.text(value)
		case "rules":
			c.Rules = p.texts(value)
		case "group-by":
			c.GroupBy = p.texts(value)
		case "timespan":
			c.Timespan = p.text(value)
		case "field":
			c.Fields = p.texts(value)
		case "generate":
			c.Generate = p.flag(value)
		case "aliases":
			for alias, byRule := range p.pairs(value, "aliases") {
				c.Aliases[alias.Value] = map[string]string{}
				for rule, field := range p.pairs(byRule, "an alias") {
					c.Aliases[alias.Value][rule.Value] = p.text(field)
				}
			}
		case "condition":
			p.threshold(c, value)
		default:
			p.fail(key, "correlation has no attribute %q", key.Value)
		}
	}
	return c
}

func (p *parser) threshold(c *Correlation, node *yaml.Node) {
	for key, value := range p.pairs(node, "a correlation's condition") {
		if key.Value == "field" {
			c.Fields = p.texts(value)
			continue
		}
		number, err := strconv.ParseFloat(p.text(value), 64)
		if err != nil {
			p.fail(value, "%s needs a number, not %q", key.Value, value.Value)
		}
		c.Condition[key.Value] = number
	}
}

// pairs yields a map's entries, until there is a problem.
func (p *parser) pairs(node *yaml.Node, what string) iter.Seq2[*yaml.Node, *yaml.Node] {
	return func(yield func(key, value *yaml.Node) bool) {
		if node.Kind != yaml.MappingNode {
			p.fail(node, "%s must be a map of names and values", what)
		}
		seen := map[string]bool{}
		for i := 0; i+1 < len(node.Content) && p.problem == nil; i += 2 {
			key := resolved(node.Content[i])
			if seen[key.Value] {
				p.fail(key, "%q appears twice in %s", key.Value, what)
			} else if key.Tag == "!!merge" {
				p.fail(key, "YAML's << is not part of Sigma: write the values out")
			}
			seen[key.Value] = true
			if !yield(key, resolved(node.Content[i+1])) {
				return
			}
		}
	}
}

// members yields a list's members, or the node itself when it is no list.
func members(node *yaml.Node) iter.Seq[*yaml.Node] {
	return func(yield func(*yaml.Node) bool) {
		if node.Kind != yaml.SequenceNode {
			yield(node)
			return
		}
		for _, member := range node.Content {
			if !yield(resolved(member)) {
				return
			}
		}
	}
}

func (p *parser) text(node *yaml.Node) string {
	if node.Kind != yaml.ScalarNode {
		p.fail(node, "expected a single value, not a list or map")
	}
	if isNull(node) {
		return ""
	}
	return node.Value
}

func (p *parser) texts(node *yaml.Node) (texts []string) {
	for member := range members(node) {
		if text := p.text(member); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

func (p *parser) flag(node *yaml.Node) bool {
	flag, err := strconv.ParseBool(p.text(node))
	if err != nil {
		p.fail(node, "expected true or false, not %q", node.Value)
	}
	return flag
}

func resolved(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func isNull(node *yaml.Node) bool {
	return node.Kind == yaml.ScalarNode && node.ShortTag() == "!!null"
}
