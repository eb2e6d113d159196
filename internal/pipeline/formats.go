package pipeline

import (
	"lymer/internal/source"
	"lymer/internal/source/auditd"
	"lymer/internal/source/cri"
	"lymer/internal/source/csv"
	"lymer/internal/source/evtx"
	"lymer/internal/source/json"
	"lymer/internal/source/lines"
	"lymer/internal/source/otlp"
	"lymer/internal/source/syslog"
)

// formats are tried in order, so a specific one comes before a general one.
var formats = []source.Format{
	evtx.Format{},
	otlp.Format{},
	json.Format{},
	auditd.Format{},
	cri.Format(),
	syslog.Format(),
	csv.Format{},
	lines.Text(),
}
