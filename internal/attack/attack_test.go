package attack_test

import (
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"lymer/internal/attack"
)

func TestEveryTechniqueIsWellFormed(t *testing.T) {
	id := regexp.MustCompile(`^T\d{4}(\.\d{3})?$`)
	unused := attack.Tactics()
	for _, technique := range attack.Techniques() {
		if !id.MatchString(technique.ID) || technique.Name == "" || len(technique.Tactics) == 0 {
			t.Errorf("malformed: %+v", technique)
		}
		parent, _, _ := strings.Cut(technique.ID, ".")
		if _, found := attack.Lookup(parent); !found {
			t.Errorf("%s has no parent", technique.ID)
		}
		for _, tactic := range technique.Tactics {
			if attack.TacticName(tactic) == tactic {
				t.Errorf("%s has the unknown tactic %q", technique.ID, tactic)
			}
			unused = slices.DeleteFunc(unused, func(other string) bool { return other == tactic })
		}
	}
	if len(unused) > 0 {
		t.Errorf("tactics with no technique: %v", unused)
	}
}

func TestLookup(t *testing.T) {
	for _, c := range []struct{ name, id, want string }{
		{"current", "T1003.001", "T1003.001 LSASS Memory"},
		{"lower case", "t1003.001", "T1003.001 LSASS Memory"},
		{"retired", "T1562.001", "T1685 Disable or Modify Tools"},
		{"retired with no successor", "T1064", " "},
		{"empty", "", " "},
	} {
		t.Run(c.name, func(t *testing.T) {
			got, found := attack.Lookup(c.id)
			if got.ID+" "+got.Name != c.want || found != (got.ID != "") {
				t.Errorf("got %+v, %v; want %s", got, found, c.want)
			}
		})
	}
}

func TestFromTags(t *testing.T) {
	for _, c := range []struct{ name, tags, tactics, techniques string }{
		{"none", "", "", ""},
		{"plain", "attack.credential-access attack.t1003.001", "credential-access", "T1003.001"},
		{"underscores and case", "ATTACK.Credential_Access", "credential-access", ""},
		{"kill-chain order", "attack.impact attack.execution attack.impact", "execution impact", ""},
		{"tags outrank techniques", "attack.persistence attack.t1053.005", "persistence", "T1053.005"},
		{"tactics from techniques", "attack.g0016 attack.t1543.003", "persistence privilege-escalation", "T1543.003"},
		{"evasion alone", "attack.defense-evasion", "stealth", ""},
		{"evasion by hiding", "attack.defense_evasion attack.t1027", "stealth", "T1027"},
		{"evasion by impairing", "attack.defense-evasion attack.t1562.001 attack.t1685", "defense-impairment", "T1685"},
		{"evasion by both", "attack.defense-evasion attack.t1562 attack.t1027", "stealth defense-impairment", "T1685 T1027"},
		{"other namespaces", "cve.2021-44228 t1027 execution attack.s0002", "", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			tactics, techniques := attack.FromTags(strings.Fields(c.tags))
			if !reflect.DeepEqual(tactics, strings.Fields(c.tactics)) || !reflect.DeepEqual(techniques, strings.Fields(c.techniques)) {
				t.Errorf("got %#v, %#v", tactics, techniques)
			}
		})
	}
}
