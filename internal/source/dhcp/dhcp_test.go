package dhcp

import (
	"testing"

	"lymer/internal/source/sourcetest"
)

func leaseCases() []sourcetest.Case {
	const lease = "lease 10.0.0.5 {\n  starts 1 2026/03/02 09:14:07;\n  binding state active;\n  next binding state free;\n  client-hostname \"ws-1\";\n}\n"
	const got = "lease=10.0.0.5|starts=1 2026/03/02 09:14:07|state=active|hostname=ws-1"
	return []sourcetest.Case{
		{
			Name: "among other statements", Want: got + "\n" + got,
			Log: "# See dhcpd.leases(5).\nauthoring-byte-order little-endian;\n" + lease + "failover peer \"a\" state {\n  starts 2;\n}\n" + lease,
		},
		{Name: "cut off", Log: lease + "lease 10.0.0.6 {\n  sta", Want: got + "\nproblem at line 7"},
	}
}

func auditCases() []sourcetest.Case {
	return []sourcetest.Case{{
		Name: "below its key, then cut off",
		Log:  "\t\tMicrosoft DHCP Service Activity Log\n\nEvent ID  Meaning\n10\tA new address was leased.\nID,Date,Time\n10,03/02/26,09:14:07,Assign,10.0.0.5,ws-1,0200AB,,7\n11,03/02",
		Want: "ID=10|Date=03/02/26|Time=09:14:07|Description=Assign|IPAddress=10.0.0.5|HostName=ws-1|MACAddress=0200AB\nproblem at line 7",
	}}
}

func TestLeases(t *testing.T) { sourcetest.Check(t, Leases(), leaseCases()...) }
func TestAudit(t *testing.T)  { sourcetest.Check(t, Audit(), auditCases()...) }
func FuzzLeases(f *testing.F) { sourcetest.Fuzz(f, Leases(), leaseCases()...) }
func FuzzAudit(f *testing.F)  { sourcetest.Fuzz(f, Audit(), auditCases()...) }
