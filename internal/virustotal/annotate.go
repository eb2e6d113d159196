package virustotal

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"lymer/internal/event"
)

// namedInNote is how many indicators a note names; the rest are counted.
const namedInNote = 5

// Annotate adds a verdict, or why there is none, to the context of each indicator but the
// paths, and what was flagged to its incident's reasons. It changes no score. The quota
// goes to the incidents in their order. The notes say what was not looked up.
func (c *Client) Annotate(ctx context.Context, incidents []event.Incident, own *Estate) (notes []string) {
	missed := map[string][]string{} // by cause
	for i := range incidents {
		for cause, values := range c.annotate(ctx, &incidents[i], own) {
			missed[cause] = append(missed[cause], values...)
		}
	}
	for _, cause := range slices.Sorted(maps.Keys(missed)) {
		values := slices.Compact(slices.Sorted(slices.Values(missed[cause])))
		named := strings.Join(values[:min(len(values), namedInNote)], ", ")
		if len(values) > namedInNote {
			named += fmt.Sprintf(" and %d more", len(values)-namedInNote)
		}
		notes = append(notes, fmt.Sprintf("Not looked up at VirusTotal (%s): %s.", cause, named))
	}
	return notes
}

func (c *Client) annotate(ctx context.Context, incident *event.Incident, own *Estate) (missed map[string][]string) {
	missed = map[string][]string{}
	answered, flagged := 0, 0
	for i := range incident.Indicators {
		in := &incident.Indicators[i]
		if in.Type == "path" {
			continue
		}
		var v verdict
		s, err := subjectOf(*in, own)
		if err == nil {
			v, err = c.lookUp(ctx, s)
		}
		if err != nil {
			missed[err.Error()] = append(missed[err.Error()], in.Value)
			addContext(in, "not looked up at VirusTotal: "+err.Error())
			continue
		}
		if strings.EqualFold(s.id, in.Value) {
			addContext(in, v.describe("it"))
		} else {
			addContext(in, v.describe(s.id))
		}
		if answered++; v.Malicious+v.Suspicious > 0 {
			flagged++
			if reason := v.describe(s.id) + "."; !slices.Contains(incident.Reasons, reason) {
				incident.Reasons = append(incident.Reasons, reason)
			}
		}
	}
	if answered > 0 && flagged == 0 {
		incident.Reasons = append(incident.Reasons, fmt.Sprintf("VirusTotal flags none of the indicators looked up (%d), which does not clear them.", answered))
	}
	return missed
}

func addContext(in *event.Indicator, text string) {
	if in.Context != "" {
		in.Context += "; "
	}
	in.Context += text
}

func (v verdict) describe(what string) string {
	asked := v.Asked.Format(time.DateOnly)
	if v.Engines == 0 {
		return fmt.Sprintf("VirusTotal had no report on %s on %s", what, asked)
	}
	text := fmt.Sprintf("VirusTotal, asked on %s: %d of %d engines call %s malicious", asked, v.Malicious, v.Engines, what)
	if v.Suspicious > 0 {
		text += fmt.Sprintf(", and %d suspicious", v.Suspicious)
	}
	return text
}
