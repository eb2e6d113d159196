package simulate_test

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"maps"
	"net/netip"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"lymer/internal/simulate"
)

// write returns each file's bytes by its path.
func write(t *testing.T, seed uint64) (simulate.Truth, map[string][]byte) {
	t.Helper()
	dir := t.TempDir()
	truth, err := simulate.Write(dir, seed)
	if err != nil {
		t.Fatal(err)
	}
	files := map[string][]byte{}
	names, _ := fs.Glob(os.DirFS(dir), "*/*")
	for _, name := range names {
		if files[name], err = os.ReadFile(filepath.Join(dir, name)); err != nil {
			t.Fatal(err)
		}
	}
	return truth, files
}

func TestTheSeedDecidesEverything(t *testing.T) {
	_, first := write(t, 1)
	_, again := write(t, 1)
	_, other := write(t, 2)
	if !maps.EqualFunc(first, again, bytes.Equal) || maps.EqualFunc(first, other, bytes.Equal) {
		t.Error("equal seeds must give equal logs, and others different ones")
	}
}

func TestLogsAreWellFormedAndAgreeWithTheTruth(t *testing.T) {
	truth, files := write(t, 3)
	reserved := regexp.MustCompile(`^$|\.example(\.com|\.net|\.org)?$`)
	events, contacted := 0, map[string]bool{}
	for name, text := range files {
		var last time.Time
		for line := range bytes.Lines(text) {
			var e struct {
				Time                                        time.Time `json:"@timestamp"`
				Hostname, Channel, QueryName, DestinationIP string
				EventID, RecordNumber                       int
			}
			if err := json.Unmarshal(line, &e); err != nil || e.Time.Before(last) || e.Channel == "" || e.EventID == 0 || e.RecordNumber == 0 ||
				!strings.HasPrefix(e.Hostname, path.Dir(name)+".") {
				t.Fatalf("%s: malformed or out of order (%v): %s", name, err, line)
			}
			if !reserved.MatchString(e.QueryName) || e.DestinationIP != "" && !isReserved(netip.MustParseAddr(e.DestinationIP)) {
				t.Fatalf("%s: names what could be a real machine: %s", name, line)
			}
			for _, address := range []string{e.QueryName, e.DestinationIP} {
				if slices.Contains(truth.Addresses, address) {
					contacted[address] = true
					if !slices.Contains(truth.Hosts, path.Dir(name)) || e.Time.Before(truth.Start) || e.Time.After(truth.End) {
						t.Fatalf("%s: contacts the intruder outside the intrusion: %s", name, line)
					}
				}
			}
			events, last = events+1, e.Time
		}
	}
	if events != truth.Events || events < 20000 || len(contacted) != len(truth.Addresses) {
		t.Errorf("%d events that contact %v; the truth is %+v", events, contacted, truth)
	}
}

func isReserved(address netip.Addr) bool {
	return address.IsPrivate() || netip.MustParsePrefix("198.51.100.0/24").Contains(address) || netip.MustParsePrefix("203.0.113.0/24").Contains(address)
}

func TestAFolderThatCannotBeMadeIsAnError(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := simulate.Write(file, 1); err == nil {
		t.Error("no error")
	}
}

func BenchmarkWrite(b *testing.B) {
	dir := b.TempDir()
	for b.Loop() {
		if _, err := simulate.Write(dir, 1); err != nil {
			b.Fatal(err)
		}
	}
}
