package event

import (
	"math/rand"
	"reflect"
	"testing"
	"testing/quick"
	"time"
)

// randomise fills every field by reflection, so that the codec cannot miss a new one.
func randomise(v reflect.Value, random *rand.Rand) {
	switch {
	case v.Type() == reflect.TypeFor[time.Time]():
		v.Set(reflect.ValueOf(time.Unix(random.Int63n(1<<36)-1<<35, random.Int63n(1e9)).UTC()))
	case v.Kind() == reflect.Struct:
		for i := range v.NumField() {
			randomise(v.Field(i), random)
		}
	default:
		value, _ := quick.Value(v.Type(), random)
		v.Set(value)
	}
}

func TestActivitySurvivesItsCodec(t *testing.T) {
	random := rand.New(rand.NewSource(1))
	for range 200 {
		var want Activity
		randomise(reflect.ValueOf(&want).Elem(), random)
		got := Activity{Origin: Origin{File: want.File}}
		if rest := got.Decode(append(want.Append(nil), "next"...)); got != want || string(rest) != "next" {
			t.Fatalf("decoded %+v with %q left, want %+v", got, rest, want)
		}
		if clone := want.Clone(); clone != want {
			t.Fatalf("cloned %+v, want %+v", clone, want)
		}
	}
}

func TestCloneBorrowsNothing(t *testing.T) {
	buffer := []byte("ws-1")
	a := Activity{Host: Borrow(buffer), Origin: Origin{File: Borrow(buffer)}}
	clone := a.Clone()
	copy(buffer, "gone")
	if clone.Host != "ws-1" || clone.File != "ws-1" {
		t.Errorf("the clone changed with its source: %+v", clone)
	}
}

func TestPersonal(t *testing.T) {
	for account, want := range map[string]bool{
		`CORP\ann`: true, "ann@corp.example": true, "ann": true, `PC\Ann Lee`: true, "S-1-5-21-1-2-3-1104": true,
		"": false, `CORP\WS-1$`: false, "WS-1$@CORP.EXAMPLE": false, "S-1-5-18": false,
		`NT AUTHORITY\SYSTEM`: false, `NT-AUTORITÄT\SYSTEM`: false, `AUTORITE NT\Système`: false, `Window Manager\DWM-1`: false,
	} {
		if got := Personal(account); got != want {
			t.Errorf("Personal(%q) = %v, want %v", account, got, want)
		}
	}
}

func TestAddresses(t *testing.T) {
	for text, want := range map[string][2]bool{
		"10.0.0.1": {true, false}, "203.0.113.9": {true, true}, "2001:db8::1": {true, true}, "fe80::1": {true, false},
		"": {}, "1.2.3": {}, "1.a.b.2": {}, "10.0.0.1:80": {}, "ws1.corp.example.com": {},
	} {
		if got := [2]bool{IsAddress(text), Public(text)}; got != want {
			t.Errorf("%q: an address and public are %v, want %v", text, got, want)
		}
	}
}

func TestCloudAccounts(t *testing.T) {
	const role = "arn:aws:sts::1:assumed-role/web/"
	for account, want := range map[string][2]string{
		role + "i-0123456789abcdef0": {"web/i-0123456789abcdef0", "i-0123456789abcdef0"}, role + "i-am-a-person": {"web/i-am-a-person", ""},
		"arn:aws:iam::1:root": {"arn:aws:iam::1:root", ""}, "ann@corp.example": {"ann@corp.example", ""},
	} {
		if got := [2]string{ShortAccount(account), Workload(account)}; got != want {
			t.Errorf("%q: its short name and workload are %q, want %q", account, got, want)
		}
	}
}

func BenchmarkActivityCodec(b *testing.B) {
	a := Activity{Verb: Started, Host: "ws-1", Account: `CORP\ann`, Process: Process{PID: 7, Image: `C:\Windows\System32\cmd.exe`}, Detail: "cmd /c dir"}
	var buffer []byte
	var decoded Activity
	b.ReportAllocs()
	for b.Loop() {
		buffer = a.Append(buffer[:0])
		decoded.Decode(buffer)
	}
}
