package evtx

import (
	"slices"
	"strings"
	"testing"
)

func TestDamage(t *testing.T) {
	const (
		firstChunk  = fileHeaderSize
		secondChunk = fileHeaderSize + chunkSize
		usedChunks  = 42
		freeOffset  = firstChunk + 48
	)
	// The file holds records 11 to 13, and then 14 and 15.
	all := []uint64{11, 12, 13, 14, 15}
	starts := processChunk(11, 3).starts
	record := func(i int) int { return firstChunk + starts[i] }
	set := func(at int, value any) func([]byte) []byte {
		return func(file []byte) []byte { copy(file[at:], pack(value)); return file }
	}
	cut := func(size int) func([]byte) []byte { return func(file []byte) []byte { return file[:size] } }
	// header gives the first chunk the header of one that holds count records.
	header := func(count int) func([]byte) []byte {
		return set(firstChunk, processChunk(11, count).data[:chunkHeaderSize])
	}
	then := func(a, b func([]byte) []byte) func([]byte) []byte {
		return func(file []byte) []byte { return b(a(file)) }
	}

	for _, c := range []struct {
		name    string
		change  func(file []byte) []byte
		want    []uint64
		cause   string // part of the one problem, or "" for none
		skipped int
	}{
		{"healthy", slices.Clone[[]byte], all, "", 0},
		{"dirty file header", set(usedChunks, uint16(1)), all, "", 0},
		{"dirty chunk header", header(1), all, "", 0},
		{"unused chunks of zeros", func(f []byte) []byte { return append(f, make([]byte, chunkSize+4096)...) }, all, "", 0},
		{"unused chunk of rubbish", func(f []byte) []byte { return append(f, strings.Repeat("**\x00\x00?", 9999)...) }, all, "", 0},
		{"empty log", func([]byte) []byte { return newFile(newChunk(1)) }, nil, "", 0},
		{"header alone", func([]byte) []byte { return newFile() }, nil, "", 0},
		{"free offset zero", set(freeOffset, uint32(0)), all, "", 0},
		{"free offset too small", set(freeOffset, uint32(chunkHeaderSize)), all, "", 0},
		{"free offset too large", set(freeOffset, uint32(60000)), all, "", 0},
		{"free offset outside the chunk", set(freeOffset, uint32(1<<31)), all, "", 0},
		{"slack of a cleared log", header(0), []uint64{14, 15}, "", 0},
		{"slack with an old number", then(header(2), set(record(2)+8, uint64(3))), []uint64{11, 12, 14, 15}, "", 0},
		{"slack with an old time", then(header(2), set(record(2)+16, noon)), []uint64{11, 12, 14, 15}, "", 0},

		{"file signature", set(0, []byte("????")), all, "header is damaged", 0},
		{"no file header", func(f []byte) []byte { return f[fileHeaderSize:] }, all, "header is missing", 0},
		{"chunk signature", set(secondChunk, []byte("????")), all, "chunk 1, byte 69632: the chunk's signature", 0},
		{"chunk header wiped, with slack", then(set(firstChunk, make([]byte, chunkHeaderSize)), set(record(2)+8, uint64(3))),
			[]uint64{11, 12, 14, 15}, "chunk's signature", 0},
		{"chunk wiped", set(firstChunk, make([]byte, chunkSize)), []uint64{14, 15}, "holds no records", 0},
		{"record of size zero", set(record(1)+4, uint32(0)), all, "size fields disagree", 0},
		{"record of huge size", set(record(1)+4, uint32(1<<32-1)), all, "size fields disagree", 0},
		{"record hidden in the one before", then(set(record(0)+4, uint32(starts[2]-starts[0])), set(record(2)-4, uint32(starts[2]-starts[0]))),
			all, "hidden inside", 0},
		{"record wiped", set(record(1), make([]byte, starts[2]-starts[1])), []uint64{11, 13, 14, 15}, "no record starts", 1},
		{"last record wiped", set(record(2), make([]byte, 1000)), []uint64{11, 12, 14, 15}, "no record starts", 1},
		{"template of another id", set(record(1)+30, uint32(5)), []uint64{11, 13, 14, 15}, "template is missing", 1},
		{"template outside the chunk", set(record(1)+34, uint32(chunkSize)), []uint64{11, 13, 14, 15}, "template is missing", 1},
		{"cut in a record", cut(secondChunk + starts[1] + 40), []uint64{11, 12, 13, 14}, "ends inside this chunk", 1},
		{"cut between chunks", cut(secondChunk), []uint64{11, 12, 13}, "after 1 of the 2 chunks", 0},
		{"cut in the header", cut(100), nil, "ends inside its header", 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			got := read(t, c.change(newFile(processChunk(11, 3), processChunk(14, 2))))
			if !slices.Equal(got.records(), c.want) {
				t.Errorf("records %v, want %v", got.records(), c.want)
			}
			if c.cause == "" && len(got.problems) == 0 {
				return
			}
			if c.cause == "" || len(got.problems) != 1 || got.problems[0].Skipped != c.skipped ||
				!strings.Contains(got.problems[0].Place+": "+got.problems[0].Cause, c.cause) {
				t.Errorf("problems %v, want %q with %d skipped", got.problems, c.cause, c.skipped)
			}
		})
	}
}
