package json

import (
	"bytes"
	"fmt"
	"time"

	"lymer/internal/event"
)

// clockSample is how much of a file's start is used to check its clock.
const clockSample = 1 << 20

var utcTimeKey = event.KeyOf("UtcTime")

// stamps are the fields that may give a record's time, best first.
var stamps = []struct {
	key event.Key
	// native ones are Windows' own, which are in UTC whether or not they say so.
	native bool
}{
	{event.TimeCreated.Key, true},
	{event.KeyOf("@timestamp"), false},
	{event.KeyOf("TimeCreated"), false},
	{event.KeyOf("TimeGenerated"), false},
	{event.KeyOf("EventTime"), false},
	{utcTimeKey, true},
}

// A clock puts all of one file's events on UTC. Shippers stamp events with local
// time, at times marked as UTC. Sysmon's events carry the true time as well, and
// so show the error for the other channels in the file too.
type clock struct {
	zone     *time.Location
	set      bool
	offset   time.Duration // added to shippers' stamps
	zoneless bool
	settled  bool          // by Sysmon's evidence, or because the stamps need none
	late     time.Duration // an offset that showed only after earlier events had gone without
	sampler  *decoder
}

func (c *clock) timeOf(e *event.Event) time.Time {
	t, _, _ := c.stamp(e)
	return t
}

func (c *clock) stamp(e *event.Event) (t time.Time, native, zoned bool) {
	for _, stamp := range stamps {
		f := e.Field(stamp.key)
		if f == nil {
			continue
		}
		zone, offset := c.zone, c.offset
		if stamp.native {
			zone, offset = time.UTC, 0
		}
		if t, zoned, ok := event.ParseTime(e.Text(f), zone); ok {
			return t.Add(offset).UTC(), stamp.native, zoned || stamp.native
		}
	}
	return time.Time{}, true, true
}

// check sets the clock from a file's first batch. While that has shown nothing, it glances at each later one.
func (c *clock) check(data []byte, spans []span) {
	if !c.set {
		c.set, c.sampler = true, newDecoder()
		c.offset = c.sample(data, spans)
		c.zoneless = c.zoneless && !c.settled
	} else if !c.settled {
		c.late = c.sample(data, spans[:min(len(spans), 4)])
	}
}

// sample returns an offset only when it is one that zones have, and most of the evidence agrees on it.
func (c *clock) sample(data []byte, spans []span) time.Duration {
	const enough, step, slack, widest = 15, 15 * time.Minute, 3 * time.Minute, 26 * time.Hour
	d, votes, samples := c.sampler, map[time.Duration]int{}, 0
	for i, span := range spans {
		record := data[span.from:span.to]
		if span.problem != "" || i > 0 && !bytes.Contains(record, []byte("UtcTime")) {
			continue
		}
		if _, problem := d.read(record); problem != "" || d.record.Syntax != "" {
			continue
		}
		stamped, native, zoned := c.stamp(&d.record)
		if c.zoneless = c.zoneless || !zoned; native {
			c.settled = true
			break
		}
		// Connections and DNS queries are timed by a clock that drifts by hours.
		actual, _, ok := event.ParseTime(d.record.Get(utcTimeKey), time.UTC)
		if !ok || d.record.Code == 3 || d.record.Code == 22 {
			continue
		}
		if gap := actual.Sub(stamped); gap.Abs() <= widest && (gap-gap.Round(step)).Abs() <= slack {
			votes[gap.Round(step)]++
		}
		if samples++; samples == enough {
			break
		}
	}
	for offset, count := range votes {
		if 2*count > samples {
			c.settled = true
			return offset
		}
	}
	return 0
}

func (c *clock) notes() []string {
	switch {
	case c.offset != 0:
		return []string{fmt.Sprintf("its times were moved by %+g hours, to agree with Sysmon's UtcTime", c.offset.Hours())}
	case c.late != 0:
		return []string{fmt.Sprintf("Sysmon's UtcTime, which comes only late in it, is %+g hours from its times; they were left as they are", c.late.Hours())}
	case c.zoneless:
		return []string{fmt.Sprintf("its times carry no zone and were read as %s; --tz names another", c.zone)}
	}
	return nil
}
