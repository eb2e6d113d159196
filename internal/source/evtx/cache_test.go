package evtx

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func TestPlansAreSharedWhereverNamesLie(t *testing.T) {
	d := new(decoder)
	readWith(t, d, newFile(processChunk(1, 2)))
	before := len(d.cache.plans)
	// The first record stores some of the names, so the templates' bytes differ.
	got := readWith(t, d, newFile(newChunk(1, append([]xml{el("EventData", data("A"), el("Level"))}, processStarts(2, 2)...)...)))
	if len(got.events) != 3 || len(d.cache.plans) != before+1 {
		t.Errorf("%d events and %d plans, want 3 and %d", len(got.events), len(d.cache.plans), before+1)
	}
}

// The second templates of these files are equal in GUID, offset and every byte, and refer to different names.
func TestEqualBytesAreNotOneTemplate(t *testing.T) {
	d := Format{}.NewDecoder()
	for _, name := range []string{"Aaa", "Bbb"} {
		got := readWith(t, d, newFile(newChunk(1, el(name, text("x")), instance(el(name, slot(0)), str("y")))))
		if fields := describe(got.events[1]); !slices.Equal(fields, []string{name + "=y"}) {
			t.Errorf("fields %q, want %s=y", fields, name)
		}
	}
}

func TestCacheIsBounded(t *testing.T) {
	d := new(decoder)
	for i := 0; d.cache.dropped == 0; i++ {
		label := fmt.Sprint(i, strings.Repeat("x", 20000))
		file := newFile(newChunk(1, append(processStarts(1, 1), el("EventData", data(label)))...))
		got := readWith(t, d, file)
		if i*len(label) > cacheLimit || d.cache.size > cacheLimit {
			t.Fatalf("after %d files the cache holds %d bytes and has dropped nothing", i, d.cache.size)
		}
		if d.cache.dropped > 0 && !reflect.DeepEqual(got, read(t, file)) {
			t.Error("emptying the cache changed the events")
		}
	}
}
