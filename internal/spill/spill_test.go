package spill_test

import (
	"bytes"
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"lymer/internal/spill"
)

type record struct {
	key     spill.Key
	payload string
}

func compare(a, b record) int {
	return cmp.Or(cmp.Compare(a.key.Time, b.key.Time), cmp.Compare(a.key.ID, b.key.ID), cmp.Compare(a.key.File, b.key.File),
		cmp.Compare(a.key.Record, b.key.Record), cmp.Compare(a.payload, b.payload))
}

// randomRecords draws from few values, so that every level of tie occurs.
func randomRecords(random *rand.Rand, count, maxPayload int) []record {
	records := make([]record, count)
	for i := range records {
		key := spill.Key{Time: random.Int64N(9) - 4, ID: random.Uint64N(3)<<62 | random.Uint64N(2), File: random.Uint32N(2), Record: random.Uint64N(2)}
		records[i] = record{key, strings.Repeat(string(rune('a'+random.IntN(3))), random.IntN(maxPayload+1))}
	}
	return records
}

func add(s *spill.Sorter, records []record, writers int) {
	var group sync.WaitGroup
	for first := range writers {
		w := s.NewWriter()
		group.Go(func() {
			defer w.Close()
			for i := first; i < len(records); i += writers {
				w.Add(records[i].key, []byte(records[i].payload))
			}
		})
	}
	group.Wait()
}

func checkPass(t *testing.T, s *spill.Sorter, want []record) {
	t.Helper()
	var got []record
	for key, payload := range s.All() {
		got = append(got, record{key, string(payload)})
	}
	if s.Err() != nil || !slices.Equal(got, want) {
		t.Errorf("got %d records and error %v; want %d in order", len(got), s.Err(), len(want))
	}
}

func setTempDir(t *testing.T, dir string) {
	t.Setenv("TMPDIR", dir)
	t.Setenv("TMP", dir)
}

func TestAgreesWithSortingInMemory(t *testing.T) {
	for seed, c := range []struct {
		name                               string
		memory, count, maxPayload, writers int
	}{
		{"nothing", 1 << 20, 0, 0, 1},
		{"one record", 1 << 20, 1, 10, 3},
		{"fits", 64 << 20, 5000, 100, 4},
		{"spills", 1 << 20, 20000, 100, 4},
		{"a thousand runs", 0, 30000, 3, 2},
		{"records larger than memory", 0, 20, 200 << 10, 2},
		{"many writers", 1 << 20, 10000, 100, 500},
	} {
		t.Run(c.name, func(t *testing.T) {
			random := rand.New(rand.NewPCG(uint64(seed), 0))
			s := spill.New(c.memory)
			defer s.Close()
			var all []record
			for range 2 {
				more := randomRecords(random, c.count, c.maxPayload)
				add(s, more, c.writers)
				all = append(all, more...)
				slices.SortFunc(all, compare)
				var passes sync.WaitGroup
				passes.Go(func() { checkPass(t, s, all) })
				passes.Go(func() { checkPass(t, s, all) })
				passes.Wait()
				for range s.All() {
					break
				}
			}
		})
	}
}

func TestNeedsTheDiskOnlyWhenMemoryIsFull(t *testing.T) {
	missing := filepath.Join(t.TempDir(), "missing")
	setTempDir(t, missing)
	random := rand.New(rand.NewPCG(1, 0))
	s := spill.New(1 << 20)
	defer s.Close()
	few := randomRecords(random, 3000, 200)
	add(s, few, 2)
	slices.SortFunc(few, compare)
	checkPass(t, s, few)

	add(s, randomRecords(random, 20000, 200), 4)
	for range s.All() {
		t.Fatal("a pass with records missing yielded one")
	}
	if err := s.Err(); err == nil || !strings.Contains(err.Error(), missing) || !strings.Contains(err.Error(), "TMPDIR") {
		t.Errorf("got error %v; want the folder and the remedy", err)
	}
}

func TestLeavesNoFiles(t *testing.T) {
	dir := t.TempDir()
	setTempDir(t, dir)
	s := spill.New(0)
	defer s.Close()
	add(s, randomRecords(rand.New(rand.NewPCG(1, 0)), 5000, 100), 2)
	if runtime.GOOS == "windows" {
		s.Close() // elsewhere they have no name even while in use
	}
	if left, err := os.ReadDir(dir); err != nil || len(left) > 0 {
		t.Errorf("left %v, %v", left, err)
	}
}

func liveBytes() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestStaysWithinMemory(t *testing.T) {
	const memory = 4 << 20
	before := liveBytes()
	check := func(stage string, limit int) {
		t.Helper()
		if used := liveBytes() - before; used > limit {
			t.Errorf("%s: %d bytes in use, over %d", stage, used, limit)
		}
	}
	s := spill.New(memory)
	defer s.Close()
	writers := []*spill.Writer{s.NewWriter()}
	payload := bytes.Repeat([]byte("x"), 100)
	writers[0].Add(spill.Key{}, payload)
	check("one record", 100<<10)
	for range 1000 {
		writers = append(writers, s.NewWriter())
	}
	for i := range 300000 {
		writers[i%len(writers)].Add(spill.Key{Time: int64(i % 977)}, payload)
	}
	check("writing", memory)
	for _, w := range writers {
		w.Close()
	}
	for range s.All() {
		check("reading", memory)
		break
	}
}

func BenchmarkSort(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 0))
	payloads := make([][]byte, 4096)
	for i := range payloads {
		payloads[i] = fmt.Appendf(nil, `ws-%02d.example.com EXAMPLE\user%d C:\Windows\System32\program%d.exe C:\Windows\explorer.exe {%016x}`,
			random.IntN(20), random.IntN(50), random.IntN(100), random.Uint64())
	}
	b.ReportAllocs()
	s := spill.New(64 << 20)
	defer s.Close()
	w := s.NewWriter()
	for i := range b.N {
		w.Add(spill.Key{Time: random.Int64N(1 << 40), ID: random.Uint64(), Record: uint64(i)}, payloads[i%len(payloads)])
	}
	w.Close()
	count := 0
	for range s.All() {
		count++
	}
	if count != b.N {
		b.Fatalf("read %d of %d: %v", count, b.N, s.Err())
	}
}
