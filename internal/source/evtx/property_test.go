package evtx

import (
	"bytes"
	"math/rand"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/quick"

	"lymer/internal/event"
	"lymer/internal/source"
)

func check(t *testing.T, property any) {
	t.Helper()
	if err := quick.Check(property, &quick.Config{MaxCount: 300, Rand: rand.New(rand.NewSource(1))}); err != nil {
		t.Error(err)
	}
}

func TestTextSurvivesEveryLayout(t *testing.T) {
	check(t, func(a, b string) bool {
		a, b = strings.TrimRight(a, "\x00"), strings.TrimRight(b, "\x00")
		got := read(t, newFile(newChunk(1,
			el("EventData", data("V", text(a), cdata(b))),
			instance(el("EventData", data("V", text(a+b)))),
			instance(el("EventData", data("V", slot(0))), str(a+b)),
			instance(el("Event", xmlSlot(0)), nested(instance(el("EventData", data("V", text(a), slot(0))), str(b)))))))
		return len(got.events) == 4 && !slices.ContainsFunc(got.events, func(e *event.Event) bool {
			return !slices.Equal(describe(e), []string{"V=" + a + b})
		})
	})
}

func TestScalarsKeepTheirPromise(t *testing.T) {
	check(t, func(raw []byte) bool {
		for _, encoding := range encodings {
			for _, size := range []int{1, 4, 8, 16, len(raw)} {
				text := encoding.Append(nil, raw[:min(size, len(raw))])
				if encoding.Scalar && len(bytes.Trim(bytes.ToLower(text), event.ScalarAlphabet)) > 0 {
					return false
				}
			}
		}
		return true
	})
}

// Whatever happens to a record that defines no name or template, the others come out unchanged.
func TestDamageStaysInItsRecord(t *testing.T) {
	chunk := processChunk(1, 5)
	healthy := newFile(chunk)
	want := slices.Delete(read(t, healthy).events, 2, 3)
	start, end := fileHeaderSize+chunk.starts[2], fileHeaderSize+chunk.starts[3]
	check(t, func(at uint, rubbish []byte) bool {
		file := slices.Clone(healthy)
		copy(file[start+int(at%uint(end-start)):end], rubbish)
		got := read(t, file)
		if len(got.events) == 5 {
			got.events = slices.Delete(got.events, 2, 3)
		} else if len(got.problems) == 0 {
			return false
		}
		return reflect.DeepEqual(got.events, want)
	})
}

// FuzzChunk also checks that a decoder which has seen other input gives what a new one does.
func FuzzChunk(f *testing.F) {
	for _, chunk := range []*chunkWriter{
		processChunk(1, 3),
		newChunk(1, el("Event", el("System", el("EventID", text("1"))), el("EventData", el("Data", text("a"), entity("lt")), el("Data")))),
		newChunk(1, instance(el("EventData", elWith("Data", []xml{attr("Name", slot(0))}, cdata("c"), slot(1))),
			str("N"), typed(typeSID|flagArray, make([]byte, 16)))),
	} {
		f.Add(bytes.TrimRight(chunk.data, "\x00"))
	}
	used := Format{}.NewDecoder()
	f.Fuzz(func(t *testing.T, chunk []byte) {
		batch := &source.Batch{Data: append(slices.Clip(chunk), 0, 0, 0, 0)}
		var got, want result
		used.Decode(batch, &got)
		Format{}.NewDecoder().Decode(batch, &want)
		if !reflect.DeepEqual(got, want) {
			t.Error("the result depends on earlier input")
		}
	})
}

func FuzzFile(f *testing.F) {
	f.Add(bytes.TrimRight(newFile(processChunk(1, 2)), "\x00"))
	f.Add(processChunk(1, 1).data[:3000])
	d := Format{}.NewDecoder()
	f.Fuzz(func(t *testing.T, file []byte) {
		Format{}.Recognise(file)
		got := readWith(t, d, file)
		if len(got.events)*recordHeaderSize > len(file) {
			t.Errorf("%d events in %d bytes", len(got.events), len(file))
		}
		for _, p := range got.problems {
			if p.Place == "" || p.Cause == "" || p.Skipped < 0 {
				t.Errorf("problem %+v", p)
			}
		}
	})
}
