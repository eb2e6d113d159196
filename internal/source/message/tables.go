package message

import (
	"embed"
	"io/fs"
	"iter"
	"strings"
	"sync"

	"lymer/internal/event"
)

// A table has lines of "key = value" under [headings]. Each says at its top what they mean.
//
//go:embed fields.txt providers.txt languages/*.txt
var tableFiles embed.FS

type tables struct {
	english     map[string]string   // for each foreign word
	foreign     map[string][]string // for each English word
	labels      map[string]*label   // in every language
	fields      map[string]*field
	sentences   map[sentenceKey][]sentence
	providers   map[string]provider // by each of their names, and by a channel that has no other
	modernCodes map[uint32]string
	layouts     map[uint32][][]*event.Name // of Sysmon
}

// knownTables is built on first use and never changed.
var knownTables = sync.OnceValue(func() *tables {
	t := &tables{
		english: map[string]string{}, foreign: map[string][]string{}, labels: map[string]*label{}, fields: map[string]*field{},
		sentences: map[sentenceKey][]sentence{}, providers: map[string]provider{}, modernCodes: map[uint32]string{},
		layouts: map[uint32][][]*event.Name{},
	}
	languages, _ := fs.Glob(tableFiles, "languages/*.txt")
	for _, name := range append(languages, "fields.txt", "providers.txt") {
		for row := range rowsOf(name) {
			t.add(row)
		}
	}
	// A label with no rule of its own is its field's name.
	for english := range t.foreign {
		t.label(english)
	}
	return t
})

// A row is one line of a table, under the heading [kind subject].
type row struct{ kind, subject, key, value string }

func rowsOf(name string) iter.Seq[row] {
	return func(yield func(row) bool) {
		text, _ := tableFiles.ReadFile(name)
		var r row
		for line := range strings.Lines(string(text)) {
			switch line = strings.TrimSpace(line); {
			case line == "" || line[0] == '#':
			case line[0] == '[':
				r.kind, r.subject, _ = strings.Cut(strings.Trim(line, "[]"), " ")
			default:
				if r.key, r.value, _ = strings.Cut(line, " = "); !yield(r) {
					return
				}
			}
		}
	}
}

func (t *tables) add(r row) {
	switch r.kind {
	case "words":
		for word := range strings.SplitSeq(r.value, " | ") {
			t.english[word], t.foreign[r.key] = r.key, append(t.foreign[r.key], word)
		}
	case "sentences":
		for _, code := range codesOf(r.key) {
			key := sentenceKey{r.subject, code}
			t.sentences[key] = append(t.sentences[key], parseSentence(r.value))
		}
	case "labels":
		t.addLabelRule(r)
	case "values":
		t.addValue(r)
	case "providers":
		names := strings.Split(r.key, " | ")
		for _, name := range names {
			t.providers[name] = provider{name: names[0], channel: r.value, labels: r.subject}
		}
	case "layouts":
		t.addLayouts(r)
	case "renumbered":
		for _, code := range codesOf(r.key) {
			t.modernCodes[code] = r.value
		}
	default:
		panic("message: a table has the unknown heading " + r.kind)
	}
}

func codesOf(text string) (codes []uint32) {
	for word := range strings.FieldsSeq(text) {
		code, ok := parseCode(word)
		if !ok {
			panic("message: a table has " + word + " for an event id")
		}
		codes = append(codes, code)
	}
	return codes
}

func (t *tables) addLabelRule(r row) {
	log, sections, _ := strings.Cut(r.subject, ": ")
	value, ending, free := strings.Cut(r.value, " until ")
	name, codes, _ := strings.Cut(value, " ")
	for section := range strings.SplitSeq(sections, " | ") {
		rule := labelRule{log: log, codes: codesOf(codes), field: t.field(name)}
		if section != "" {
			rule.section = t.label(section)
		}
		if free {
			if rule.until = t.translations(ending); ending == "the end" {
				rule.until = []string{}
			}
		}
		for text := range strings.SplitSeq(r.key, " | ") {
			t.label(text).rules = append(t.label(text).rules, rule)
		}
	}
}

func (t *tables) addLayouts(r row) {
	var names []*event.Name
	for added := range strings.SplitSeq(r.value, " | ") {
		for name := range strings.FieldsSeq(added) {
			names = append(names, t.field(name).name)
		}
		for _, code := range codesOf(r.key) {
			t.layouts[code] = append(t.layouts[code], names)
		}
	}
}

func (t *tables) addValue(r row) {
	for name := range strings.FieldsSeq(r.subject) {
		f := t.field(name)
		if f.codes == nil {
			f.codes = map[string]string{}
		}
		for english := range strings.SplitSeq(r.key, " | ") {
			for _, word := range t.translations(english) {
				f.codes[word] = r.value
			}
		}
	}
}

func (t *tables) translations(english string) []string {
	return append([]string{english}, t.foreign[english]...)
}

func (t *tables) inEnglish(word string) string {
	if english, ok := t.english[word]; ok {
		return english
	}
	return word
}

func (t *tables) field(name string) *field {
	if t.fields[name] == nil {
		t.fields[name] = &field{name: event.NewName(name, event.Payload)}
	}
	return t.fields[name]
}

func (t *tables) label(english string) *label {
	if t.labels[english] == nil {
		l := &label{plain: t.field(strings.ReplaceAll(english, " ", ""))}
		for _, word := range t.translations(english) {
			t.labels[word] = l
		}
	}
	return t.labels[english]
}
