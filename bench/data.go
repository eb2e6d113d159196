//go:build unix

package main

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"lymer/internal/dialect"
	"lymer/internal/event"
)

const gigabyte = 1_000_000_000

// made returns the path of a file in the work folder, which write fills the first time.
func (b *bench) made(name string, write func(*bufio.Writer) error) (string, error) {
	path := filepath.Join(b.work, name)
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	file, err := os.Create(path + ".part")
	if err != nil {
		return "", err
	}
	out := bufio.NewWriterSize(file, 1<<20)
	if err := errors.Join(write(out), out.Flush(), file.Close()); err != nil {
		return "", err
	}
	return path, os.Rename(path+".part", path)
}

func (b *bench) eachFile(suffix string, folders []string, visit func(path string) error) error {
	for _, folder := range folders {
		if err := filepath.WalkDir(filepath.Join(b.corpus, folder), func(path string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(path, suffix) {
				return err
			}
			return visit(path)
		}); err != nil {
			return err
		}
	}
	return nil
}

func eachLine(path string, visit func(line []byte)) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	lines := bufio.NewScanner(file)
	lines.Buffer(nil, 16<<20)
	for lines.Scan() {
		visit(lines.Bytes())
	}
	return lines.Err()
}

// writeJSON joins every flat Windows record in the corpus, none twice. Each gets
// its logsource in three more fields, without which rsigma cannot route it.
func (b *bench) writeJSON(out *bufio.Writer) error {
	reader := dialect.NewReader()
	return b.eachFile(".jsonl", []string{"campaigns", "techniques"}, func(path string) error {
		return eachLine(path, func(line []byte) {
			var record struct {
				Channel, Hostname string
				EventID           uint32
			}
			if json.Unmarshal(line, &record) != nil || record.Channel == "" || record.Hostname == "" {
				return
			}
			e := event.Event{Channel: record.Channel, Code: record.EventID}
			reader.Classify(&e)
			first := func(names []string) string { return append(names[:len(names):len(names)], "none")[0] }
			fmt.Fprintf(out, `{"ls_product":"windows","ls_service":%q,"ls_category":%q,%s`+"\n", first(e.Kind.Services), first(e.Kind.Categories), line[1:])
		})
	})
}

// writeLarge repeats the JSON to ten gigabytes. Each copy is moved to years of its own, so that none is a repeat.
func writeLarge(out *bufio.Writer, jsonPath string) error {
	years := regexp.MustCompile(`"20[12]\d-\d\d-\d\d[ T]`)
	for pass, size := 0, 0; size < 10*gigabyte; pass++ {
		if err := eachLine(jsonPath, func(line []byte) {
			for _, at := range years.FindAllIndex(line, -1) {
				year, _ := strconv.Atoi(string(line[at[0]+1 : at[0]+5]))
				copy(line[at[0]+1:], strconv.Itoa(year+8*pass))
			}
			n, _ := fmt.Fprintf(out, "%s\n", line)
			size += n
		}); err != nil {
			return err
		}
	}
	return nil
}

const (
	evtxHeader = 4096
	evtxChunk  = 65536
)

// writeEVTX joins the corpus's chunks that are at least half full, again and
// again until the records themselves, not the padding, come to a gigabyte.
func (b *bench) writeEVTX(out *bufio.Writer) error {
	var paths []string
	chunksOf := func(path string, visit func(chunk []byte, used int)) error {
		data, err := os.ReadFile(path)
		for at := evtxHeader; at+evtxChunk <= len(data); at += evtxChunk {
			chunk := data[at : at+evtxChunk]
			if used := int(binary.LittleEndian.Uint32(chunk[48:])); bytes.HasPrefix(chunk, []byte("ElfChnk\x00")) && used >= evtxChunk/2 {
				visit(chunk, used)
			}
		}
		return err
	}
	chunks, size := 0, 0
	if err := b.eachFile(".evtx", []string{"benign", "campaigns", "techniques", "unlabelled"}, func(path string) error {
		paths = append(paths, path)
		return chunksOf(path, func(_ []byte, used int) { chunks, size = chunks+1, size+used })
	}); err != nil || size == 0 {
		return errors.Join(err, errors.New("found no EVTX records in the corpus"))
	}
	passes := (gigabyte + size - 1) / size
	fmt.Fprintf(os.Stderr, "EVTX: %d MB of distinct records, %d times\n", size/1e6, passes)

	header := append([]byte("ElfFile\x00"), make([]byte, evtxHeader-8)...)
	binary.LittleEndian.PutUint64(header[16:], uint64(chunks*passes-1))
	for at, value := range map[int]int{32: 128, 36: 1, 38: 3, 40: evtxHeader, 42: chunks * passes} {
		binary.LittleEndian.PutUint16(header[at:], uint16(value))
	}
	binary.LittleEndian.PutUint32(header[124:], crc32.ChecksumIEEE(header[:120]))
	_, err := out.Write(header)
	for i := 0; i < passes*len(paths) && err == nil; i++ {
		err = chunksOf(paths[i%len(paths)], func(chunk []byte, _ int) { _, _ = out.Write(chunk) }) // Flush reports a failure
	}
	return err
}
