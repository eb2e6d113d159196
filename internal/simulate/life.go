package simulate

import (
	"fmt"
	"strings"
	"time"
)

const (
	browser  = `C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe`
	defender = `C:\ProgramData\Microsoft\Windows Defender\Platform\4.18.25010.11-0\`

	workingHours = 8 * time.Hour
	allDays      = workingDays * 24 * time.Hour
)

// A desktop is a user's day at a desk.
type desktop struct {
	desk
	explorer, mail *process
}

// live plays the company's ordinary days, and returns each desk's desktop for each day.
func (c *company) live() map[*host][]desktop {
	for _, h := range c.hosts {
		h.boot()
	}
	for _, h := range c.hosts {
		c.idle(h)
	}
	desktops := map[*host][]desktop{}
	for day := range workingDays {
		c.backUp(day)
		for _, d := range c.desks {
			desktops[d.host] = append(desktops[d.host], c.work(d, day))
		}
		c.administer(desktops[c.it.host][day], day)
	}
	return desktops
}

func (h *host) boot() {
	h.system = &session{host: h, user: account{"NT AUTHORITY", "SYSTEM", "S-1-5-18", true}, id: "0x3e7", guid: h.guid(), kind: asService}
	h.kernel = h.system.newProcess("System", "")
	h.kernel.pid = 4
	h.services = h.system.newProcess(system32+"services.exe", "")
	h.lsass = h.system.newProcess(system32+"lsass.exe", "")
	h.svchost = h.system.newProcess(system32+"svchost.exe", "-k DcomLaunch -p")
	h.schedule = h.system.newProcess(system32+"svchost.exe", "-k netsvcs -p -s Schedule")
}

// idle is what Windows does by itself, day and night.
func (c *company) idle(h *host) {
	antivirus := h.system.newProcess(defender+"MsMpEng.exe", "")
	c.at(0, 0, 0)
	c.every(12*time.Minute, allDays, func() {
		switch c.random.IntN(6) {
		case 0:
			h.schedule.run(system32+"taskhostw.exe", "").exit()
		case 1:
			h.svchost.run(system32+`wbem\WmiPrvSE.exe`, "-secured -Embedding").open(h.lsass, "0x1400", "KERNELBASE.dll")
		case 2:
			antivirus.open(h.lsass, "0x1000", "KERNELBASE.dll")
		case 3:
			h.schedule.run(system32+"UsoClient.exe", "StartScan").visit(site{"updates.example.net", "198.51.100.80"}, "443")
		default:
			service := pick(c.world, "wuauserv", "BITS", "gpsvc", "wlidsvc", "AppXSvc")
			h.system.logLogon(kerberos)
			h.services.run(system32+"svchost.exe", "-k netsvcs -p -s "+service)
			h.log(serviceControl, 7036, fields{"param1", service, "param2", "running"})
		}
	})
	c.every(8*time.Hour, allDays, func() {
		antivirus.run(defender+"MpCmdRun.exe", "SignatureUpdate -ScheduleJob").visit(site{"definitions.example.net", "198.51.100.81"}, "443")
	})
	if h != c.controller {
		c.every(25*time.Minute, allDays, func() { h.browse(c.controller, h.machine, "SYSVOL") })
	}
}

// browse opens a share on server for a moment.
func (h *host) browse(server *host, user account, share string) {
	h.kernel.connect(server.site(), "445")
	s := server.logOn(user, overNetwork, kerberos, h)
	s.openShare(share)
	h.wait(12 * time.Second)
	s.logOff()
}

// backUp copies each workstation's profiles to the file server, by night.
func (c *company) backUp(day int) {
	for _, d := range c.desks {
		c.at(day, 1, 0)
		s := d.logOn(c.backup, asBatch, kerberos, nil)
		job := d.schedule.runIn(s, powershell, `-NoProfile -ExecutionPolicy Bypass -File C:\ProgramData\IT\Backup-Profiles.ps1`)
		arguments := fmt.Sprintf(`C:\Users \\%s\Backup\%s /MIR /R:1`, c.fileServer.name, d.name)
		job.runScript("robocopy " + arguments)
		job.run(system32+"Robocopy.exe", arguments)
		d.browse(c.fileServer, c.backup, "Backup")
		c.wait(6 * time.Minute)
		job.exit()
		s.logOff()
	}
}

// openDesktop starts the shell of an interactive session.
func (s *session) openDesktop() (explorer *process) {
	winlogon := s.system.newProcess(system32+"winlogon.exe", "")
	return winlogon.runIn(s, system32+"userinit.exe", "").run(`C:\Windows\explorer.exe`, "")
}

// work is one user's day.
func (c *company) work(d desk, day int) desktop {
	c.at(day, 8, c.random.IntN(40))
	for c.oneIn(4) {
		d.mistypePassword(d.user, atConsole)
		c.wait(8 * time.Second)
	}
	s := d.logOn(d.user, atConsole, kerberos, nil)
	explorer := s.openDesktop()
	logonScript := explorer.run(system32+"cmd.exe", `/c \\`+dnsDomain+`\NETLOGON\drives.bat`)
	logonScript.run(system32+"net.exe", fmt.Sprintf(`use S: \\%s\%s`, c.fileServer.name, d.department))
	chat := explorer.run(d.user.profile()+`AppData\Local\Programs\Chat\Chat.exe`, "--minimized")
	chat.setValue(`HKU\`+d.user.sid+`\Software\Microsoft\Windows\CurrentVersion\Run\Chat`, chat.command)
	c.wait(time.Minute)
	top := desktop{d, explorer, explorer.run(office+"OUTLOOK.EXE", "")}
	web := explorer.run(browser, "")

	c.every(5*time.Minute, workingHours, func() { chat.connect(site{"chat.example.net", "198.51.100.30"}, "443") })
	c.every(4*time.Minute, workingHours, func() { top.mail.visit(site{"mail.example.com", "198.51.100.25"}, "443") })
	c.every(7*time.Minute, workingHours, func() { d.browse(c.fileServer, d.user, d.department) })
	c.every(70*time.Second, workingHours, func() { top.surf(web) })
	c.every(25*time.Minute, workingHours, func() {
		name := fmt.Sprintf("%s %d%s", pick(c.world, "Budget", "Minutes", "Order", "Quote", "Rota"), c.random.IntN(400), pick(c.world, ".docx", ".xlsx"))
		if c.oneIn(3) {
			top.openAttachment(name)
		} else {
			top.openDocument(explorer, `S:\`+name)
		}
	})
	c.every(2*time.Hour, workingHours, func() {
		if c.oneIn(6) {
			d.mistypePassword(d.user, byUnlocking)
			c.wait(8 * time.Second)
		}
		d.logOn(d.user, byUnlocking, kerberos, nil).logOff()
	})
	c.now = c.now.Add(workingHours + 10*time.Minute)
	s.logOff()
	return top
}

func (d desktop) surf(web *process) {
	// A few sites get most visits, and many are seen only once.
	rank := int(d.random.ExpFloat64() * 14)
	web.visit(site{fmt.Sprintf("%s%d.example.org", []string{"www", "news", "shop", "static"}[rank%4], rank/4), fmt.Sprint("198.51.100.", 100+rank%150)}, "443")
	if d.oneIn(3) {
		web.run(browser, fmt.Sprint("--type=renderer --lang=en-GB --renderer-client-id=", d.random.IntN(900))).exit()
	}
	if d.oneIn(40) {
		web.writeFile(fmt.Sprintf(`%sDownloads\download-%d%s`, d.user.profile(), d.random.IntN(1000), pick(d.world, ".pdf", ".pdf", ".csv", ".zip")))
	}
}

func (d desktop) openAttachment(name string) *process {
	path := d.user.profile() + `AppData\Local\Microsoft\Windows\INetCache\Content.Outlook\K3T8QW2M\` + name
	d.mail.writeFile(path)
	return d.openDocument(d.mail, path)
}

func (d desktop) openDocument(from *process, path string) *process {
	program := "WINWORD.EXE"
	if strings.HasSuffix(path, ".xlsx") {
		program = "EXCEL.EXE"
	}
	editor := from.run(office+program, `/n "`+path+`"`)
	editor.writeFile(d.user.profile() + `AppData\Roaming\Microsoft\Office\Recent\` + baseName(path) + ".LNK")
	return editor
}
