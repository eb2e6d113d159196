package evtx

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"lymer/internal/corpus"
	"lymer/internal/event"
)

// eachLog calls visit for every EVTX file below a folder of the corpus.
func eachLog(t testing.TB, folder string, visit func(path string, file []byte)) {
	t.Helper()
	found := false
	err := filepath.WalkDir(corpus.Path(t, folder), func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".evtx" {
			return err
		}
		file, err := os.ReadFile(path)
		if found = true; err == nil {
			visit(path, file)
		}
		return err
	})
	if err != nil || !found {
		t.Fatalf("reading the logs in %s: found any %v, error %v", folder, found, err)
	}
}

// walkRecords counts records without the reader's help. It follows the sizes
// in each chunk up to the free space, and gives up on the chunk at a fault.
func walkRecords(file []byte) (records int, clean bool) {
	clean = true
	for number, start := 0, 4096; start+65536 <= len(file); number, start = number+1, start+65536 {
		chunk := file[start : start+65536]
		if string(chunk[:7]) != "ElfChnk" {
			clean = clean && number >= u16(file, 42)
			continue
		}
		for at := 512; at < u32(chunk, 48); records++ {
			size := u32(chunk, at+4)
			if chunk[at] != '*' || size == 0 || at+size > len(chunk) || u32(chunk, at+size-4) != size {
				clean = false
				break
			}
			at += size
		}
	}
	return records, clean
}

func TestCorpusCounts(t *testing.T) {
	d := Format{}.NewDecoder()
	for _, folder := range []string{"benign", "campaigns", "odd-evtx", "rdp", "regression", "techniques", "unlabelled"} {
		t.Run(folder, func(t *testing.T) {
			eachLog(t, folder, func(path string, file []byte) {
				want, clean := walkRecords(file)
				if filepath.Base(path) == "post-Security.evtx" {
					want, clean = want+1, false // it hides a record from a plain walk
				}
				var got tally
				if err := decodeStream(d, bytes.NewReader(file), &got); err != nil {
					t.Fatal(err)
				}
				if got.events < want || clean && got.events > want || clean != (len(got.problems) == 0) {
					t.Errorf("%s: %d events and problems %v; a plain walk finds %d, clean %v",
						path, got.events, got.problems, want, clean)
				}
			})
		})
	}
}

// Each regression log comes with another parser's JSON of the same events.
func TestCorpusValues(t *testing.T) {
	compared := 0
	eachLog(t, "regression", func(path string, file []byte) {
		if strings.Contains(path, "right_to_left_override") {
			return // this export was edited after it was made
		}
		export, err := os.ReadFile(strings.TrimSuffix(path, ".evtx") + ".json")
		if err != nil {
			t.Fatal(err)
		}
		bySerial := map[string]*event.Event{}
		for _, e := range read(t, file).events {
			bySerial[fmt.Sprint(e.Serial)] = e
		}
		records := json.NewDecoder(bytes.NewReader(export))
		for records.UseNumber(); records.More(); {
			var record struct {
				Event struct{ System, EventData map[string]any }
			}
			if err := records.Decode(&record); err != nil {
				t.Fatalf("%s: %v", path, err)
			}
			e := bySerial[fmt.Sprint(record.Event.System["EventRecordID"])]
			if e == nil {
				t.Errorf("%s: no record %v", path, record.Event.System["EventRecordID"])
				continue
			}
			want := map[string]any{}
			flatten(want, "", record.Event.System)
			flatten(want, "EventData", record.Event.EventData["#attributes"])
			delete(record.Event.EventData, "#attributes")
			flatten(want, "", record.Event.EventData)
			for name, value := range want {
				compared++
				f := e.Field(event.KeyOf(name))
				if f == nil || !sameAsExported(f, fmt.Sprint(value)) {
					t.Errorf("%s: %s = %q, want %q", path, name, e.Get(event.KeyOf(name)), value)
				}
			}
		}
	})
	if compared == 0 {
		t.Error("compared no values")
	}
	t.Logf("compared %d values", compared)
}

func flatten(fields map[string]any, name string, value any) {
	switch value := value.(type) {
	case nil:
	case map[string]any:
		for key, inner := range value {
			if strings.HasPrefix(key, "#") {
				key = "" // "#attributes" and "#text"
			}
			flatten(fields, strings.Trim(name+"_"+key, "_"), inner)
		}
	case []any:
		lines := make([]string, len(value))
		for i, item := range value {
			lines[i] = fmt.Sprint(item)
		}
		fields[name] = strings.Join(lines, "\n")
	default:
		fields[name] = value
	}
}

// sameAsExported allows for the export's trimmed strings, bare GUIDs and times in microseconds.
func sameAsExported(f *event.Field, exported string) bool {
	text := string(f.Raw)
	return text == exported || strings.TrimSpace(text) == exported || text == "{"+exported+"}" ||
		len(text) == len("2006-01-02T15:04:05.0000000Z") && text[:len(text)-2]+"Z" == exported
}

func BenchmarkCorpus(b *testing.B) {
	for _, folder := range []string{"benign", "campaigns", "techniques/evtx-to-mitre-attack"} {
		b.Run(filepath.Base(folder), func(b *testing.B) {
			var files [][]byte
			eachLog(b, folder, func(_ string, file []byte) { files = append(files, file) })
			benchmarkDecode(b, files...)
		})
	}
}
