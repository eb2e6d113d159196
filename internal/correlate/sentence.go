package correlate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"lymer/internal/detect"
	"lymer/internal/event"
)

// How many characters of a piece of log text are shown.
const (
	nameText  = 60
	shortText = 140
	longText  = 400
)

// show masks a piece of log text, puts it on one line and then shortens it.
func (n *narrator) show(text string, limit int) string {
	words := strings.FieldsFunc(n.mask(text), func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	runes := []rune(strings.Join(words, " "))
	if len(runes) > limit {
		return string(runes[:limit-1]) + "…"
	}
	return string(runes)
}

func (n *narrator) name(text string) string { return n.show(text, nameText) }

// command shows a command line without the path of a program that is in its usual place.
func (n *narrator) command(d *deed, limit int) string {
	command, name := n.mask(d.Detail), event.BaseName(d.Process.Image)
	if command == "" {
		return n.show(d.Process.Image, limit)
	}
	if rest, ok := cutPrefixFold(strings.TrimPrefix(command, `"`), d.Process.Image); ok && !stray(d.Process.Image) {
		command = name + strings.TrimPrefix(rest, `"`)
	}
	return "“" + n.show(command, limit) + "”"
}

func cutPrefixFold(text, prefix string) (rest string, found bool) {
	if len(text) < len(prefix) || !strings.EqualFold(text[:len(prefix)], prefix) {
		return text, false
	}
	return text[len(prefix):], true
}

// sentence tells an episode: where, what, how often, and what the heaviest rule made of it.
func (n *narrator) sentence(e *episode) string {
	d := e.lead
	text, others := n.clause(d, shortText), 0
	for _, other := range e.deeds {
		if other != d && n.importance(other) > 0 {
			others++
		}
	}
	if others > 0 && detect.Question(d.Activity) != "" && d.tactic == discovery {
		text, others = n.questions(e), 0
	}
	if others > 0 {
		text += fmt.Sprintf(", with %d more like it", others)
	}
	text = fmt.Sprintf("On %s, %s.", n.name(d.host.label()), text)
	if f := e.headline(); f != nil && f.Details.Get(detect.Summary) == "" {
		text += fmt.Sprintf(" Flagged as: %s.", strings.TrimSuffix(f.Rule.Title, "."))
	}
	return text
}

// headline returns the finding that best names an episode, if any is weighty enough.
func (e *episode) headline() *finding {
	var best *finding
	for _, d := range slices.Concat([]*deed{e.lead}, e.extra) {
		own := d == e.lead || d.actor != nil && d.actor == e.lead.actor && d.tactic == e.lead.tactic
		if own && d.weight >= lowWeight && (best == nil || d.weight > best.weight) {
			best = &d.findings[0]
		}
	}
	return best
}

func (n *narrator) questions(e *episode) string {
	var commands, users []string
	for _, d := range e.deeds {
		if !filler(d.Process.Image) {
			commands, users = appendNew(commands, n.command(d, nameText)), appendNew(users, n.user(d))
		}
	}
	return fmt.Sprintf("%s looked around with %s", list(users, 2), list(commands, 6))
}

// clause says what was done, with at most limit characters of any one piece of log text.
func (n *narrator) clause(d *deed, limit int) string {
	for _, f := range d.findings {
		if summary := f.Details.Get(detect.Summary); summary != "" && f.Rule.Detector != "sigma" && f.weight == d.weight {
			return n.show(summary, longText) + how(d)
		}
	}
	switch d.Verb.Layer() {
	case event.IdentityLayer:
		return n.identityClause(d)
	case event.NetworkLayer:
		return n.networkClause(d, limit)
	}
	return n.hostClause(d, limit)
}

func (n *narrator) hostClause(d *deed, limit int) string {
	who, target, detail := n.who(d), n.show(d.Target, limit), n.show(d.Detail, limit)
	switch d.Verb {
	case event.Started:
		return n.startClause(d, limit)
	case event.Scripted:
		return fmt.Sprintf("%s ran the PowerShell code “%s”", who, detail)
	case event.Loaded:
		return fmt.Sprintf("%s loaded %s", who, target)
	case event.Opened:
		return fmt.Sprintf("%s opened the process %s", who, n.program(d.Other.Image))
	case event.Injected:
		return fmt.Sprintf("%s injected code into %s", who, n.program(d.Other.Image))
	case event.Wrote:
		return fmt.Sprintf("%s wrote %s", who, target)
	case event.Deleted:
		return fmt.Sprintf("%s deleted %s", who, target)
	case event.Configured:
		return fmt.Sprintf("%s changed %s%s", who, target, optional(" (%s)", n.name(d.Detail)))
	case event.Installed:
		return fmt.Sprintf("%s installed the service %s%s", who, target, optional(", to run “%s”", detail))
	case event.Scheduled:
		return fmt.Sprintf("%s set up the task or trigger %s%s", who, target, optional(", to run “%s”", detail))
	case event.Detected:
		return fmt.Sprintf("antivirus found %s%s", cmp.Or(detail, "a threat"), optional(" in %s", target))
	case event.Cleared:
		return fmt.Sprintf("%s cleared the %s log", who, target)
	}
	return fmt.Sprintf("%s caused event %d in the %s log%s", who, d.Code, n.name(strings.TrimPrefix(d.Channel, "Microsoft-Windows-")), optional(", about %s", cmp.Or(target, detail)))
}

func (n *narrator) startClause(d *deed, limit int) string {
	text := fmt.Sprintf("%s ran %s", n.user(d), n.command(d, limit))
	for _, c := range d.actor.causes {
		switch {
		case c.how == wrote && c.kind == process:
			return text + fmt.Sprintf(", which %s had written", n.program(c.name))
		case c.kind == service, c.kind == task:
			return text + fmt.Sprintf(" as the %s %s", c.kind, n.name(c.name))
		case c.kind == session:
			return text + " remotely, from " + n.place(c.birth)
		}
	}
	if parent := d.actor.parent; parent != nil && parent.name != "" {
		text += " from " + n.program(parent.name)
	}
	return text
}

func (n *narrator) networkClause(d *deed, limit int) string {
	switch {
	case d.beginsSession():
		return fmt.Sprintf("%s came in from %s over %s", n.user(d), n.place(d), adminService(d.Port))
	case d.Verb == event.Connected:
		return fmt.Sprintf("%s connected to %s %s", n.who(d), n.place(d), over(d.Port))
	case d.Verb == event.Accepted:
		return fmt.Sprintf("%s accepted a connection from %s", n.who(d), n.place(d))
	case d.Verb == event.Resolved:
		return fmt.Sprintf("%s looked up %s", n.who(d), n.show(d.Target, limit))
	}
	from := ""
	if d.actor != nil && d.actor.kind == session {
		from = " from " + n.place(d.actor.birth)
	}
	if d.Detail == "" {
		return fmt.Sprintf("%s made a request of the directory%s", n.user(d), from)
	}
	return fmt.Sprintf("%s reached %s through a share%s", n.user(d), n.show(d.Target, limit), from)
}

func (n *narrator) identityClause(d *deed) string {
	target, from := n.name(n.spell(d.Target)), ""
	if d.remote() {
		from = " from " + n.place(d)
	}
	switch d.Verb {
	case event.LoggedOn:
		if d.Via == event.NewCredentials {
			return fmt.Sprintf("%s began a session with the network credentials of %s", n.user(d), cmp.Or(target, "another account"))
		}
		return n.user(d) + " logged on" + from + how(d)
	case event.Refused:
		return n.user(d) + " failed to log on" + from
	case event.Authenticated:
		return fmt.Sprintf("%s authenticated%s%s", n.user(d), from, optional(" for %s", target))
	case event.Assumed:
		return fmt.Sprintf("%s used the credentials of %s towards %s", n.who(d), target, n.place(d))
	case event.CreatedAccount:
		return fmt.Sprintf("%s created the account %s", n.user(d), target)
	case event.Granted:
		return fmt.Sprintf("%s added %s to the group %s", n.user(d), target, n.name(d.Detail))
	}
	return fmt.Sprintf("%s %s the account %s", n.user(d), d.Detail, target)
}

func how(d *deed) string {
	switch {
	case d.Verb != event.LoggedOn:
		return ""
	case d.Via == event.RemoteDesktop:
		return ", by Remote Desktop"
	case d.Via == event.Network:
		return ", over the network"
	}
	return ""
}

func over(port uint16) string {
	if service := adminService(port); service != "" {
		return "over " + service
	}
	return fmt.Sprint("on port ", port)
}

func (n *narrator) user(d *deed) string {
	user := d.user
	if user == "" && d.actor != nil && d.actor.birth != nil {
		user = d.actor.birth.user
	}
	return n.name(cmp.Or(strings.TrimPrefix(user, `NT AUTHORITY\`), "someone"))
}

// who names the program that did a deed, if it is known and no hub, and otherwise the account.
func (n *narrator) who(d *deed) string {
	image := d.Process.Image
	if d.actor != nil && d.actor.kind == process {
		image = d.actor.name
	}
	if image == "" || hub(image) && d.account.known() && d.thread() == nil {
		return n.user(d)
	}
	return n.program(image)
}

func (n *narrator) program(image string) string {
	return n.name(cmp.Or(event.BaseName(image), "an unknown program"))
}

// place names the other end of a deed.
func (n *narrator) place(d *deed) string {
	if d.peer != nil {
		return n.name(d.peer.label()) + optional(" (%s)", n.name(d.Peer))
	}
	if d.Peer != "" && d.PeerName != "" && !strings.EqualFold(d.PeerName, d.host.short) {
		return fmt.Sprintf("%s (calling itself %s)", n.name(d.Peer), n.name(d.PeerName))
	}
	return n.name(cmp.Or(d.Peer, d.PeerName, "an unknown place"))
}

// optional formats text, unless there is none.
func optional(format, text string) string {
	if text == "" {
		return ""
	}
	return fmt.Sprintf(format, text)
}

// list joins up to limit items as in a sentence.
func list(items []string, limit int) string {
	if len(items) > limit {
		items = append(slices.Clone(items[:limit]), fmt.Sprintf("%d more", len(items)-limit))
	}
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " and " + items[len(items)-1]
}

// maxListed bounds any list of names in an incident.
const maxListed = 1000

// appendNew appends an item that is not empty and not yet there in any letter case.
func appendNew(items []string, item string) []string {
	if item == "" || len(items) >= maxListed || slices.ContainsFunc(items, func(have string) bool { return strings.EqualFold(have, item) }) {
		return items
	}
	return append(items, item)
}
