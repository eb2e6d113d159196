package dialect_test

import (
	"bytes"
	"compress/gzip"
	"encoding/csv"
	"encoding/json"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"lymer/internal/corpus"
	"lymer/internal/event"
	"lymer/internal/pipeline"
	"lymer/internal/source"
)

// countCloudRecords counts a file's records with the standard library.
func countCloudRecords(t *testing.T, path string) (count int) {
	data, err := os.ReadFile(path)
	if packed, notPacked := gzip.NewReader(bytes.NewReader(data)); notPacked == nil {
		data, err = io.ReadAll(packed)
	}
	if err != nil {
		t.Fatal(err)
	}
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	if filepath.Ext(path) == ".csv" {
		rows, err := csv.NewReader(bytes.NewReader(data)).ReadAll()
		if err != nil {
			t.Fatal(err)
		}
		return len(rows) - 1
	}
	for decoder := json.NewDecoder(bytes.NewReader(data)); decoder.More(); {
		var value any
		if err := decoder.Decode(&value); err != nil {
			t.Fatal(path, err)
		}
		count += countCloudValue(value)
	}
	return count
}

func countCloudValue(value any) (count int) {
	if list, ok := value.([]any); ok {
		for _, member := range list {
			count += countCloudValue(member)
		}
		return count
	}
	for _, name := range []string{"Records", "resourceLogs", "scopeLogs", "logRecords"} {
		if list, ok := value.(map[string]any)[name]; ok {
			return countCloudValue(list)
		}
	}
	return 1
}

func TestCloudCorpus(t *testing.T) {
	for pattern, products := range map[string]string{
		"campaigns/aws-stratus-red-team-run/logs/*/*":     "cloudtrail",
		"campaigns/otrf-aws-ec2-proxy-s3-theft/logs/*":    "cloudtrail",
		"campaigns/otrf-golden-saml/logs/AAD*":            "entra-audit",
		"campaigns/otrf-golden-saml/logs/Office*":         "microsoft365",
		"campaigns/flaws2-stolen-role-credentials/logs/*": "cloudtrail",
		"techniques/aws-stratus-detonations/*/*":          "cloudtrail",
		"techniques/microsoft365-audit/*":                 "microsoft365",
		"unlabelled/microsoft365-splunk-export/*":         "microsoft365",
		"formats/entra/*":                                 "entra-audit entra-graph entra-risk entra-sign-in",
		"formats/azure-activity/*":                        "azure-activity",
		"formats/gcp-audit/*":                             "gcp-audit",
		"formats/okta/*":                                  "okta",
		"formats/otlp-json/*":                             "otlp",
		"formats/kubernetes-audit/*":                      "generic kubernetes-audit", // one file holds only {"kind": 0}
	} {
		t.Run(pattern, func(t *testing.T) {
			paths, _ := filepath.Glob(corpus.Path(t, pattern))
			channels := map[string]bool{}
			in := &pipeline.Input{Files: source.List(paths), Calendar: event.Calendar{Zone: time.UTC}, Threads: 1}
			reading, err := pipeline.Events(t.Context(), in, func() pipeline.Visitor {
				return func(dst []byte, file string, e *event.Event) []byte {
					if channels[e.Channel] = true; e.Time.IsZero() && !e.Kind.Generic {
						t.Errorf("%s: record %d has no time", file, e.Record)
					}
					return dst
				}
			}, io.Discard)
			if err != nil {
				t.Fatal(err)
			}
			if got := strings.Join(slices.Sorted(maps.Keys(channels)), " "); got != products {
				t.Errorf("read as %s", got)
			}
			for _, file := range reading.Files {
				if want := countCloudRecords(t, file.Path); file.Error != "" || file.Events != int64(want) {
					t.Errorf("%s: %d events, want %d; %s", file.Path, file.Events, want, file.Error)
				}
			}
		})
	}
}
