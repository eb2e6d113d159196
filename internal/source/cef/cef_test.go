package cef

import (
	"strings"
	"testing"

	"lymer/internal/source/sourcetest"
)

func cases() []sourcetest.Case {
	const cef, leef = "CEF:0|V|P|1|7|N|3|", "|V|P|1|7|"
	const header = "DeviceVendor=V|DeviceProduct=P|DeviceVersion=1|DeviceEventClassID=7|"
	const named = header + "Name=N|Severity=3"
	return []sourcetest.Case{
		{Name: "spaces in values", Log: cef + "msg=two words  act=deny cs1=", Want: named + "|msg=two words|act=deny|cs1="},
		{Name: "escapes", Log: `CEF:0|V|P|1|7|a\|b|3|msg=x src\=1 \\ suser=CORP\nina`, Want: header + `Name=a|b|Severity=3|msg=x src=1 \|suser=CORP\nina`},
		{Name: "unescaped URL", Log: cef + "request=http://a/?b=1&c=2 dpt=80", Want: named + "|request=http://a/?b=1&c=2|dpt=80"},
		{Name: "no extension", Log: "CEF:0|V|P|1|7|N|3", Want: named},
		{Name: "LEEF 1", Log: "LEEF:1.0" + leef + "a=x y=1\tb=2", Want: header + "a=x y=1|b=2"},
		{Name: "LEEF through rsyslog", Log: "LEEF:1.0" + leef + "a=1#011b=2", Want: header + "a=1|b=2"},
		{Name: "LEEF 2", Log: "LEEF:2.0" + leef + "^|a=1^b=2", Want: header + "a=1|b=2"},
		{Name: "LEEF 2 in hex", Log: "LEEF:2.0" + leef + "x7C|a=1|b=2", Want: header + "a=1|b=2"},
		{Name: "bars end values", Log: "LEEF:1.0" + leef + "cat=x|flag=1|stray|c=2", Want: header + "cat=x|flag=1|c=2"},
		{Name: "a bar in a value", Log: "LEEF:1.0" + leef + "a=1\tb=x|stray=|y\tc=2", Want: header + "a=1|b=x|stray=|y|c=2"},
		{Name: "cut off", Log: cef + "\nCEF:0|V|P", Want: named + "\nproblem at line 2"},
		{Name: "too many fields", Log: cef + strings.Repeat("a=1 ", maxFields), Want: "problem at line 1"},
	}
}

func TestRecords(t *testing.T) { sourcetest.Check(t, Format(), cases()...) }
func FuzzRecords(f *testing.F) { sourcetest.Fuzz(f, Format(), cases()...) }
