package dialect_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"lymer/internal/corpus"
)

// auditStamps counts the distinct stamps in a log, and the records that have none.
func auditStamps(t *testing.T, path string) int {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	stamps := regexp.MustCompile(`msg=(audit\([0-9.:]+\)|\?)`).FindAllString(string(data), -1)
	slices.Sort(stamps)
	return len(slices.Compact(stamps))
}

func TestEveryLinuxLogInTheCorpusIsRead(t *testing.T) {
	const syslogChannels = "syslog sshd sudo su cron accounts auditd"
	rows := func(t *testing.T, path string) int { return networkLines(t, path) - 1 }
	for _, set := range []struct {
		channels string
		count    func(*testing.T, string) int
		patterns string
	}{
		{"auditd", auditStamps, "formats/auditd/* unlabelled/linux-auditd/* benign/*/*/audit.log campaigns/*/logs/*/audit.log campaigns/*/logs/*/*/audit/audit.log " +
			"techniques/otrf*/sh_*.log techniques/splunk-attack-data/*/linux_*/*.log techniques/splunk-attack-data/*/linux_auditd*/*"},
		{"auditd", networkLines, "techniques/otrf*/syslog_auoms*"},
		{"auditbeat", networkLines, "formats/auditbeat/*"},
		{"sshd", networkLines, "formats/sshd/* unlabelled/loghub-openssh/*"},
		{syslogChannels, networkLines, "unlabelled/linux-auth-log/* network/linux-auth/*.gz benign/*/*/auth.log formats/journald-json/* " +
			"campaigns/*/logs/*/*/auth.log campaigns/*/logs/*/*/kern.log campaigns/*/logs/docker/*/syslog"},
		{"sudo", rows, "formats/sentinel-csv/syslog*"},
		{"Linux-Sysmon/Operational", networkLines, "techniques/otrf*/syslog_sysmon* techniques/splunk-attack-data/*/*/sysmon_linux* techniques/splunk-attack-data/linux_*/*"},
		{"falco", networkLines, "formats/falco/*"},
		{"web", networkLines, "campaigns/*/logs/*/*/container-json.log"},
	} {
		for pattern := range strings.FieldsSeq(set.patterns) {
			t.Run(pattern, func(t *testing.T) {
				paths, _ := filepath.Glob(corpus.Path(t, pattern))
				if len(paths) == 0 {
					t.Fatal("no such logs")
				}
				for _, path := range paths {
					got, total := networkChannels(t, path, ""), 0
					for channel := range strings.FieldsSeq(set.channels) {
						total += got[channel]
					}
					if want := set.count(t, path); total != want {
						t.Errorf("%s: got %v, want %d events of %s", path, got, want, set.channels)
					}
				}
			})
		}
	}
}
