package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"lymer/internal/corpus"
)

func sigmaHQ(t *testing.T) []string {
	var flags []string
	for _, part := range []string{"rules", "rules-emerging-threats", "rules-threat-hunting"} {
		flags = append(flags, "--rules", corpus.Path(t, "rules", part))
	}
	return flags
}

func withEachRuleSet(t *testing.T, test func(t *testing.T, rules []string)) {
	t.Run("built-in", func(t *testing.T) { test(t, nil) })
	t.Run("SigmaHQ", func(t *testing.T) { test(t, sigmaHQ(t)) })
}

func TestBenignWindowsLogsRaiseNoIncident(t *testing.T) {
	withEachRuleSet(t, func(t *testing.T, rules []string) {
		for _, name := range []string{"windows10-clean-vm", "windows10-daily-use"} {
			if result, _ := hunt(t, append(rules, corpus.Path(t, "benign", name))...); len(result.Incidents) > 0 || len(result.Leads) > 5 {
				t.Errorf("%s: %d incidents and %d leads", name, len(result.Incidents), len(result.Leads))
			}
		}
	})
}

func TestWindowsCampaignsAreFound(t *testing.T) {
	withEachRuleSet(t, func(t *testing.T, rules []string) {
		for _, name := range []string{
			"aptsimulator-win10", "marvel-dc-dcsync", "otrf-lsass-campaign-01", "otrf-lsass-campaign-02", "otrf-lsass-campaign-03",
			"otrf-lsass-campaign-05", "otrf-theshire-empire-3-days", "silence-of-the-ram", "sql-jerry-usb-winrm", "szechuan-sauce-dc",
		} {
			var truth struct {
				Events int
				Hosts  []string `json:"hosts_compromised"`
			}
			readJSON(t, corpus.Path(t, "campaigns", name, "truth.json"), &truth)
			result, _ := hunt(t, append(rules, corpus.Path(t, "campaigns", name, "logs"))...)
			named := func(host string) bool { return slices.Contains(shortNames(result.Incidents[0].Hosts), host) }
			if result.Events != truth.Events || len(result.Incidents) == 0 || !slices.ContainsFunc(shortNames(truth.Hosts), named) {
				t.Errorf("%s: %d of %d events, and no first incident on %v", name, result.Events, truth.Events, truth.Hosts)
			}
		}
	})
}

func TestRealHuntIsTheSameForAnyOrderAndThreadCount(t *testing.T) {
	var logs []string
	for _, name := range []string{"sql-jerry-usb-winrm", "otrf-lsass-campaign-02", "szechuan-sauce-dc", "aptsimulator-win10"} {
		logs = append(logs, corpus.Path(t, "campaigns", name, "logs"))
	}
	_, first := hunt(t, slices.Concat(sigmaHQ(t), logs, []string{"--threads", "5"})...)
	slices.Reverse(logs)
	_, second := hunt(t, slices.Concat(sigmaHQ(t), logs, []string{"--threads", "1"})...)
	for _, name := range []string{"incidents.json", "alerts.jsonl", "timeline.csv", "iocs.csv", "report.html"} {
		a, _ := os.ReadFile(filepath.Join(first, name))
		b, _ := os.ReadFile(filepath.Join(second, name))
		if len(a) == 0 || !bytes.Equal(a, b) {
			t.Errorf("%s differs", name)
		}
	}
}

// alertsOf lists each alert by what must not depend on the form of the log.
func alertsOf(t *testing.T, logs ...string) (alerts []string) {
	for line := range bytes.Lines(mustRun(t, slices.Concat([]string{"scan", "--min-level", "informational"}, sigmaHQ(t), logs)...)) {
		var alert struct{ ID, Time, Title, Host, Account string }
		if err := json.Unmarshal(line, &alert); err != nil {
			t.Fatal(err)
		}
		alerts = append(alerts, fmt.Sprint(alert))
	}
	slices.Sort(alerts)
	return alerts
}

func TestEventsOutputGivesTheSameAlertsAsItsSource(t *testing.T) {
	logs := []string{corpus.Path(t, "campaigns", "aptsimulator-win10", "logs"), corpus.Path(t, "techniques", "evtx-to-mitre-attack")}
	exported := filepath.Join(t.TempDir(), "events.jsonl")
	if err := os.WriteFile(exported, mustRun(t, append([]string{"events"}, logs...)...), 0o600); err != nil {
		t.Fatal(err)
	}
	want, got := alertsOf(t, logs...), alertsOf(t, exported)
	if len(want) < 1000 || !slices.Equal(got, want) {
		t.Errorf("%d alerts from EVTX and %d from its export; only in the first: %.600s", len(want), len(got),
			fmt.Sprint(slices.DeleteFunc(want, func(alert string) bool { return slices.Contains(got, alert) })))
	}
}
