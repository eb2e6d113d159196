package simulate

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

const (
	domain    = "CORP"
	dnsDomain = "corp.example.com"

	system32   = `C:\Windows\System32\`
	powershell = system32 + `WindowsPowerShell\v1.0\powershell.exe`
	office     = `C:\Program Files\Microsoft Office\root\Office16\`
)

type company struct {
	*world
	hosts                  []*host
	controller, fileServer *host
	desks                  []desk
	finance, it            desk
	// The backup account logs on everywhere and may do anything, as such accounts often do.
	admin, backup, builtinAdmin account
}

// A desk is a workstation and whoever sits at it.
type desk struct {
	*host
	user       account
	department string
}

type account struct {
	domain, name, sid string
	privileged        bool
}

func (a account) String() string { return a.domain + `\` + a.name }

func (a account) profile() string { return `C:\Users\` + a.name + `\` }

// An auditing is how much a host has been told to record.
type auditing int

const (
	defaultAuditing auditing = iota // logons and little else
	processAuditing                 // also command lines, script blocks, tasks and shares
	withSysmon                      // default auditing, script blocks and Sysmon
)

type host struct {
	*world
	name, address string
	auditing      auditing
	machine       account
	controller    *host
	records       []record
	lastPID       int

	system                                     *session
	kernel, services, lsass, svchost, schedule *process
}

func (h *host) fullName() string { return h.name + "." + dnsDomain }

func newCompany(seed uint64) *company {
	c := &company{world: &world{random: rand.New(rand.NewPCG(seed, 0))}}
	domainSID := fmt.Sprintf("S-1-5-21-%d-%d-%d-", c.random.Uint32(), c.random.Uint32(), c.random.Uint32())
	lastRID := 1100
	newAccount := func(name string, privileged bool) account {
		lastRID += 1 + c.random.IntN(9)
		return account{domain, name, fmt.Sprint(domainSID, lastRID), privileged}
	}
	newHost := func(name, address string, level auditing) *host {
		h := &host{world: c.world, name: name, address: address, auditing: level, machine: newAccount(strings.ToUpper(name)+"$", false), lastPID: 500}
		c.hosts = append(c.hosts, h)
		h.controller = c.hosts[0]
		return h
	}
	c.controller = newHost("dc-01", "10.20.0.10", processAuditing)
	c.fileServer = newHost("fs-01", "10.20.0.20", withSysmon)
	c.finance = desk{newHost("ws-finance", "10.20.1.31", withSysmon), newAccount("finance.clerk", false), "Finance"}
	c.it = desk{newHost("ws-it", "10.20.1.12", withSysmon), newAccount("it.support", false), "IT"}
	c.desks = []desk{
		c.finance,
		c.it,
		{newHost("ws-sales", "10.20.1.44", defaultAuditing), newAccount("sales.lead", false), "Sales"},
		{newHost("ws-reception", "10.20.1.57", defaultAuditing), newAccount("reception", false), "Office"},
	}
	c.admin, c.backup = newAccount("it.admin", true), newAccount("svc-backup", true)
	c.builtinAdmin = account{domain, "Administrator", domainSID + "500", true}
	return c
}
