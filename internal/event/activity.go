package event

import (
	"strings"
	"time"
)

// An Activity is what an event means, in the one vocabulary that all sources
// share. Its strings may be borrowed; Clone makes them its own. Each Verb says
// what Other, Target and Detail hold. What a log does not tell is zero.
type Activity struct {
	Origin
	Verb    Verb
	Via     Via    // how a logon was made
	Host    string // as logged
	Account string // DOMAIN\name on Windows, or the SID when the log gives no name
	Session uint64 // the logon session, unique on Host until it restarts

	Process Process // the one that acted, or that was started
	Other   Process

	Target string
	Detail string // text that a story can quote
	// Identity is a name that outlasts the others: the SID of the account that
	// logged on or was changed, or a program's hashes as "MD5=…,SHA256=…".
	Identity string

	Address  string // the host's own end of a connection
	Peer     string // the other end's address
	PeerName string // the other end's name, which it may have made up
	Port     uint16 // the port that was listened on
}

// A Process is a running program on an activity's host.
type Process struct {
	PID uint32
	// Instance tells apart processes that had the same PID.
	Instance uint64
	Image    string
}

// An Origin identifies and locates the record behind an activity or an alert.
type Origin struct {
	Time time.Time
	// ID is the same for every copy of a record, in any file.
	ID      uint64
	File    string
	Record  uint64
	Channel string
	Code    uint32
}

// A Verb says what was done.
type Verb uint8

// The verbs, grouped by layer.
const (
	// Observed marks an event that means nothing in the vocabulary; it matters only through its alerts.
	Observed Verb = iota

	Started    // Process was started by Other, with the command line in Detail
	Scripted   // Process, whose own command line or script is Target, ran the code in Detail
	Loaded     // Process loaded the library or driver Target
	Opened     // Process opened the process Other
	Injected   // Process started a thread in Other
	Wrote      // Process wrote the file Target
	Deleted    // Process deleted Target
	Configured // Process gave the setting Target the value Detail
	Installed  // the service Target was installed, to run Detail
	Scheduled  // the task or trigger Target was set up, to run Detail
	Detected   // antivirus found the threat Detail in Target
	Cleared    // the log Target was cleared
	Booted     // Host started
	Renamed    // the host called Target is now called Detail

	Connected // Process connected to Peer
	Accepted  // Process accepted a connection from Peer
	Resolved  // Process looked up the name Target, and got Detail
	Accessed  // Account reached the shared file or directory object Target

	LoggedOn       // Account began Session, from Peer
	Refused        // Account failed to log on, from Peer
	Authenticated  // Host vouched for Account, which asked from Peer for the service Target
	Replicated     // Account asked Host for a copy of the directory's secrets
	Assumed        // Account used the credentials of Target, towards PeerName
	CreatedAccount // Account created the account Target
	ChangedAccount // Account changed the account Target, in the way that Detail says
	Granted        // Account gave the account Target the group or role Detail
)

// A Layer is the part of a system in which something was done.
type Layer uint8

// The layers.
const (
	HostLayer Layer = iota
	NetworkLayer
	IdentityLayer
)

func (l Layer) String() string { return [...]string{"host", "network", "identity"}[l] }

// Layer returns the layer to which v belongs.
func (v Verb) Layer() Layer {
	switch {
	case v >= LoggedOn:
		return IdentityLayer
	case v >= Connected:
		return NetworkLayer
	}
	return HostLayer
}

// A Via says how a logon was made.
type Via uint8

// The ways to log on. The zero value is unknown.
const (
	Console Via = iota + 1
	Network
	RemoteDesktop
	Unattended     // as a service or a batch job
	NewCredentials // the same local user, with another's credentials for the network
)

// Clone returns a copy that borrows nothing.
func (a *Activity) Clone() Activity {
	clone := Activity{Origin: Origin{File: strings.Clone(a.File)}}
	clone.Decode(a.Append(make([]byte, 0, a.maxSize())))
	return clone
}

// SplitAccount separates DOMAIN\name or name@domain into its parts.
func SplitAccount(account string) (domain, name string) {
	domain, name, qualified := strings.Cut(account, `\`)
	if !qualified {
		domain, name = "", account
	}
	if user, realm, ok := strings.Cut(name, "@"); ok {
		return realm, user
	}
	return domain, name
}

// Personal reports whether an account is one that somebody could hold the
// password to, and not a machine's or one of the operating system's own.
func Personal(account string) bool {
	domain, name := SplitAccount(account)
	// A real domain's name has no space. Windows' pseudo-domains have one in
	// nearly every language: NT AUTHORITY, AUTORITE NT, Window Manager.
	pseudo := strings.Contains(domain, " ") || strings.HasPrefix(domain, "NT-") || name == "SYSTEM"
	wellKnown := strings.HasPrefix(name, "S-1-") && !strings.HasPrefix(name, "S-1-5-21-") && !strings.HasPrefix(name, "S-1-12-")
	return name != "" && !pseudo && !wellKnown && !strings.HasSuffix(name, "$")
}

// IsAddress reports whether text is written as an IP address, and not as a name.
func IsAddress(text string) bool {
	return strings.Count(text, ":") > 1 || strings.Count(text, ".") == 3 && strings.Trim(text, "0123456789.") == ""
}

// BaseName returns the last part of a path, whichever slash it is written with.
func BaseName(path string) string {
	for i := len(path) - 1; i >= 0; i-- {
		if path[i] == '\\' || path[i] == '/' {
			return path[i+1:]
		}
	}
	return path
}
