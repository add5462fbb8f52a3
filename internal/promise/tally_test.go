package promise

import (
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// unreachable is the rules that no case can bring about, each with the reason.
var unreachable = map[string]string{
	"declared-twice": "each object has one resource, because the oracle cannot say which of two states is right",
	"token-expiring": "the sandbox has no clock to set, and the oracle does not model the last fifth of a token's life",
	"unknown-key":    "blocks are built from the schema, so no key is misspelt",
}

// tally is what the cases of a test have reached. A property that never gets far also passes.
type tally struct {
	cases                 int
	endings, edits, rules counts
}

type counts map[string]int

func (c counts) String() string {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(c)) {
		fmt.Fprintf(&text, "%7d  %s\n", c[name], name)
	}
	return text.String()
}

func newTally() *tally { return &tally{endings: counts{}, edits: counts{}, rules: counts{}} }

func (y *tally) String() string {
	return fmt.Sprintf("%d cases ended so:\n%sThe edits that were planned:\n%sThe rules that were reported:\n%s", y.cases, y.endings, y.edits, y.rules)
}

func (y *tally) addEdits(resources []*resource) {
	for name, is := range editKinds {
		for _, r := range resources {
			if r.team != nobody && is(r) {
				y.edits[name]++
			}
		}
	}
}

func (y *tally) addFindings(findings []finding) {
	for _, f := range findings {
		y.rules[f.Rule]++
	}
}

func (y *tally) addRefusals(refused []refusal) {
	for _, stop := range refused {
		if rule := stop.rule(); rule != "" {
			y.rules[rule]++
		}
	}
}

func (r *run) reviewEnding() string {
	switch {
	case r.review.status == 0:
		return "review passed"
	case r.passed:
		return "review passed with its blocks"
	case r.review.isBeyondAccepting():
		return "review had an error"
	}
	return "review failed"
}

func applyEnding(refused []refusal, disturbed bool) string {
	switch {
	case refused == nil:
		return "applied"
	case disturbed:
		return "stopped by an outage"
	case slices.ContainsFunc(refused, func(stop refusal) bool { return stop.rule() != "" }):
		return "stopped by the gate"
	}
	return "stopped by another error"
}

var ruleHeading = regexp.MustCompile(`(?m)^## ([a-z-]+)$`)

// documentedRules reads the page of rules, which is generated from all that the product has.
func documentedRules(t testing.TB) (names []string) {
	page, err := os.ReadFile("../../docs/guides/rules.md")
	check(t, err)
	for _, heading := range ruleHeading.FindAllStringSubmatch(string(page), -1) {
		names = append(names, heading[1])
	}
	return names
}

// checkReach fails for each kind of edit and each rule that no case has reached, and keeps the exceptions true.
func (y *tally) checkReach(t testing.TB) {
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(editKinds)), slices.Sorted(maps.Keys(acts))) {
		if y.edits[name] == 0 {
			t.Errorf("no case has the edit %q", name)
		}
	}
	rules := documentedRules(t)
	for _, rule := range rules {
		if y.rules[rule] == 0 && unreachable[rule] == "" {
			t.Errorf("no case reports %s: make the generator reach it, or list it as unreachable", rule)
		}
	}
	for rule := range unreachable {
		if y.rules[rule] > 0 || !slices.Contains(rules, rule) {
			t.Errorf("%s is listed as unreachable, but a case reports it, or it is no rule", rule)
		}
	}
}
