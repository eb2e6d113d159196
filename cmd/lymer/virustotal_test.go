package main

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// lookUpLog has an intruder's program dump credentials, look up two names and connect to them.
func lookUpLog() []byte {
	var log bytes.Buffer
	for i, fields := range []string{
		`"EventID":1,"CommandLine":"rundll32 comsvcs.dll, MiniDump 600 c:\\users\\public\\b full","Hashes":"MD5=0123456789ABCDEF0123456789ABCDEF"`,
		`"EventID":22,"QueryName":"cdn.example.net","QueryResults":"11.0.0.1;"`,
		`"EventID":22,"QueryName":"files.acme.org","QueryResults":"11.0.0.2;"`,
		`"EventID":3,"Initiated":"true","DestinationIp":"11.0.0.1","DestinationPort":"443"`,
		`"EventID":3,"Initiated":"true","DestinationIp":"11.0.0.2","DestinationPort":"443"`,
	} {
		fmt.Fprintf(&log, `{"Channel":"Microsoft-Windows-Sysmon/Operational","Hostname":"ws-1","@timestamp":"2026-03-02T09:00:0%dZ",`+
			`"User":"CORP\\clerk","ProcessId":"40","Image":"C:\\Users\\Public\\rundll32.exe",%s}`+"\n", i, fields)
	}
	return log.Bytes()
}

func TestHuntAsksVirusTotal(t *testing.T) {
	const key = "a-key-for-tests"
	const signIn = `{"time":"2026-03-02T08:00:00Z","text":"signed in as ann@acme.org"}` + "\n"
	for _, c := range []struct {
		name, key, flag string
		piped           bool
		reply, status   int
		domains, result string
	}{
		{"not unless asked", key, "--virustotal=false", false, 200, 0, "", "files.acme.org"},
		{"no key", "", "--virustotal", false, 200, statusUsage, "", ""},
		{"verdicts", key, "--virustotal", false, 200, 0, "/domains/example.net", "3 of 60 engines call example.net malicious"},
		{"piped logs", key, "--virustotal", true, 200, 0, "", "no name is sent"},
		{"over quota", key, "--virustotal", true, 429, 0, "", "HTTP 429"},
	} {
		t.Run(c.name, func(t *testing.T) {
			var asked []string
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				asked = append(asked, r.URL.Path)
				w.WriteHeader(c.reply)
				fmt.Fprint(w, `{"data":{"attributes":{"last_analysis_stats":{"malicious":3,"undetected":57}}}}`)
			}))
			t.Setenv("VT_API_KEY", c.key)
			for _, cache := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
				t.Setenv(cache, t.TempDir())
			}
			logs, out := t.TempDir(), t.TempDir()
			for name, log := range map[string][]byte{"sysmon.jsonl": lookUpLog(), "app.jsonl": []byte(signIn)} {
				if err := os.WriteFile(filepath.Join(logs, name), log, 0o600); err != nil {
					t.Fatal(err)
				}
			}
			if c.piped {
				logs = "-"
			}
			var shown bytes.Buffer
			status := run([]string{"hunt", logs, "--out", out, "--compromised", "ws-1", c.flag, "--virustotal-api", server.URL, "--virustotal-wait", "0s"},
				bytes.NewReader(lookUpLog()), &shown, &shown)
			server.Close()

			result, _ := os.ReadFile(filepath.Join(out, "incidents.json"))
			if status != c.status || !bytes.Contains(result, []byte(c.result)) || strings.Contains(string(result)+shown.String(), key) {
				t.Errorf("exit status %d\n%s\n%s", status, &shown, result)
			}
			if wanted := c.flag == "--virustotal" && c.key != ""; wanted != (len(asked) > 0) {
				t.Errorf("asked %q", asked)
			}
			domains := slices.DeleteFunc(asked, func(path string) bool { return !strings.HasPrefix(path, "/domains/") })
			if strings.Join(domains, " ") != c.domains {
				t.Errorf("asked %q", domains)
			}
		})
	}
}
