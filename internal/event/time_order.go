package event

import (
	"cmp"
	"fmt"
	"strings"
	"time"
)

// A DateOrder says which comes first in a date such as 02/03/2026.
type DateOrder uint8

// The orders.
const (
	UnknownOrder DateOrder = iota
	DayFirst
	MonthFirst
)

// String returns the order as --date-order takes it.
func (o DateOrder) String() string { return [...]string{"", "dmy", "mdy"}[o] }

// UnmarshalText takes dmy, mdy or nothing.
func (o *DateOrder) UnmarshalText(text []byte) error {
	for _, order := range []DateOrder{UnknownOrder, DayFirst, MonthFirst} {
		if order.String() == string(text) {
			*o = order
			return nil
		}
	}
	return fmt.Errorf("%q is no order of dates: use dmy or mdy", text)
}

func (o DateOrder) other() DateOrder { return DayFirst + MonthFirst - o }

func (o DateOrder) inWords() string { return [...]string{"", "day first", "month first"}[o] }

// A DateSurvey learns from a file's own times what must be assumed about them.
type DateSurvey struct {
	// Usual is the order to expect of this kind of file when its dates do not show one.
	Usual DateOrder
	// Local says that this kind of file is in a Windows machine's own time, which other logs may reveal.
	Local bool
	// UTC says that it is in UTC, whether or not its times say so.
	UTC bool

	shown              [3]int       // how many dates showed each order
	last               [3]time.Time // the previous date, in each order
	travel             [3]int64     // how many hours the dates moved, in each order
	doubtful           string       // the first date that could be either
	habit              DateOrder    // of those who spell dates as that one is
	zoneless, yearless bool
	witnesses          map[time.Duration]witness // by how far ahead of UTC they put the file
	zoneFrom           string                    // where Sysmon showed the zone
	guessed            bool
}

// Add takes the file's times in their order, and reports whether text is one.
func (v *DateSurvey) Add(text string) bool {
	s, ok := spell(text)
	if !ok {
		return false
	}
	var readings [3]time.Time
	for _, order := range []DateOrder{DayFirst, MonthFirst} {
		const leapYear = 2000
		if readings[order], ok = s.resolve(&Calendar{Zone: time.UTC, Order: order, Year: leapYear}); !ok {
			return false
		}
	}
	v.zoneless, v.yearless = v.zoneless || !s.zoned, v.yearless || s.lacksYear()
	if !s.endsInYear() {
		return true
	}
	v.shown[s.shownOrder()]++
	for order, t := range readings {
		if !v.last[order].IsZero() {
			v.travel[order] += int64(t.Sub(v.last[order]).Abs() / time.Hour)
		}
	}
	if v.last = readings; v.doubtful == "" && s.separator != '.' && !readings[DayFirst].Equal(readings[MonthFirst]) {
		// Americans write 7/8/2026 4:05 PM, and most others 08/07/2026 16:05.
		v.doubtful, v.habit = strings.Clone(text), DayFirst
		if s.morning || s.afternoon || s.widths[0] == 1 || s.widths[1] == 1 {
			v.habit = MonthFirst
		}
	}
	return true
}

// Settle gives c what the times have shown. Later ones may still be added, for Notes.
func (v *DateSurvey) Settle(c *Calendar) {
	v.settleOrder(c)
	v.settleZone(c)
}

func (v *DateSurvey) settleOrder(c *Calendar) {
	const clearly = 4
	if c.Order != UnknownOrder {
		return
	}
	if v.shown[DayFirst] != v.shown[MonthFirst] {
		if c.Order = DayFirst; v.shown[MonthFirst] > v.shown[DayFirst] {
			c.Order = MonthFirst
		}
		return
	}
	c.Order, v.guessed = cmp.Or(v.Usual, v.habit, DayFirst), true
	if v.doubtful == "" && v.last[DayFirst].IsZero() {
		c.Order, v.guessed = v.Usual, false
		return
	}
	// A log moves on by days rather than by months.
	if other := c.Order.other(); clearly*v.travel[other] < v.travel[c.Order] {
		c.Order = other
	}
}

// Notes words what c had to assume about the order of dates and about years.
func (v *DateSurvey) Notes(c *Calendar) (notes []string) {
	switch other := c.Order.other(); {
	case c.Order == UnknownOrder || v.doubtful == "":
	case v.shown[other] > 0:
		notes = append(notes, fmt.Sprintf("dates such as %q were read %s, but others in the file can only be %s, so some times are wrong; --date-order %s reads them the other way",
			v.doubtful, c.Order.inWords(), other.inWords(), other))
	case v.guessed && v.shown[c.Order] == 0:
		notes = append(notes, fmt.Sprintf("dates such as %q do not show which part is the day, and were read %s; --date-order %s reads them the other way",
			v.doubtful, c.Order.inWords(), other))
	}
	if v.yearless && c.Year == 0 && c.Near != nil {
		_, from := c.Near()
		notes = append(notes, "its dates carry no year, which was taken from "+from+"; --year names another")
	}
	return notes
}

// NeedsOrder reports whether text is a time whose date is all numbers and ends in its year.
func NeedsOrder(text string) bool {
	s, ok := spell(text)
	return ok && s.endsInYear()
}

// Zoneless reports whether any of the times needed a zone.
func (v *DateSurvey) Zoneless() bool { return v.zoneless && !v.UTC }
