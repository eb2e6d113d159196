package intel

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"strings"

	"lymer/internal/source"
)

const (
	maxListSize   = 32 << 20
	maxLineErrors = 20 // for each file; the rest are counted
)

// Load reads lists and tables of indicators from files, folders or archives.
// Whatever the errors, the Set holds every indicator that could be read.
func Load(paths []string) (*Set, []error) {
	set := newSet()
	var errs []error
	for _, in := range source.List(paths) {
		for _, file := range in.Open(source.Options{}, func(file *source.File, content *source.Content) {
			text, err := io.ReadAll(io.LimitReader(content, maxListSize+1))
			if len(text) > maxListSize {
				file.Error = fmt.Sprintf("refused: a list of indicators may hold at most %d MiB", maxListSize>>20)
				return
			}
			if err != nil {
				// Half of an indicator may be another, so a broken last line is dropped.
				file.Error, text = err.Error(), text[:bytes.LastIndexByte(text, '\n')+1]
			}
			errs = append(errs, set.read(file.Path, string(text))...)
		}) {
			if problem := cmp.Or(file.Error, file.Ignored); problem != "" {
				errs = append(errs, fmt.Errorf("%s: %s", file.Path, problem))
			}
		}
	}
	return set, errs
}

// A list is one file being read.
type list struct {
	set      *Set
	path     string
	errs     []error
	badLines int
}

func (s *Set) read(path, text string) []error {
	// Comments are blanked rather than removed, to keep the line numbers.
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		trimmed := strings.TrimSpace(line)
		if trimmed == "" || strings.HasPrefix(trimmed, "#") || strings.HasPrefix(trimmed, "//") || strings.HasPrefix(trimmed, "; ") {
			lines[i] = ""
		}
	}
	l := list{set: s, path: path}
	if separator, isTable := findSeparator(lines); isTable {
		l.readTable(strings.Join(lines, "\n"), separator)
	} else {
		for i, line := range lines {
			if line != "" {
				l.add(i+1, withoutComment(line), false)
			}
		}
	}
	if l.badLines > maxLineErrors {
		l.errs = append(l.errs, fmt.Errorf("%s: %d more lines hold no indicator", path, l.badLines-maxLineErrors))
	}
	return l.errs
}

func withoutComment(line string) string {
	for _, mark := range []string{" #", "\t#", " //", " ; "} {
		line, _, _ = strings.Cut(line, mark)
	}
	return strings.TrimSpace(line)
}

func (l *list) add(line int, text string, isPath bool) {
	if in, ok := parseIndicator(text, isPath); ok {
		l.set.add(in)
	} else {
		l.reject(line, text)
	}
}

func (l *list) reject(line int, text string) {
	l.fail(line, fmt.Sprintf("%.80q is not an address, range, domain, URL, hash or path", text))
}

func (l *list) fail(line int, cause string) {
	if l.badLines++; l.badLines <= maxLineErrors {
		l.errs = append(l.errs, fmt.Errorf("%s: line %d: %s", l.path, line, cause))
	}
}
