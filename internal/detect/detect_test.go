package detect

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"lymer/internal/event"
)

// A script is a stream of activities in the making.
type script []event.Activity

func (s script) then(after time.Duration, a event.Activity) script {
	a.Time, a.ID, a.Host = time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC), uint64(len(s)), "srv.corp.example"
	if len(s) > 0 {
		a.Time = s[len(s)-1].Time.Add(after)
	}
	return append(slices.Clip(s), a)
}

func (s script) repeat(times int, every time.Duration, next func(i int) event.Activity) script {
	for i := range times {
		s = s.then(every, next(i))
	}
	return s
}

func logon(verb event.Verb, user any, from string) event.Activity {
	return event.Activity{Verb: verb, Via: event.Network, Account: fmt.Sprint(`CORP\u`, user), Peer: from}
}

func run(command string) event.Activity {
	name, _, _ := strings.Cut(command, " ")
	return event.Activity{Verb: event.Started, Account: `CORP\ann`, Process: event.Process{Image: `C:\Windows\System32\` + name + ".EXE"}, Detail: command}
}

func commands(every time.Duration, lines ...string) script {
	return script{}.repeat(len(lines), every, func(i int) event.Activity { return run(lines[i]) })
}

func connections(format string, times int) script {
	return script{}.repeat(times, time.Second, func(i int) event.Activity {
		return event.Activity{Verb: event.Connected, Peer: fmt.Sprintf(format, i+1), Port: 445, Process: event.Process{Image: "a.exe"}}
	})
}

func flows(from func(i int) string) script {
	return script{}.repeat(60, time.Second, func(i int) event.Activity {
		return event.Activity{Verb: event.Connected, Via: event.Wire, Address: from(i), Peer: fmt.Sprint("10.0.0.", i), Port: 22}
	})
}

type scenario struct {
	name   string
	script script
	want   string // the ids of the rules, in the order raised
}

func scenarios() []scenario {
	const there, elsewhere = "10.0.0.9", "10.0.0.8"
	wrong := func(int) event.Activity { return logon(event.Refused, 0, there) }
	each := func(verb event.Verb) func(int) event.Activity {
		return func(i int) event.Activity { return logon(verb, i, there) }
	}
	retry := func(i int) event.Activity { return logon([]event.Verb{event.Refused, event.LoggedOn}[i%2], i/2, there) }
	twoLogs := func(i int) event.Activity {
		a := wrong(i)
		a.Code = uint32(i % 2)
		return a
	}
	exportedTwice := func(i int) event.Activity {
		a := wrong(i)
		a.File = []string{"a.csv", "a.evtx"}[i%2]
		return a
	}
	mistypes := logon(event.Refused, 0, elsewhere)
	guessed, success := script{}.repeat(30, time.Second, wrong), logon(event.LoggedOn, 0, there)
	return append(cloudScenarios(), []scenario{
		{"guessing", guessed, "password-guessing"},
		{"guessing that succeeds", guessed.then(time.Second, success), "password-guessed password-guessing"},
		{"the owner logs on meanwhile", guessed.then(time.Second, logon(event.LoggedOn, 0, elsewhere)), "password-guessing"},
		{"the owner mistypes meanwhile", guessed.then(time.Second, mistypes).then(time.Second, logon(event.LoggedOn, 0, elsewhere)), "password-guessing"},
		{"mistakes exported twice", script{}.repeat(20, time.Second/2, exportedTwice).then(time.Second, success), ""},
		{"a success the next day", guessed.then(24*time.Hour, success), "password-guessing"},
		{"typing mistakes", script{}.repeat(5, 5*time.Second, wrong).then(time.Second, success), ""},
		{"mistakes logged twice", script{}.repeat(16, time.Second, twoLogs).then(time.Second, success), ""},
		{"a stale password", script{}.repeat(200, 5*time.Minute, wrong).then(time.Second, success), ""},
		{"spraying that succeeds", script{}.repeat(20, time.Minute, each(event.Refused)).then(time.Second, success), "password-spraying password-sprayed"},
		{"a gateway's users mistype", script{}.then(0, logon(event.LoggedOn, 99, there)).repeat(40, 4*time.Minute, retry), ""},
		{"three accounts", script{}.repeat(3, time.Second, each(event.LoggedOn)), "many-accounts many-accounts many-accounts"},
		{"three accounts by trial", script{}.repeat(6, time.Second, retry), "many-accounts many-accounts many-accounts tried-accounts"},
		{"a shared desk", script{}.repeat(3, 20*time.Minute, each(event.LoggedOn)), ""},
		{"looking around", commands(time.Minute, "whoami", "net user /domain", "ipconfig", "tasklist", "netstat"), "discovery-burst"},
		{"mending the network", commands(time.Second, "ipconfig", "arp", "route", "nbtstat", "netstat", "net use"), ""},
		{"looking around all day", commands(time.Hour, "whoami", "net user", "ipconfig", "tasklist"), ""},
		{"a sweep", connections("10.0.0.%d", 60), "network-scan"},
		{"looking around on Linux", script{}.repeat(4, time.Second, func(i int) event.Activity {
			return event.Activity{Verb: event.Started, Process: event.Process{Image: "/usr/bin/" + []string{"id", "uname", "ps", "ss"}[i]}}
		}), "discovery-burst"},
		{"a sweep on the wire", flows(func(int) string { return there }), "network-scan"},
		{"many machines on the wire", flows(func(i int) string { return fmt.Sprint("10.0.1.", i) }), ""},
		{"browsing", connections("203.0.113.%d", 60), ""},
	}...)
}

// play feeds a script through borrowed memory, as the pipeline does, and calls between after each activity.
func play(s script, between func(*Tracker) *Tracker) (ids, summaries []string) {
	emit := func(a *event.Alert) {
		ids = append(ids, a.Rule.ID)
		summaries = append(summaries, fmt.Sprint(a.ID, a.Account, a.Details.Get(Summary)))
	}
	tracker := NewTracker()
	for _, a := range s {
		buffer := a.Append(nil)
		a.Decode(buffer)
		tracker.Observe(&a, emit)
		clear(buffer)
		tracker = between(tracker)
	}
	tracker.Finish(emit)
	return ids, summaries
}

// TestDetectors is the suite that every detector passes: it finds what it should,
// keeps nothing borrowed, and loses nothing by being saved and restored at any point.
func TestDetectors(t *testing.T) {
	restart := func(old *Tracker) *Tracker {
		saved, err := json.Marshal(old)
		restored := NewTracker()
		if err != nil || json.Unmarshal(saved, restored) != nil {
			t.Fatalf("cannot restore %s: %v", saved, err)
		}
		return restored
	}
	for _, c := range scenarios() {
		t.Run(c.name, func(t *testing.T) {
			ids, summaries := play(c.script, func(same *Tracker) *Tracker { return same })
			if got := strings.Join(ids, " "); got != c.want {
				t.Errorf("raised %q, want %q", got, c.want)
			}
			if strings.Contains(strings.Join(summaries, ""), "\x00") {
				t.Errorf("borrowed text was kept: %q", summaries)
			}
			if _, again := play(c.script, restart); !slices.Equal(again, summaries) {
				t.Errorf("with restarts %q, without %q", again, summaries)
			}
		})
	}
}

func TestEveryDetectorHasAScenario(t *testing.T) {
	raised := map[string]bool{}
	for _, c := range scenarios() {
		tracker, emit := NewTracker(), func(a *event.Alert) { raised[a.Rule.Detector] = true }
		for _, a := range c.script {
			tracker.Observe(&a, emit)
		}
		tracker.Finish(emit)
	}
	for _, d := range detectors() {
		if !raised[d.name] {
			t.Errorf("no scenario makes the %s detector raise an alert", d.name)
		}
	}
}

func TestManyKeysNeitherGrowMemoryNorHideAnActiveAttack(t *testing.T) {
	tracker, guessed := NewTracker(), false
	emit := func(a *event.Alert) { guessed = guessed || a.Rule == guessedRule }
	observe := func(a event.Activity) { tracker.Observe(&a, emit) }
	for i := range 3 * maxKeys {
		observe(logon(event.Refused, i+1, fmt.Sprint("decoy", i)))
		if i%100 == 0 {
			observe(logon(event.Refused, 0, "10.0.0.9"))
		}
	}
	observe(logon(event.LoggedOn, 0, "10.0.0.9"))
	for _, table := range tracker.tables {
		if len(table.byKey) > maxKeys {
			t.Errorf("%s holds %d keys", table.name, len(table.byKey))
		}
	}
	if !guessed || len(tracker.Notes()) == 0 {
		t.Errorf("attack found: %v; notes: %q", guessed, tracker.Notes())
	}
}

func TestRestoreRefusesBadState(t *testing.T) {
	for name, saved := range map[string]string{
		"another version": `{"guessing": {"Version": 99}}`,
		"no state":        `{"guessing": {"Version": 1, "Entries": [{"State": null}]}}`,
		"a key twice":     `{"guessing": {"Version": 1, "Entries": [{}, {}]}}`,
	} {
		if err := json.Unmarshal([]byte(saved), NewTracker()); err == nil || !strings.Contains(err.Error(), "guessing") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func BenchmarkObserve(b *testing.B) {
	tracker, stream := NewTracker(), script{run("svchost"), logon(event.LoggedOn, 0, "10.0.0.9"), connections("10.0.0.%d", 1)[0]}
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		tracker.Observe(&stream[i%len(stream)], func(*event.Alert) {})
	}
}
