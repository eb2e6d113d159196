package event

import "testing"

func TestOutsideAWS(t *testing.T) {
	for address, want := range map[string]bool{
		"203.0.113.9": true, "34.100.0.1": true, "34.200.0.1": false, "3.0.0.1": false,
		"10.0.0.1": false, "100.64.0.1": false, "2001:db8::1": false, "::ffff:203.0.113.9": false, "ec2.amazonaws.com": false, "": false,
	} {
		if got := OutsideAWS(address); got != want {
			t.Errorf("OutsideAWS(%q) = %v", address, got)
		}
	}
}
