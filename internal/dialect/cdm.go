package dialect

import (
	"cmp"
	"strings"

	"lymer/internal/event"
)

const (
	cdmSyntax = "cdm"
	cdmSchema = "com.bbn.tc.schema.avro.cdm"
	// Past cdmMaxNames the short names are made anew: nothing is lost but speed.
	cdmMaxNames = 4096
)

// cdmAvro unwraps the Common Data Model of DARPA's Transparent Computing sets. As JSON it
// has Avro's type names, which hold the model's version, in the path of nearly every value.
func cdmAvro() product {
	short := map[event.Key]*event.Name{}
	var fields []event.Field
	return product{
		name: "cdm", syntaxes: []string{"json"}, recognises: having("CDMVersion"),
		unwrap: func(e *event.Event) bool {
			lists := e.Lists
			fields = e.Unpack(fields)
			for _, f := range fields {
				if f.Name.Role == event.Container {
					continue
				}
				if short[f.Name.Key] == nil {
					if len(short) == cdmMaxNames {
						clear(short)
					}
					short[f.Name.Key] = event.NewName(cdmShorten(f.Name.Text), f.Name.Role)
				}
				e.Add(short[f.Name.Key], f.Raw, f.Encoding)
			}
			e.Syntax, e.Lists = cdmSyntax, lists
			return true
		},
	}
}

// cdmShorten turns datum.com.bbn.tc.schema.avro.cdm18.Event.size.long into Event.size.
func cdmShorten(path string) string {
	var steps []string
	for step := range strings.SplitSeq(strings.ReplaceAll(path, cdmSchema, "\x00"), ".") {
		switch step {
		case "datum", "string", "long", "int", "boolean", "map", "array", "UUID":
		default:
			if !strings.HasPrefix(step, "\x00") {
				steps = append(steps, step)
			}
		}
	}
	return cmp.Or(strings.Join(steps, "."), path)
}

// cdm describes what one record tells by itself. The model keeps the names of most files and
// addresses in records of their own, so an event that only points to those has no target.
func cdm(system string) product {
	source, kind := event.KeyOf("source"), keys("Event.type", "Subject.type")
	path, image := event.KeyOf("Event.predicateObjectPath"), event.KeyOf("Event.properties.exec")
	actor, pid, id := event.KeyOf("Event.subject"), event.KeyOf("Subject.cid"), event.KeyOf("Subject.uuid")
	parentPID, parent := keys("Subject.properties.ppid", "Event.properties.ppid"), event.KeyOf("Subject.parentSubject")
	peer, port := event.KeyOf("Event.properties.address"), event.KeyOf("Event.properties.port")
	file := func(verb event.Verb, keep func(*event.Event) bool) meaning {
		return meaning{verb: verb, keep: keep, describe: func(e *event.Event, a *event.Activity) { a.Target = ecarDrivePath(e, e.Get(path)) }}
	}
	program, command := keys("Event.predicateObjectPath", "Subject.properties.path"), wireNames("CommandLine", "Event.properties.cmdLine Event.properties.CommandLine Subject.cmdLine")
	start := meaning{
		categories: []string{"process_creation"}, verb: event.Started, keep: always,
		derive: inTurn(command, func(e *event.Event) { wireAdd(e, derivedImage, ecarDrivePath(e, first(e, program...))) }),
		describe: func(e *event.Event, a *event.Activity) {
			if e.Field(id) != nil {
				a.Process, a.Other = ecarProcess(e, pid, id), ecarProcess(e, 0, parent)
			}
			a.Process.Image, a.Other.PID, a.Detail = e.Get(keyImage), uint32(wireCount(first(e, parentPID...))), e.Get(keyCommandLine)
		},
	}
	return product{
		name: "cdm", syntaxes: []string{cdmSyntax}, sigma: system,
		recognises: func(e *event.Event) bool { return strings.Contains(e.Get(source), "WINDOWS") == (system == windows) },
		times:      keys("Event.timestampNanos", "Subject.startTimestampNanos"), ids: keys("Event.uuid"),
		hosts:  keys("hostId", "Event.hostId", "Subject.hostId"),
		sort:   func(e *event.Event) string { return first(e, kind...) },
		common: func(e *event.Event, a *event.Activity) { a.Process = ecarProcess(e, 0, actor, image) },
		meanings: map[string]meaning{
			"":                  file(event.Observed, nil),
			"SUBJECT_PROCESS":   start,
			"EVENT_EXECUTE":     start,
			"EVENT_WRITE":       file(event.Wrote, func(e *event.Event) bool { return notableFile(e.Get(path)) }),
			"EVENT_UNLINK":      file(event.Deleted, nil),
			"EVENT_LOADLIBRARY": file(event.Loaded, nil),
			"EVENT_CONNECT": {
				verb: event.Connected, keep: func(e *event.Event) bool { return address(e, peer) != "" },
				describe: func(e *event.Event, a *event.Activity) {
					a.Peer, a.Port = address(e, peer), uint16(wireCount(e.Get(port)))
				},
			},
		},
	}
}
