package dialect

import (
	"slices"
	"strings"

	"lymer/internal/event"
	"lymer/internal/source/json"
	"lymer/internal/source/lines"
	"lymer/internal/source/message"
	"lymer/internal/source/xml"
)

// maxExportColumns bounds what an exportReader remembers. Past it nothing is lost but speed.
const maxExportColumns = 4096

// An exportReader turns rows into Windows events.
type exportReader struct {
	messages *message.Reader
	xml      *xml.Parser
	json     *json.Plain
	payload  *lines.Names
	columns  map[event.Key]*event.Name // nil for a column that is no field of the event

	// Of the row that was last recognised.
	header message.Header
	row    []event.Field
}

func (r *exportReader) unwrap(e *event.Event, x *export) {
	header, payload := r.header, first(e, x.payload...)
	var rendered string
	if payload == "" || x.flat {
		rendered = first(e, x.message...)
	}
	if rendered == "" && e.Field(x.values) != nil {
		rendered = e.Build(func(dst []byte) []byte {
			for f := range e.Members(x.values) {
				dst = append(f.AppendText(dst), '\n')
			}
			return append(dst, '\n')
		})
	}
	r.row = e.Unpack(r.row)
	whole := r.addPayload(e, payload)
	if x.flat {
		r.addColumns(e, x)
	}
	switch {
	case !whole: // as text, keywords and indicators still find what it holds
		e.AddText(event.RenderedMessage, payload)
	case len(e.Fields) == 0:
		r.messages.Fill(e, header, rendered)
		return
	case rendered != "":
		e.AddText(event.RenderedMessage, rendered)
	}
	r.messages.Fill(e, header, "")
}

func (r *exportReader) addPayload(e *event.Event, text string) (whole bool) {
	switch {
	case text == "":
		return true
	case text[0] == '<':
		return r.xml.AddFields(e, text) == nil
	}
	return r.json.AddFields(e, text) == nil
}

// addColumns leaves out empty ones, since a table has the columns of every kind of event.
func (r *exportReader) addColumns(e *event.Event, x *export) {
	for _, f := range r.row {
		if len(f.Raw) == 0 || f.Name.Role != event.Payload {
			continue
		}
		name, known := r.columns[f.Name.Key]
		if !known {
			if len(r.columns) == maxExportColumns {
				clear(r.columns)
			}
			name = r.fieldOf(f.Name.Text, x)
			r.columns[f.Name.Key] = name
		}
		if name != nil && e.Field(name.Key) == nil {
			e.Add(name, f.Raw, f.Encoding)
		}
	}
}

// azureExtras are what Azure Monitor adds to an event, or works out from it.
var azureExtras = []string{
	"TenantId", "SourceSystem", "Type", "MG", "ManagementGroupName", "_ResourceId", "_SubscriptionId", "SourceComputerId", "EventOriginId",
	"TimeCollected", "TimeCreatedUtc", "Activity", "Account", "AccountType", "SubjectAccount", "TargetAccount", "LogonTypeName",
	"Process", "Task", "Opcode", "EventCategory", "ParameterXml", "SystemThreadId", "Version", "column1",
}

func (r *exportReader) fieldOf(column string, x *export) *event.Name {
	// Where a query joins tables, Azure marks a column with its type.
	for _, suffix := range []string{"_string", "_dynamic", "_long", "_int"} {
		column = strings.TrimSuffix(column, suffix)
	}
	taken := slices.Concat(x.times, x.code, x.provider, x.channel, x.host, x.serial, x.level, x.keywords, x.user, x.process, x.payload, x.message)
	switch {
	case strings.HasPrefix(column, "EventData."): // it came as an object, and is read whole
		return nil
	case column != "UtcTime" && slices.Contains(append(taken, keys(azureExtras...)...), event.KeyOf(column)):
		return nil
	}
	return r.payload.Get(column)
}
