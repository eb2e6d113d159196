package csv

import (
	"fmt"
	"slices"

	"lymer/internal/event"
)

// dates learns how a table writes its times: from all rows of the first batch,
// and then from one row of each, to tell if a guess was wrong.
type dates struct {
	event.DateSurvey
	column  int // the first that holds times, or -1
	settled bool
}

func (d *dates) survey(data []byte, f *frame) {
	spans := f.spans[:1]
	if !d.settled {
		spans, d.column = f.spans, timeColumn(data, f)
	}
	for _, span := range spans {
		if d.column >= 0 && span.problem == "" {
			d.Add(cellAt(span.row(data), f.separator, d.column))
		}
	}
	if !d.settled {
		d.Settle(&f.calendar)
		d.settled = true
	}
}

// timeColumn prefers a column whose dates need an order.
func timeColumn(data []byte, f *frame) int {
	found := -1
	for _, span := range f.spans[:min(len(f.spans), rowsToJudge)] {
		cells := cellsOf(span.row(data), f.separator)
		if at := slices.IndexFunc(cells, event.NeedsOrder); at >= 0 {
			return at
		}
		if found < 0 {
			found = slices.IndexFunc(cells, new(event.DateSurvey).Add)
		}
	}
	return found
}

func cellAt(row []byte, separator byte, column int) string {
	var cell []byte
	for range column + 1 {
		cell, _, row, _ = cutCell(row, separator)
	}
	return event.Borrow(cell)
}

func (d *dates) notes(c *event.Calendar) []string {
	notes := d.Notes(c)
	if d.Zoneless() {
		notes = append(notes, fmt.Sprintf("its times carry no zone and were read as %s; --tz names another", c.Zone))
	}
	return notes
}
