package event

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"
)

func TestCalendarReadsEachSpelling(t *testing.T) {
	near := func() (time.Time, string) { return time.Date(2027, 1, 5, 0, 0, 0, 0, time.UTC), "" }
	c := Calendar{Zone: time.UTC, Near: near}
	for text, want := range map[string]string{
		"2026-03-02 9:14:07 PM":            "2026-03-02T21:14:07Z",
		"2026-03-02 12:14:07 AM":           "2026-03-02T00:14:07Z",
		"2026/3/2 9:14":                    "2026-03-02T09:14:00Z",
		"2026年3月2日 午後 9:14:07":             "2026-03-02T21:14:07Z",
		"20260302T091407.5Z":               "2026-03-02T09:14:07.5Z",
		"20260302091407":                   "2026-03-02T09:14:07Z",
		"2.3.2026 09:14:07":                "2026-03-02T09:14:07Z",
		"3/13/26, 9:14:07.250 p.m.":        "2026-03-13T21:14:07.25Z",
		"13/03/2026-09:14:07":              "2026-03-13T09:14:07Z",
		"[02/Mar/2026:02:14:07 -0700]":     "2026-03-02T09:14:07Z",
		"Monday, March 2nd, 2026 9:14 AM":  "2026-03-02T09:14:00Z",
		"Mon Mar  2 04:14:07 EST 2026":     "2026-03-02T09:14:07Z",
		"Mar 2, 2026 @ 14:44:07 GMT+05:30": "2026-03-02T09:14:07Z",
		"Dec 30 09:14:07":                  "2026-12-30T09:14:07Z",
		"Jan  2 09:14:07":                  "2027-01-02T09:14:07Z",
		"02/03/2026 09:14:07":              "",
		"30 Feb 2026 09:14":                "",
		"2026-03-02":                       "",
		"lunch at 12:30 on 2 March":        "",
	} {
		if got, ok := c.Parse(text); ok != (want != "") || ok && got.Format(time.RFC3339Nano) != want {
			t.Errorf("%q: got %v, %v", text, got, ok)
		}
	}
}

func TestAnyTimeSurvivesEachLayout(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for layout, order := range map[string]DateOrder{
		"1/2/2006 3:04:05 PM": MonthFirst, "02/01/06 15:04:05": DayFirst, "2.1.2006 15:04:05": UnknownOrder,
		time.RFC1123Z: UnknownOrder, time.ANSIC: UnknownOrder, "02-Jan-2006 15:04:05": UnknownOrder,
	} {
		for range 500 {
			want := time.Unix(random.Int64N(3e9), 0).UTC()
			if got, _ := (&Calendar{Zone: time.UTC, Order: order}).Parse(want.Format(layout)); !got.Equal(want) {
				t.Fatalf("%q: got %v", want.Format(layout), got)
			}
		}
	}
}

func TestSurveySettlesTheOrder(t *testing.T) {
	for name, c := range map[string]struct {
		dates       string
		given, want DateOrder
		note        string
	}{
		"one date shows it":      {"2/3/2026 9:00,13/3/2026 9:00", UnknownOrder, DayFirst, ""},
		"days follow each other": {"1/3/2026 9:00,2/3/2026 9:00,3/3/2026 9:00", UnknownOrder, DayFirst, "--date-order mdy"},
		"American habits":        {"2/3/2026 9:00 PM", UnknownOrder, MonthFirst, "--date-order dmy"},
		"other habits":           {"02/03/2026 21:00", UnknownOrder, DayFirst, "--date-order mdy"},
		"the user has said":      {"02/03/2026 21:00", MonthFirst, MonthFirst, ""},
		"the file disagrees":     {"02/03/2026 21:00,13/03/2026 21:00", MonthFirst, MonthFirst, "some times are wrong"},
		"nothing to settle":      {"2026-03-02 21:00", UnknownOrder, UnknownOrder, ""},
	} {
		var survey DateSurvey
		for text := range strings.SplitSeq(c.dates, ",") {
			survey.Add(text)
		}
		calendar := Calendar{Zone: time.UTC, Order: c.given}
		survey.Settle(&calendar)
		if note := strings.Join(survey.Notes(&calendar), ""); calendar.Order != c.want || !strings.Contains(note, c.note) || c.note == "" && note != "" {
			t.Errorf("%s: got %q, with the note %q", name, calendar.Order, note)
		}
	}
}

func TestSysmonShowsZoneAndOrder(t *testing.T) {
	const stamp = "2/3/2026 6:14:08 PM"
	var survey DateSurvey
	survey.Add(stamp)
	survey.Compare(stamp, "Process Create:\nUtcTime: 2026-03-02 09:14:07.900\n")
	calendar := Calendar{Zone: time.UTC}
	survey.Settle(&calendar)
	if got, _ := calendar.Parse(stamp); got.Format(time.DateTime) != "2026-03-02 09:14:08" || !strings.Contains(survey.ZoneNotes(&calendar)[0], "UTC+09:00") {
		t.Errorf("got %v, with the note %q", got, survey.ZoneNotes(&calendar))
	}
}

func FuzzCalendar(f *testing.F) {
	f.Add("Mon Mar  2 04:14:07 EST 2026")
	f.Add("3/13/26, 9:14:07.250 p.m. +01:00")
	f.Add("20260302T091407.5Z")
	f.Fuzz(func(t *testing.T, text string) {
		_, ok := (&Calendar{Zone: time.UTC, Order: DayFirst, Year: 2000}).Parse(text)
		if new(DateSurvey).Add(text) && !ok {
			t.Errorf("%q is a time to the survey only", text)
		}
	})
}

func BenchmarkCalendar(b *testing.B) {
	c := Calendar{Zone: time.UTC, Order: MonthFirst}
	for name, text := range map[string]string{"year first": "2026-03-02T09:14:07.1234567Z", "month first": "3/2/2026 9:14:07 PM"} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				c.Parse(text)
			}
		})
	}
}
