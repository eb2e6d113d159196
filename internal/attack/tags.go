package attack

import (
	"slices"
	"strings"
)

// FromTags reads a Sigma rule's tags. It returns tactics in kill-chain order and
// technique ids in the rule's order, without repeats; neither is nil. Tags that
// name nothing in v19 (groups, software, ids retired with no successor) are left out.
func FromTags(tags []string) (tactics, techniques []string) {
	tactics, techniques = []string{}, []string{}
	var tagged, implied []string
	for _, tag := range tags {
		name, isAttack := strings.CutPrefix(strings.ToLower(strings.TrimSpace(tag)), "attack.")
		if !isAttack {
			continue
		}
		if technique, found := Lookup(name); !found {
			tagged = append(tagged, strings.ReplaceAll(name, "_", "-"))
		} else if !slices.Contains(techniques, technique.ID) {
			techniques = append(techniques, technique.ID)
			implied = append(implied, technique.Tactics...)
		}
	}
	if slices.Contains(tagged, "defense-evasion") {
		impairs := slices.Contains(implied, defenseImpairment)
		if impairs {
			tagged = append(tagged, defenseImpairment)
		}
		if !impairs || slices.Contains(implied, stealth) {
			tagged = append(tagged, stealth)
		}
	}
	if tactics = appendInOrder(tactics, tagged); len(tactics) == 0 {
		tactics = appendInOrder(tactics, implied)
	}
	return tactics, techniques
}

// appendInOrder appends those names that are tactics, in kill-chain order.
func appendInOrder(dst, names []string) []string {
	for _, tactic := range killChain {
		if slices.Contains(names, tactic.id) {
			dst = append(dst, tactic.id)
		}
	}
	return dst
}
