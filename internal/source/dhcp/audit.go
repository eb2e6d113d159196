package dhcp

import (
	"errors"
	"strings"
	"time"

	"lymer/internal/event"
	"lymer/internal/source"
	"lymer/internal/source/lines"
)

// AuditSyntax is the event.Event.Syntax of a row of the Windows DHCP server's audit log.
const AuditSyntax = "dhcp-audit"

// auditNames are the columns that every version has. The file's own header is translated.
var auditNames = [...]*event.Name{
	payload("ID"), payload("Date"), payload("Time"), payload("Description"), payload("IP Address"), payload("Host Name"), payload("MAC Address"),
}

// Audit returns the source.Format of DhcpSrvLog-*.log, whose rows come after a page that explains their ids.
func Audit() source.Format {
	return lines.Format[lines.Stateless]{
		Syntax: AuditSyntax, Headed: true,
		Matches: func(line string) bool {
			return strings.TrimSpace(line) == "Microsoft DHCP Service Activity Log" || strings.HasPrefix(line, "ID,Date,Time,Description,IP Address,")
		},
		Follow: func(s *lines.Stateless, line string) (*lines.Stateless, bool) {
			rest := strings.TrimLeft(line, "0123456789")
			return s, rest != line && strings.HasPrefix(rest, ",")
		},
		Notes:     func(_ *lines.Stateless, zone *time.Location) []string { return []string{lines.ZoneNote(zone)} },
		NewParser: func() lines.Parser[lines.Stateless] { return parseAudit },
	}
}

func parseAudit(e *event.Event, row string, _ *lines.Stateless) error {
	more := true
	for _, name := range auditNames {
		if !more {
			return errors.New("the row is cut short")
		}
		var cell string
		cell, row, more = strings.Cut(row, ",")
		e.AddText(name, cell)
	}
	calendar := *e.Calendar
	calendar.Order = event.MonthFirst // in every language
	var ok bool
	if e.Time, ok = calendar.Parse(e.Join(e.Get(auditNames[1].Key), " ", e.Get(auditNames[2].Key))); !ok {
		return errors.New("its date and time cannot be read")
	}
	return nil
}
