package virustotal

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"lymer/internal/event"
)

func estateOf(host string, fields ...string) *Estate {
	e := &event.Event{Host: host}
	for _, field := range fields {
		name, text, _ := strings.Cut(field, "=")
		e.AddText(event.NewName(name, event.Payload), text)
	}
	var one, all Estate
	one.Observe(e)
	all.Merge(&one)
	return &all
}

func TestWhatIsSent(t *testing.T) {
	own := estateOf("ws1.ad.Acme.co.uk", `TargetUserName=WIDGETS\ann`, "TargetDomainName=gears.local", "user.domain=cogs.com",
		"message=Accepted password for bo@Mail.Sprockets.org from", "Computer=11.0.0.9", "QueryName=example.net", `Image=example\a.exe`)
	for _, c := range []struct{ name, kind, values, want string }{
		{"public address", "address", "11.0.0.1 ::ffff:11.0.0.1", "ip_addresses/11.0.0.1"},
		{"public IPv6", "address", "2A00:0::1 2a00::1%lan", "ip_addresses/2a00::1"},
		{"private", "address", "10.1.2.3 172.31.0.1 192.168.0.1 100.64.0.1 fd00::1 ::ffff:10.0.0.1", ""},
		{"local", "address", "127.0.0.2 ::1 169.254.1.1 fe80::1%4 0.0.0.0 ::", ""},
		{"reserved", "address", "192.0.2.1 198.19.0.1 203.0.113.1 224.0.0.251 255.255.255.255 ff02::1 2001:db8::1", ""},
		{"wrapped IPv4", "address", "64:ff9b::a00:1 2002:a00:1:: 2001::a00:1 ::10.0.0.1", ""},
		{"odd spellings", "address", "010.0.0.1 10.1 0xa000001 10.0.0.1:80 10.0.0.1.", ""},
		{"a host's own address", "address", "11.0.0.9", ""},
		{"public name", "domain", "example.net EXAMPLE.net. stolen.ws1.example.net", "domains/example.net"},
		{"name at a shared service", "domain", "a.b.github.io", "domains/b.github.io"},
		{"single label", "domain", "dc1 com localhost dc1.", ""},
		{"no public suffix", "domain", "a.local a.corp a.lan a.internal a.test a.home.arpa 1.0.0.10.in-addr.arpa", ""},
		{"a host's domain", "domain", "acme.co.uk vpn.ACME.co.uk acme.com", ""},
		{"an account's domain", "domain", "widgets.com a.gears.net cogs.com files.sprockets.org", ""},
		{"not a name", "domain", "../users/me.com a.com/b.com a.com?b.com a..com", ""},
		{"URL", "url", "https://ann:secret@www.example.net:8443/ws1?token=1#x", "domains/example.net"},
		{"internal URL", "url", "http://10.0.0.1/a http://[fd00::1]/ http://wiki/ http://example.net@wiki.acme.co.uk/ file:///a.com", ""},
		{"hash", "md5", strings.ToUpper(knownMD5), "files/" + knownMD5},
		{"not a hash", "sha256", "00 ../" + knownMD5[3:], ""},
		{"path", "path", `C:\a.exe example.net ` + knownMD5, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			for value := range strings.FieldsSeq(c.values) {
				s, err := subjectOf(event.Indicator{Type: c.kind, Value: value}, own)
				if (err != nil) != (c.want == "") || err == nil && s.path() != c.want {
					t.Errorf("%s gave %v, %v", value, s, err)
				}
			}
		})
	}
}

func TestNoNameIsSentOnceTheEstateOverflows(t *testing.T) {
	var own Estate
	for i := range maxEstateNames + 1 {
		own.keep(fmt.Sprint("host", i))
	}
	if s, err := subjectOf(event.Indicator{Type: "domain", Value: "example.net"}, &own); err == nil {
		t.Errorf("got %v", s)
	}
}

func FuzzASubjectIsOnePlainStepOfAPath(f *testing.F) {
	f.Add("url", "http://a:b@c.example.net/d?e")
	f.Add("address", "2a00::1%/../x")
	f.Add("domain", "a.acme.com")
	plain, own := regexp.MustCompile(`^[a-z0-9_-][a-z0-9_.:-]*$`), estateOf("ws1.acme.com")
	f.Fuzz(func(t *testing.T, kind, value string) {
		s, err := subjectOf(event.Indicator{Type: kind, Value: value}, own)
		if err == nil && (!plain.MatchString(s.id) || strings.HasSuffix("."+s.id, ".acme.com")) {
			t.Errorf("got %v", s)
		}
	})
}
