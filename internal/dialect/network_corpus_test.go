package dialect_test

import (
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"lymer/internal/corpus"
)

// networkLines counts the lines of a file that are neither empty nor comments.
func networkLines(t *testing.T, path string) (count int) {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if unpacker, err := gzip.NewReader(bytes.NewReader(data)); err == nil {
		if data, err = io.ReadAll(unpacker); err != nil {
			t.Fatal(err)
		}
	}
	for line := range bytes.Lines(data) {
		if len(bytes.TrimSpace(line)) > 0 && line[0] != '#' {
			count++
		}
	}
	return count
}

func TestEveryNetworkLogInTheCorpusIsRead(t *testing.T) {
	for _, set := range []struct {
		channel  string
		headers  int
		patterns string
	}{
		{"zeek", 0, "network/apt29-day1/*.gz network/ctu-zeek/*/*.gz network/iot23*/*.gz network/rita-3day*/*/*.gz network/rita-proxy*/*.gz network/wrccdc*/*/*.gz"},
		{"suricata", 0, "network/suricata-eve/*.gz formats/suricata-eve/crowdsec* campaigns/*/logs/*/*/suricata/fast.log"},
		{"argus", 1, "network/ctu-binetflow/*.gz"},
		{"cicflowmeter", 1, "network/cicids*/*.gz network/dapt2020/*.gz network/ctu-cicflowmeter/*.gz"},
		{"unsw-nb15", 1, "network/unsw-nb15/partition* network/unsw-nb15/*-header*"},
		{"unsw-nb15", 0, "network/unsw-nb15/*-noheader*"},
		{"lanl-auth", 0, "network/lanl-2015/*.gz"},
		{"ecar", 0, "network/optc/*.gz"},
		{"cdm", 0, "network/format-examples/*.json"},
		{"web", 0, "benign/*/*/access.log campaigns/*/logs/*/*access.log"},
		{"vmconnection", 0, "techniques/*/vminsights_vmconnection*"},
	} {
		for pattern := range strings.FieldsSeq(set.patterns) {
			t.Run(pattern, func(t *testing.T) {
				paths, _ := filepath.Glob(corpus.Path(t, pattern))
				if len(paths) == 0 {
					t.Fatal("no such logs")
				}
				for _, path := range paths {
					want := networkLines(t, path) - set.headers
					if got := networkChannels(t, path, ""); len(got) > 1 || got[set.channel] != want {
						t.Errorf("%s: got %v, want %d events of %s", path, got, want, set.channel)
					}
				}
			})
		}
	}
}
