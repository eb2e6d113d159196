package correlate

import (
	"slices"

	"lymer/internal/detect"
	"lymer/internal/event"
)

// The tactics that correlation itself gives.
const (
	initialAccess     = "initial-access"
	execution         = "execution"
	persistence       = "persistence"
	escalation        = "privilege-escalation"
	stealth           = "stealth"
	impairment        = "defense-impairment"
	credentialAccess  = "credential-access"
	discovery         = "discovery"
	lateralMovement   = "lateral-movement"
	collection        = "collection"
	commandAndControl = "command-and-control"
	exfiltration      = "exfiltration"
	impact            = "impact"
)

const stageCount = 6

// stageOf groups tactics that intruders take in no set order.
func stageOf(tactic string) (stage int, known bool) {
	switch tactic {
	case initialAccess:
		return 0, true
	case execution, commandAndControl, stealth:
		return 1, true
	case discovery, escalation, impairment:
		return 2, true
	case persistence, credentialAccess:
		return 3, true
	case lateralMovement:
		return 4, true
	case collection, exfiltration, impact:
		return 5, true
	}
	return 0, false
}

// judgeTactic picks the tactic that a deed had: what its place among the causes
// shows, else what its rules agree on, leaning to what such a deed is usually for.
func (d *deed) judgeTactic() {
	if d.tactic = d.evidentTactic(); d.tactic != "" {
		return
	}
	usual := d.usualTactic()
	votes := map[string]float64{}
	d.tactic = usual
	for _, f := range d.findings {
		for _, tactic := range f.Rule.Tactics {
			if _, onTheHost := stageOf(tactic); !onTheHost {
				continue
			}
			vote := (f.weight + 0.1) / float64(len(f.Rule.Tactics))
			if tactic == usual {
				vote *= 1.5
			}
			if votes[tactic] += vote; votes[tactic] > votes[d.tactic] {
				d.tactic = tactic
			}
		}
	}
}

func (d *deed) evidentTactic() string {
	switch {
	case d.Verb == event.Refused:
		return credentialAccess
	case d.Verb == event.Cleared:
		return impairment
	case d.fromRemovableDrive():
		return initialAccess
	case d.beginsSession() && d.peer != nil:
		return lateralMovement
	case d.beginsSession() && !d.tagged(credentialAccess):
		return initialAccess
	case d.Verb == event.Installed && d.tagged(escalation) && !d.tagged(persistence):
		return escalation
	case d.Verb == event.Injected && program(d.Other.Image) == "lsass.exe":
		return credentialAccess
	case d.Verb == event.Injected && superuser(d.victimUser()) && !superuser(d.user):
		return escalation
	case d.weight < highWeight && detect.Question(d.Activity) != "":
		return discovery
	}
	return ""
}

// victimUser returns the account of what an injected process went on to do.
func (d *deed) victimUser() string {
	if d.actor == nil {
		return ""
	}
	for _, victim := range d.actor.effects {
		if victim.birth == d && len(victim.deeds) > 0 {
			return victim.deeds[0].user
		}
	}
	return ""
}

func (d *deed) usualTactic() string {
	switch d.Verb {
	case event.Installed, event.Scheduled, event.CreatedAccount, event.ChangedAccount:
		return persistence
	case event.Granted:
		return escalation
	case event.Injected, event.Deleted:
		return stealth
	case event.Opened:
		return credentialAccess
	case event.Assumed, event.Accessed, event.Accepted, event.LoggedOn:
		return lateralMovement
	case event.Connected, event.Resolved:
		if adminService(d.Port) != "" && !public(d.Peer) {
			return lateralMovement
		}
		if d.peer != nil || directoryPort(d.Port) && !public(d.Peer) {
			return discovery
		}
		return commandAndControl
	case event.Wrote, event.Configured:
		if autostart(d.Target) {
			return persistence
		}
	}
	return execution
}

func (d *deed) tagged(tactic string) bool {
	return slices.ContainsFunc(d.findings, func(f finding) bool {
		return f.weight >= d.weight/2 && slices.Contains(f.Rule.Tactics, tactic)
	})
}
