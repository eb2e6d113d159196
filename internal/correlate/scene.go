package correlate

import (
	"slices"
	"strings"
	"time"

	"lymer/internal/event"
)

const (
	// Two logs' records of one thing are at most echoSpan apart.
	echoSpan = 10 * time.Second
	// linkSpan is how close two things must be for closeness alone to tie them.
	linkSpan = time.Minute
	// maxRecent bounds the searches among the latest commands and installations.
	maxRecent = 32
)

// A scene replays one host's deeds to find who did each, and what caused whom.
type scene struct {
	*host
	processes map[uint32]*actor
	sessions  map[uint64]*actor // remote ones only: all of a desktop's work shares its session
	latest    map[string]*deed  // logon by account name
	writers   map[string]*deed  // by path in lower case
	commands  map[string]*actor // by the shape of the arguments
	starts    []*deed
	installs  []*deed
	arrival   *deed // the latest connection to a remote shell's port
}

func (h *host) replay() {
	s := &scene{host: h, writers: map[string]*deed{}}
	s.boot()
	// A start or a logon is often logged a moment after the first thing that it does.
	order := slices.Clone(h.deeds)
	slices.SortStableFunc(order, func(a, b *deed) int { return a.replayTime().Compare(b.replayTime()) })
	for _, d := range order {
		s.play(d)
		if d.actor != nil && !d.echo {
			d.actor.deeds = append(d.actor.deeds, d)
		}
	}
	h.deeds = slices.DeleteFunc(h.deeds, func(d *deed) bool { return d.echo })
}

func (d *deed) replayTime() time.Time {
	if d.Verb == event.LoggedOn {
		return d.Time.Add(-2 * time.Second)
	}
	return d.Time
}

func (s *scene) boot() {
	s.processes, s.sessions, s.latest, s.commands = map[uint32]*actor{}, map[uint64]*actor{}, map[string]*deed{}, map[string]*actor{}
}

func (s *scene) play(d *deed) {
	switch d.Verb {
	case event.Booted:
		s.boot()
	case event.Started:
		s.start(d)
	case event.LoggedOn:
		s.logOn(d)
	case event.Installed, event.Scheduled:
		s.install(d)
	default:
		d.actor = s.doer(d)
	}
	switch {
	case d.Verb == event.Injected:
		s.inject(d)
	case d.Verb == event.Wrote, d.Verb == event.Accessed && d.actor != nil:
		s.writers[strings.ToLower(d.Target)] = d
	case d.Verb == event.Accepted && adminService(d.Port) != "":
		s.arrival = d
	}
}

// find returns the running process that p means, which it adds if its start was not logged.
func (s *scene) find(p event.Process, t time.Time) *actor {
	if p.PID == 0 {
		return nil
	}
	a := s.processes[p.PID]
	if a == nil || !a.is(p) {
		a = s.add(p, t)
	}
	if a.name == "" && p.Image != "" {
		a.name, a.isHub = p.Image, hub(p.Image)
	}
	return a
}

func (s *scene) add(p event.Process, t time.Time) *actor {
	const kernel = 4
	a := &actor{kind: process, name: p.Image, host: s.host, since: t, instance: p.Instance, isHub: hub(p.Image) || p.PID == kernel}
	s.processes[p.PID] = a
	return a
}

// is reports whether nothing tells p from a, which has the same PID.
func (a *actor) is(p event.Process) bool {
	if a.instance != 0 && p.Instance != 0 {
		return a.instance == p.Instance
	}
	return a.name == "" || p.Image == "" || strings.EqualFold(event.BaseName(a.name), event.BaseName(p.Image))
}

func (s *scene) start(d *deed) {
	a := s.processes[d.Process.PID]
	switch {
	case a == nil || !a.is(d.Process) || d.Time.Sub(a.since) > echoSpan || a.birth != nil && a.birth.Code == d.Code:
		a = s.add(d.Process, d.Time)
	case a.birth != nil:
		if len(d.Detail)+len(d.Identity) > len(a.birth.Detail)+len(a.birth.Identity) {
			a.birth.Activity = d.Activity // the fuller record
		}
		a.instance = max(a.instance, d.Process.Instance)
		a.birth.absorb(d)
		return
	}
	a.name, a.isHub, a.birth, d.actor = d.Process.Image, hub(d.Process.Image), d, a
	a.parent = s.find(d.Other, d.Time)
	// A hub's name on the child of an ordinary program is a disguise.
	if a.isHub && a.parent != nil && !a.parent.isHub && a.parent.instrument() && launcher(a.name) {
		a.isHub = false
	}
	a.causedBy(a.parent, started)
	if len(a.causes) == 0 {
		s.explain(d)
	}
	if writer := s.writers[strings.ToLower(a.name)]; writer != nil && writer.actor != nil && writer.actor.instrument() {
		a.causedBy(writer.actor, wrote)
	}
	if arguments := arguments(d.Detail); arguments != "" {
		s.commands[arguments] = a
	}
	s.starts = append(s.starts, d)
}

// explain finds the cause of a process that a hub started.
func (s *scene) explain(d *deed) {
	if launcher(d.Other.Image) {
		for _, install := range recent(s.installs) {
			if launches(install, d) {
				d.actor.causedBy(install.actor, started)
				return
			}
		}
	}
	if remote := s.sessions[d.Session]; remote != nil {
		d.actor.causedBy(remote, started)
	} else if remoteShell(d.Process.Image) && s.arrival != nil && d.Time.Sub(s.arrival.Time) < linkSpan {
		s.arrive(s.arrival, d)
	}
}

func launches(install, start *deed) bool {
	if arguments := arguments(start.Detail); arguments != "" {
		return strings.Contains(shape(install.Detail), arguments[:min(len(arguments), 48)])
	}
	return strings.Contains(strings.ToLower(install.Detail), program(start.Process.Image)) && !shell(start.Process.Image)
}

// arguments returns the shape of a command line without its program.
func arguments(command string) string {
	separator := " "
	if rest, quoted := strings.CutPrefix(command, `"`); quoted {
		command, separator = rest, `"`
	}
	_, rest, _ := strings.Cut(command, separator)
	return shape(rest)
}

func recent(deeds []*deed) func(func(int, *deed) bool) {
	return slices.Backward(deeds[max(0, len(deeds)-maxRecent):])
}

// inject makes a new actor of the victim from now on, so that even a hub passes suspicion.
func (s *scene) inject(d *deed) {
	if d.actor == nil || d.actor.isHub || d.Other.PID == 0 || d.weight < lowWeight && !d.actor.instrument() {
		return
	}
	victim := s.find(d.Other, d.Time)
	if program(victim.name) == "lsass.exe" || len(victim.causes) > 0 && victim.thread() == d.actor.thread() {
		return // lsass is entered for its secrets, and goes on serving everyone
	}
	taken := s.add(d.Other, d.Time)
	taken.isHub, taken.birth = false, d
	taken.causedBy(d.actor, injected)
}

func (s *scene) install(d *deed) {
	for _, earlier := range recent(s.installs) {
		if earlier.Verb == d.Verb && earlier.Code != d.Code && d.Time.Sub(earlier.Time) < echoSpan && sameName(earlier.Target, d.Target) {
			if earlier.Detail == "" {
				earlier.Activity = d.Activity
			}
			if len(earlier.actor.causes) == 0 {
				earlier.actor.causedBy(s.doer(d), installed)
			}
			earlier.absorb(d)
			return
		}
	}
	d.actor = &actor{kind: service, name: d.Target, host: s.host, since: d.Time, birth: d}
	if d.Verb == event.Scheduled {
		d.actor.kind = task
	}
	d.actor.causedBy(s.doer(d), installed)
	s.installs = append(s.installs, d)
}

func sameName(a, b string) bool {
	a, b = strings.ToLower(strings.Trim(a, `"\ `)), strings.ToLower(strings.Trim(b, `"\ `))
	return strings.Contains(a, b) || strings.Contains(b, a)
}

// doer finds who did a deed: by its process, by a command that names its target, or by its session.
func (s *scene) doer(d *deed) *actor {
	a := s.find(d.Process, d.Time)
	if a != nil && !a.isHub && (a.name != "" || len(a.causes) > 0) {
		if a.birth == nil && len(a.causes) == 0 {
			a.causedBy(s.sessions[d.Session], started)
		}
		return a
	}
	if d.Verb == event.Scripted && a == nil {
		return s.commands[arguments(d.Target)]
	}
	if commander := s.commander(d); commander != nil {
		return commander
	}
	remote := s.sessionOf(d)
	if a == nil || a.isHub && remote != nil && d.Session != 0 {
		return remote
	}
	if len(a.causes) == 0 {
		a.causedBy(remote, started)
	}
	return a
}

// commander returns the process whose command line has just named what a service then did for it.
func (s *scene) commander(d *deed) *actor {
	switch d.Verb {
	case event.Installed, event.Scheduled, event.CreatedAccount, event.ChangedAccount, event.Granted, event.Cleared:
	default:
		return nil
	}
	name := program(strings.Trim(d.Target, `"`))
	if d.Verb == event.Granted {
		name = strings.ToLower(d.Detail)
	}
	for _, start := range recent(s.starts) {
		if d.Time.Sub(start.Time) < echoSpan && len(name) > 2 && !start.actor.isHub && strings.Contains(strings.ToLower(start.Detail), name) {
			return start.actor
		}
	}
	return nil
}
