package simulate

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A provider is a part of Windows that writes to a channel.
type provider struct{ name, channel string }

var (
	security       = provider{"Microsoft-Windows-Security-Auditing", "Security"}
	eventLog       = provider{"Microsoft-Windows-Eventlog", "Security"}
	serviceControl = provider{"Service Control Manager", "System"}
	sysmon         = provider{"Microsoft-Windows-Sysmon", "Microsoft-Windows-Sysmon/Operational"}
	scriptEngine   = provider{"Microsoft-Windows-PowerShell", "Microsoft-Windows-PowerShell/Operational"}
	remoteDesktop  = provider{"Microsoft-Windows-TerminalServices-LocalSessionManager", "Microsoft-Windows-TerminalServices-LocalSessionManager/Operational"}
)

// fields are alternating names and values.
type fields = []string

type record struct {
	provider
	time    time.Time
	id      int
	payload fields
}

// log records an event, which takes a moment.
func (h *host) log(p provider, id int, payload ...fields) {
	h.records = append(h.records, record{p, h.now, id, slices.Concat(payload...)})
	h.wait(4 * time.Millisecond)
}

// save writes a file for each channel, as a log forwarder would have. So clearing a log loses nothing.
func (h *host) save(dir string) error {
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return err
	}
	slices.SortStableFunc(h.records, func(a, b record) int { return cmp.Or(cmp.Compare(a.channel, b.channel), a.time.Compare(b.time)) })
	for rest := h.records; len(rest) > 0; {
		count := slices.IndexFunc(rest, func(r record) bool { return r.channel != rest[0].channel })
		if count < 0 {
			count = len(rest)
		}
		name, _, _ := strings.Cut(strings.TrimPrefix(rest[0].channel, "Microsoft-Windows-"), "/")
		if err := h.saveChannel(filepath.Join(dir, name+".jsonl"), rest[:count]); err != nil {
			return err
		}
		rest = rest[count:]
	}
	return nil
}

func (h *host) saveChannel(path string, records []record) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	out := bufio.NewWriterSize(file, 64<<10)
	firstNumber := 1000 + h.random.IntN(90000)
	for i, r := range records {
		fmt.Fprintf(out, `{"@timestamp":"%s","Hostname":"%s","Channel":"%s","SourceName":"%s","EventID":%d,"RecordNumber":%d`,
			r.time.Format("2006-01-02T15:04:05.000Z"), h.fullName(), r.channel, r.name, r.id, firstNumber+i)
		for field := range slices.Chunk(r.payload, 2) {
			value, _ := json.Marshal(field[1]) // cannot fail for a string
			fmt.Fprintf(out, `,"%s":%s`, field[0], value)
		}
		fmt.Fprint(out, "}\n")
	}
	return errors.Join(out.Flush(), file.Close())
}
