package message

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"lymer/internal/corpus"
	"lymer/internal/event"
	"lymer/internal/source"
	"lymer/internal/source/json"
)

// A comparison restores the messages of events that also have their fields, and counts the values that come back.
type comparison struct {
	reader    *Reader
	same      int
	different map[string]string // an example for each event id and field
}

// plain evens out what a shipper does to a value: it leaves XML escaped, and changes the spacing of lists.
func plain(value string) string {
	value = strings.NewReplacer("&lt;", "<", "&gt;", ">", "&amp;", "&", "\u200e", "").Replace(value)
	return strings.ToLower(strings.Join(strings.Fields(value), " "))
}

func (c *comparison) Event(logged *event.Event) {
	// The tables give the codes behind words only where rules test them, and the firewall's events are mostly codes.
	if strings.Contains(logged.Provider, "Firewall") || logged.Code >= 5440 && logged.Code <= 5450 {
		return
	}
	var restored event.Event
	c.reader.Fill(&restored, Header{Provider: logged.Provider, Code: strconv.Itoa(int(logged.Code))}, logged.Get(event.RenderedMessage.Key))
	for i := range restored.Fields {
		name := restored.Fields[i].Name
		stored := logged.Field(name.Key)
		// Windows shows another value under the label FQDN.
		if name.Role != event.Payload || stored == nil || stored.Name.Role != event.Payload || name.Text == "FQDN" {
			continue
		}
		switch got, want := restored.Get(name.Key), logged.Text(stored); {
		case got == want || plain(got) == plain(want):
			c.same++
		case logged.Provider == sysmonProvider && strings.Contains(want, "%5C"): // Windows itself replaces the %5
		case !strings.Contains(want, "%%") || strings.HasPrefix(got, "%%") && len(strings.Fields(got)) == 1:
			c.different[fmt.Sprint(logged.Code, " ", name.Text)] = fmt.Sprintf("%.200q, want %.200q", got, want)
		}
	}
}

func (*comparison) Problem(source.Problem) {}

func TestRealMessagesGiveTheFieldsThatWereLogged(t *testing.T) {
	paths, _ := filepath.Glob(corpus.Path(t, "techniques", "otrf-security-datasets", "*.jsonl"))
	c := comparison{reader: NewReader(), different: map[string]string{}}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		var batch source.Batch
		splitter, decoder := json.Format{}.NewSplitter(bytes.NewReader(data), event.Calendar{Zone: time.UTC}), json.Format{}.NewDecoder()
		for splitter.Next(&batch) == nil {
			decoder.Decode(&batch, &c)
		}
	}
	for place, example := range c.different {
		t.Errorf("%s: got %s", place, example)
	}
	if t.Log(c.same, "values are the same"); c.same < 3_000_000 {
		t.Error("too few fields were restored")
	}
}
