package dialect

import "lymer/internal/event"

// sysmonLinuxSyntax is that of Sysmon for Linux, whose events have the shape of Windows' but are not Windows'.
const sysmonLinuxSyntax = "sysmon-linux"

func sysmonLinux() product {
	return product{
		name: "Linux-Sysmon/Operational", syntaxes: []string{sysmonLinuxSyntax},
		sigma: linux, services: []string{"sysmon"}, sort: sortBy(event.EventID.Text), common: unixCommon,
		meanings: unixMeanings(nil, map[string]meaning{
			"1":  unixStart(),
			"3":  unixConnection(nil),
			"4":  {categories: []string{"sysmon_status"}, describe: into("", "State")},
			"5":  {categories: []string{"process_termination"}},
			"9":  {categories: []string{"raw_access_read"}, describe: into("Device", "")},
			"10": {categories: []string{"process_access"}, verb: event.Opened, describe: sysmonReach},
			"11": unixWrite(nil),
			"16": {categories: []string{"sysmon_status"}, describe: into("Configuration", "")},
			"23": unixDelete(nil),
		}),
	}
}
