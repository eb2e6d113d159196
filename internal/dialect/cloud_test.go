package dialect

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"lymer/internal/event"
	"lymer/internal/source"
	"lymer/internal/source/csv"
	"lymer/internal/source/json"
	"lymer/internal/source/otlp"
)

// A cloudSink classifies events as a user nine hours east of UTC would have them.
type cloudSink struct {
	testing.TB
	reader   *Reader
	calendar event.Calendar
	visit    func(e *event.Event, a *event.Activity, kept bool)
	activity event.Activity
}

func (s *cloudSink) Event(e *event.Event) {
	e.Calendar = cmp.Or(e.Calendar, &s.calendar)
	s.reader.Classify(e)
	kept := s.reader.Describe(e, &s.activity)
	if !kept {
		s.reader.Context(e, &s.activity)
	}
	s.visit(e, &s.activity, kept)
}

func (s *cloudSink) Problem(p source.Problem) { s.Log(p) }

func readCloud(t testing.TB, text string, visit func(e *event.Event, a *event.Activity, kept bool)) {
	sink := &cloudSink{TB: t, reader: NewReader(), calendar: event.Calendar{Zone: time.FixedZone("east", 9*3600)}, visit: visit}
	for _, format := range []source.Format{otlp.Format{}, json.Format{}, csv.Format{}} {
		if format.Recognise([]byte(text[:min(len(text), source.HeadSize)])) {
			splitter, decoder := format.NewSplitter(strings.NewReader(text), sink.calendar), format.NewDecoder()
			for batch := new(source.Batch); splitter.Next(batch) == nil; {
				decoder.Decode(batch, sink)
			}
			return
		}
	}
}

// cloudFacts lists what is known about a log's events, each as name=value.
func cloudFacts(t testing.TB, text string) (facts []string) {
	verbs := map[event.Verb]string{
		event.Observed: "observed", event.Called: "called", event.Denied: "denied", event.LoggedOn: "logged on", event.Refused: "refused",
		event.CreatedAccount: "created", event.ChangedAccount: "changed", event.Granted: "granted", event.Requested: "requested",
	}
	readCloud(t, text, func(e *event.Event, a *event.Activity, kept bool) {
		for name, value := range map[string]string{
			"channel": e.Channel, "time": e.Time.Format(time.TimeOnly), "id": e.ID, "host": a.Host, "kept": strconv.FormatBool(kept),
			"categories": strings.Join(e.Kind.Categories, " "), "cloud": strconv.FormatBool(a.Via == event.Cloud), "verb": verbs[a.Verb],
			"account": a.Account, "credential": a.Credential, "identity": a.Identity, "target": a.Target, "detail": a.Detail,
			"peer": a.Peer, "peer name": a.PeerName, "client": a.Client,
		} {
			facts = append(facts, name+"="+value)
		}
		for i := range e.Fields {
			for f := range e.Members(e.Fields[i].Name.Key) {
				facts = append(facts, "."+strings.ToLower(f.Name.Text)+"="+e.Text(f))
			}
		}
	})
	slices.Sort(facts)
	return slices.Compact(facts)
}

// cloudCases reads blocks of a name, a log, and the facts that it must give, each after "> ".
func cloudCases(t testing.TB) (names, logs []string, facts [][]string) {
	text, err := os.ReadFile("testdata/cloud.txt")
	if err != nil {
		t.Fatal(err)
	}
	for block := range strings.SplitSeq(strings.TrimSpace(string(text)), "\n\n") {
		name, rest, _ := strings.Cut(block, "\n")
		parts := strings.Split(strings.ReplaceAll(rest, "\n> ", " | "), " | ")
		names, logs, facts = append(names, name), append(logs, parts[0]+"\n"), append(facts, parts[1:])
	}
	return names, logs, facts
}

func TestCloudRecords(t *testing.T) {
	names, logs, facts := cloudCases(t)
	for i, name := range names {
		t.Run(name, func(t *testing.T) {
			got := cloudFacts(t, logs[i])
			for _, want := range facts[i] {
				if !slices.Contains(got, want) {
					subject, _, _ := strings.Cut(want, "=")
					t.Errorf("want %s, got %q", want, slices.DeleteFunc(slices.Clone(got), func(fact string) bool { return !strings.HasPrefix(fact, subject+"=") }))
				}
			}
		})
	}
}

func TestCloudTrailEnvelopesChangeNothing(t *testing.T) {
	const record = `{"eventVersion":"1.08","eventTime":"2026-03-02T09:14:07Z","eventSource":"s3.amazonaws.com","eventName":"ListBuckets","eventID":"e-1"}`
	want := cloudFacts(t, record)
	for name, text := range map[string]string{
		"delivery file": `{"Records":[` + record + `]}`,
		"lookup-events": fmt.Sprintf(`{"Events":[{"EventId":"e-1","EventName":"ListBuckets","CloudTrailEvent":%q}],"NextToken":"n"}`, record),
		"EventBridge":   `{"detail-type":"AWS API Call via CloudTrail","time":"2026-03-02T09:15:00Z","detail":` + record + `}`,
		"CloudWatch":    fmt.Sprintf(`{"events":[{"timestamp":1772443000000,"message":%q}]}`, record),
	} {
		if got := cloudFacts(t, text); !slices.Equal(got, want) || !slices.Contains(got, "id=e-1") {
			t.Errorf("%s gives %q", name, got)
		}
	}
}

func TestCallerAddress(t *testing.T) {
	for text, want := range map[string]string{
		"203.0.113.9:4431": "203.0.113.9", "[2001:db8::1]:443": "2001:db8::1", "2001:db8::1": "2001:db8::1", "::ffff:203.0.113.9": "203.0.113.9",
		"::1": "", "<null>": "", "AWS Internal": "", "ec2.amazonaws.com": "", "999.1.1.1": "",
	} {
		if got := callerAddress(text); got != want {
			t.Errorf("%q gives %q", text, got)
		}
	}
}

func FuzzCloudRecords(f *testing.F) {
	_, logs, _ := cloudCases(f)
	for _, text := range logs {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		readCloud(t, text, func(_ *event.Event, a *event.Activity, _ bool) {
			if a.Via == event.Cloud && a.Host == "" {
				t.Error("a cloud's event has no tenant")
			}
		})
	})
}

func BenchmarkCloudRecords(b *testing.B) {
	_, logs, _ := cloudCases(b)
	logs = slices.DeleteFunc(logs, func(text string) bool { return text[0] != '{' || otlp.Format{}.Recognise([]byte(text)) })
	text := strings.Repeat(strings.Join(logs, ""), 1000)
	b.SetBytes(int64(len(text)))
	b.ReportAllocs()
	for b.Loop() {
		readCloud(b, text, func(*event.Event, *event.Activity, bool) {})
	}
}
