package simulate

import (
	"fmt"
	"time"
)

// administer is a day of honest work, much of which an intruder would do too.
func (c *company) administer(top desktop, day int) {
	c.at(day, 9, 30)
	console := top.explorer.run(powershell, "")
	c.every(50*time.Minute, 6*time.Hour, func() {
		colleague := pick(c.world, c.desks...)
		switch c.random.IntN(5) {
		case 0:
			console.run(system32+"ipconfig.exe", "/all")
		case 1:
			console.run(system32+"PING.EXE", colleague.name)
		case 2:
			console.run(system32+"net.exe", "user "+colleague.user.name+" /domain")
		case 3:
			console.runScript("Get-ADUser -Filter * -Properties LastLogonDate | Sort-Object LastLogonDate")
			console.visit(c.controller.site(), "9389")
		default:
			console.runScript(fmt.Sprintf(`Get-ChildItem \\%s\C$\Windows\Logs`, colleague.name))
			if colleague.host != top.host {
				console.useCredentials(c.admin, colleague.host)
				top.browse(colleague.host, c.admin, "C$")
			}
		}
	})

	c.at(day, 10, c.random.IntN(60))
	c.overRDP(top, c.controller, func(console *process) {
		console.run(system32+"mmc.exe", system32+"dsa.msc")
		c.wait(5 * time.Minute)
		console.run(system32+"dcdiag.exe", "/q")
		console.runScript("Search-ADAccount -LockedOut | Unlock-ADAccount")
	})
	c.at(day, 14, c.random.IntN(60))
	c.overRDP(top, c.fileServer, func(console *process) {
		console.runScript("Get-SmbOpenFile | Group-Object ClientUserName")
		c.wait(2 * time.Minute)
		console.run(system32+pick(c.world, "whoami.exe", "systeminfo.exe", "quser.exe"), "")
		if day == 1 {
			c.installMonitoring(console)
		}
	})
}

// overRDP gives chores a PowerShell console on server.
func (c *company) overRDP(top desktop, server *host, chores func(console *process)) {
	client := top.explorer.run(system32+"mstsc.exe", "/v:"+server.name)
	c.wait(10 * time.Second)
	top.lsass.useCredentials(c.admin, server)
	client.visit(server.site(), "3389")
	server.logOn(c.admin, overNetwork, kerberos, top.host).logOff()
	s := server.logOn(c.admin, overRDP, kerberos, top.host)
	explorer := s.openDesktop()
	c.wait(30 * time.Second)
	console := explorer.run(powershell, "")
	c.wait(20 * time.Second)
	chores(console)
	c.wait(10 * time.Minute)
	s.logOff()
	client.exit()
}

func (c *company) installMonitoring(console *process) {
	const agent = `C:\Program Files\Disk Monitor\diskmonitor.exe`
	vendor, installer := site{"downloads.example.net", "198.51.100.60"}, console.user.profile()+`Downloads\diskmonitor.msi`
	console.runScript("Invoke-WebRequest https://" + vendor.name + "/diskmonitor.msi -OutFile " + installer)
	console.visit(vendor, "443")
	console.writeFile(installer)
	c.wait(time.Minute)
	console.run(system32+"msiexec.exe", "/i "+installer+" /qn")
	console.services.run(system32+"msiexec.exe", "/V").writeFile(agent)
	console.installService("DiskMonitor", `"`+agent+`"`)
	monitor := console.services.run(agent, "")
	c.every(15*time.Minute, 48*time.Hour, func() { monitor.visit(site{"metrics.example.net", "198.51.100.61"}, "443") })
}
