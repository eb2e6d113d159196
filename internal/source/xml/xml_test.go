package xml

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"lymer/internal/event"
	"lymer/internal/source/sourcetest"
)

const (
	system = `<Event xmlns='x'><System><Provider Name='P'/><EventID>7</EventID><Correlation/><Security UserID=''/></System>`
	header = "|Provider_Name=P|EventID=7"
	sample = system + `<EventData><Data Name='A'>1</Data></EventData></Event>`

	classic       = "03/13/2026 09:14:07 PM\r\nLogName=System\r\nSourceName=P\r\nEventCode=7\r\nMessage=a\r\n\r\n1 <Event>\r\n"
	classicFields = header + "|Channel=System|Message=a\r\n\r\n1 <Event>"
)

func TestEachWrappingGivesTheSameEvents(t *testing.T) {
	want := []string{"1" + header + "|A=1", "2" + header + "|A=1"}
	for name, text := range map[string]string{
		"no root":       sample + "\r\n" + sample,
		"Event Viewer":  "<?xml version=\"1.0\"?>\n<Events>" + sample + sample + "</Events>",
		"another root":  "<Log>\n" + sample + sample + "\n</Log>\n",
		"indented":      strings.ReplaceAll(sample+sample, "><", ">\n  <"),
		"pasted":        strings.NewReplacer("<Event", "- <Event", "<System", "\n- <System").Replace(strings.Repeat(strings.ReplaceAll(sample, "<EventID>7", "<!-- > --><EventID>7"), 2)),
		"a title":       "Logons\n\n" + sample + "\n# more\n" + sample,
		"double quotes": strings.ReplaceAll(sample+sample, "'", `"`),
	} {
		if got := sourcetest.ReadAll(Format{}, text); !(Format{}).Recognise([]byte(text)) || !slices.Equal(got.Events, want) || got.Problems != nil {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestFieldsAreThoseOfEVTX(t *testing.T) {
	for body, want := range map[string]string{
		`<EventData><Data Name="New Value">&lt;a&#x3e;&amp;&copy</Data><Data Name="B"/></EventData>`:   "NewValue=<a>&&copy|B=",
		`<EventData><Data>a</Data><Data><![CDATA[</Data>&lt;]]></Data><Binary>00</Binary></EventData>`: "Binary=00|Data=a\n</Data>&lt;",
		`<EventData><Data Name='A'>if a <b> c</Data></EventData>`:                                      "A=if a <b> c",
		`<UserData><Cleared xmlns='y'><Channel>C</Channel><Aux Name='n'/></Cleared></UserData>`:        "Channel=C|Aux_Name=n|Aux=",
		`<RenderingInfo Culture='en'><Message>m</Message><Level>Info</Level></RenderingInfo>`:          "RenderingInfo_Culture=en|Message=m|RenderingInfo_Level=Info",
		`<System><TimeCreated SystemTime='2026-03-02 09:14:07'/><Keywords>0x0010</Keywords></System>`:  "TimeCreated_SystemTime=2026-03-02 09:14:07|Keywords=0x10",
	} {
		if got := sourcetest.ReadAll(Format{}, system+body+"</Event>"); !slices.Equal(got.Events, []string{"1" + header + "|" + want}) {
			t.Errorf("%s: got %q", body, got)
		}
	}
}

func TestDamageCostsOnlyItsEvent(t *testing.T) {
	for name, c := range map[string]struct{ damage, problem string }{
		"cut short":  {sample[:len(sample)-25], "cut short"},
		"stray text": {"a\nb\n", "no event"},
		"no id":      {"<Event><System></System></Event>", "no EventID"},
		"deep":       {system + strings.Repeat("<a>", 100) + "</Event>", "nest more than"},
		"wide":       {system + "<EventData>" + strings.Repeat("<Data/>", maxFields+1) + "</EventData></Event>", "more fields"},
		"long":       {system + strings.Repeat("x", 3*maxRecord) + "</Event>\n", "longer than"},
	} {
		got := sourcetest.ReadAll(Format{}, sample+"\n"+c.damage+sample)
		if len(got.Events) != 2 || len(got.Problems) != 1 || !strings.HasPrefix(got.Problems[0], "line 2: ") || !strings.Contains(got.Problems[0], c.problem) {
			t.Errorf("%s: got %.200q", name, got)
		}
	}
	if got := sourcetest.ReadAll(Format{}, "<Events>"+sample); len(got.Events) != 1 || len(got.Problems) != 1 {
		t.Errorf("a root left open: got %q", got)
	}
}

func TestClassicTextMixesWithXMLAcrossBatches(t *testing.T) {
	var want []string
	const pairs = 5000
	for i := range pairs {
		want = append(want, fmt.Sprint(2*i+1, classicFields), fmt.Sprint(2*i+2, header, "|A=1"))
	}
	text := strings.Repeat(classic+sample+"\n", pairs)
	if got := sourcetest.ReadAll(Format{}, text); !slices.Equal(got.Events, want) || !(Format{Classic: true}).Recognise([]byte(text[:999])) {
		t.Errorf("got %d events, from %q, and the problems %q", len(got.Events), got.Events[:2], got.Problems)
	}
}

func TestOtherTextIsNotRecognised(t *testing.T) {
	for name, text := range map[string]string{
		"syslog":    "Mar  2 09:14:07 a sysmon: " + sample + "\n",
		"JSON":      `{"_raw":"` + sample + `"}`,
		"a table":   "_time,_raw\n1,\"" + sample + "\"\n",
		"other XML": "<?xml version='1.0'?><Sysmon><EventFiltering/></Sysmon>",
	} {
		if (Format{}).Recognise([]byte(text)) {
			t.Errorf("%s was recognised", name)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(sample + classic)
	f.Add(system + `<EventData><Data><![CDATA[&#1;]]></Data><!-- --></EventData></Event>`)
	f.Fuzz(func(t *testing.T, text string) {
		if got := sourcetest.ReadAll(Format{}, sample+text); len(got.Events) == 0 || got.Events[0] != "1"+header+"|A=1" {
			t.Errorf("what came before was lost: %q", got)
		}
	})
}

func BenchmarkRead(b *testing.B) {
	data := strings.Repeat(`<Data Name='CommandLine'>C:\Windows\System32\cmd.exe /c dir</Data>`, 15)
	sourcetest.Benchmark(b, Format{}, system+"<EventData>"+data+"</EventData></Event>", func(*event.Event) {})
}
