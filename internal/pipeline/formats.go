package pipeline

import (
	"lymer/internal/source"
	"lymer/internal/source/csv"
	"lymer/internal/source/evtx"
	"lymer/internal/source/json"
)

// formats are tried in order, so a specific one comes before a general one.
var formats = []source.Format{
	evtx.Format{},
	json.Format{},
	csv.Format{},
}
