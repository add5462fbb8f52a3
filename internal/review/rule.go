// Package review finds what a change does to a node: which topics lose messages, open up or lose their clients.
// The provider, the review command and the drift command share its rules. It knows nothing of Terraform's
// libraries, and reads the node only through an interface.
package review

import (
	"cmp"
	"context"
	"fmt"
	"slices"
)

// Severity says how bad a finding is.
type Severity int

// The severities, lowest first.
const (
	Warning Severity = iota + 1 // worth knowing
	Danger                      // loses messages, opens topics or cuts clients off
	Error                       // cannot work
)

func (s Severity) String() string { return [...]string{"", "warning", "danger", "error"}[s] }

// Mode is a set of the places in which rules run.
type Mode int

// The modes.
const (
	Plan   Mode = 1 << iota // the provider, which sees one resource at a time
	Review                  // the review command, which sees whole plans
	Drift                   // the drift command, which compares states with the node
)

// Rule is one thing to look for. Its check gets one change, and returns nothing if all is well.
type Rule struct {
	Name     string
	Severity Severity
	Modes    Mode
	Doc      Doc
	check    func(context.Context, *input) ([]Finding, error)
}

// Doc is a rule's entry in the manual, in Markdown.
type Doc struct{ Meaning, Example, Fix string }

// HowToAccept is the last line of that entry.
func (r *Rule) HowToAccept() string {
	switch {
	case r.Severity == Error:
		return "An error cannot be accepted."
	case r == retentionShortened:
		return "`accept \"retention-shortened\" \"ID\" { ttl = \"7d\" }`, where `ttl` is the shortest TTL that you accept."
	}
	return fmt.Sprintf("`accept %q \"ID\" { reason = \"...\" }`", r.Name)
}

var rules []*Rule

func register(rule Rule) *Rule {
	rules = append(rules, &rule)
	return &rule
}

// Rules lists every rule, the most severe first.
func Rules() []*Rule { return slices.SortedFunc(slices.Values(rules), (*Rule).compare) }

func (r *Rule) compare(other *Rule) int {
	return cmp.Or(cmp.Compare(other.Severity, r.Severity), cmp.Compare(r.Name, other.Name))
}
