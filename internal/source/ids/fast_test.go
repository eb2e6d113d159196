package ids

import (
	"testing"

	"lymer/internal/source/sourcetest"
)

func cases() []sourcetest.Case {
	const alert = "event_type=alert|alert.action="
	return []sourcetest.Case{
		{
			Name: "Suricata", Log: "03/02/2026-09:14:07.120000  [Drop] [**] [1:20:3] Bad [x] thing [**] [Classification: Misc Attack] [Priority: 2] {TCP} 10.0.0.5:4000 -> 10.0.0.9:80",
			Want: alert + "blocked|alert.signature_id=20|alert.signature=Bad [x] thing|alert.category=Misc Attack|alert.severity=2|proto=TCP|src_ip=10.0.0.5|src_port=4000|dest_ip=10.0.0.9|dest_port=80",
		},
		{
			Name: "Snort, then cut off", Log: "03/02-09:14:07.120000 [**] [1:20:3] \"Ping\" [**] [Priority: 3] {ICMP} 10.0.0.5 -> 10.0.0.9\n03/02-09:14:08.0 [**] [1:20:3] Pi",
			Want: alert + "allowed|alert.signature_id=20|alert.signature=Ping|alert.category=|alert.severity=3|proto=ICMP|src_ip=10.0.0.5|dest_ip=10.0.0.9\nproblem at line 2",
		},
	}
}

func TestAlerts(t *testing.T) { sourcetest.Check(t, Format(), cases()...) }
func FuzzAlerts(f *testing.F) { sourcetest.Fuzz(f, Format(), cases()...) }
