package event

import "time"

// An Incident is alerts joined by cause, with a score, its reasons and a story.
// A lead has the same shape. No list is nil, so that JSON never shows null.
type Incident struct {
	ID       string    `json:"id"`
	Title    string    `json:"title"`
	Summary  string    `json:"summary"` // a few sentences for someone who reads nothing else
	Score    float64   `json:"score"`   // from 0 to 1
	Severity Level     `json:"severity"`
	Start    time.Time `json:"start"`
	End      time.Time `json:"end"`

	Hosts     []string `json:"hosts"`     // judged compromised
	Targets   []string `json:"targets"`   // attacked or touched, with no sign of compromise
	Accounts  []string `json:"accounts"`  // judged to be in the intruder's hands
	Addresses []string `json:"addresses"` // the intruder's addresses and domains

	Tactics    []string    `json:"tactics"`
	Techniques []string    `json:"techniques"`
	Reasons    []string    `json:"reasons"`  // what raised and lowered the score
	Unknowns   []string    `json:"unknowns"` // what the logs cannot show
	Steps      []Step      `json:"steps"`
	Graph      Graph       `json:"graph"`
	Indicators []Indicator `json:"indicators"`
	Exposed    []Exposure  `json:"exposed"`
}

// A Step is one sentence of a story, with its evidence.
type Step struct {
	Time       time.Time `json:"time"`
	Text       string    `json:"text"`
	Tactic     string    `json:"tactic"`
	Techniques []string  `json:"techniques"`
	Host       string    `json:"host"`
	Account    string    `json:"account"`
	Alerts     []string  `json:"alerts"` // each an Alert's Key
	Quotes     []Quote   `json:"events"`
}

// A Quote cites an event that raised no alert.
type Quote struct {
	Time    time.Time `json:"time"`
	Text    string    `json:"text"`
	File    string    `json:"file"`
	Record  uint64    `json:"record"`
	Channel string    `json:"channel"`
}

// A Graph shows which entity led to which.
type Graph struct {
	Nodes []Entity `json:"nodes"`
	Edges []Edge   `json:"edges"`
}

// An Entity is a host, account, process, session, address, domain, file,
// service, task or cloud resource, with its aliases resolved.
type Entity struct {
	ID      string `json:"id"`
	Kind    string `json:"kind"`
	Label   string `json:"label"`
	Host    string `json:"host,omitempty"` // the host that it lives on
	Hostile bool   `json:"hostile"`
}

// An Edge is one entity acting on another.
type Edge struct {
	From  string    `json:"from"`
	To    string    `json:"to"`
	Label string    `json:"label"` // a verb: "started", "logged on to"
	Time  time.Time `json:"time"`
	Step  int       `json:"step"` // its step's position from 1, or 0
}

// An Indicator is something of the intruder's to search other logs for.
type Indicator struct {
	Type    string `json:"type"` // address, domain, url, md5, sha1, sha256 or path
	Value   string `json:"value"`
	Context string `json:"context"`
}

// An Exposure is a password or key that a log shows. It never holds the secret.
type Exposure struct {
	Kind   string    `json:"kind"`
	Owner  string    `json:"owner"` // whose it is, when the log says
	Host   string    `json:"host"`
	Time   time.Time `json:"time"`
	File   string    `json:"file"`
	Record uint64    `json:"record"`
}
