// Package finding holds what the rules have seen, as data. It knows no verdict, history or layout.
package finding

import (
	"cmp"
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

// Rule is one thing to look for. Its code is in the packages that look for it.
type Rule struct {
	Name     string
	Severity Severity
	// Arguments is those with which an accept block for this rule can say how much it accepts.
	Arguments []Argument
	Approval  Approval
	// LosesMessages says that the affected topics can lose messages, which concerns the owners of their clients too.
	LosesMessages bool
	// IsRecord says that a block for it is a record, which is of use for as long as what it names exists.
	IsRecord bool
	// TakesContents says that a finding about an object stands for those about what it holds.
	TakesContents bool
	Doc           Doc
}

// Takes reports whether an accept block for the rule has the argument with this meaning.
func (r *Rule) Takes(argument Argument) bool { return slices.Contains(r.Arguments, argument) }

// Approval says whose file must hold an accept block.
type Approval int

// The approvals.
const (
	ByOwner      Approval = iota // the owner of what is harmed
	ByTopicOwner                 // the same, but for a client its topic's owner
	ByHolder                     // the owner, or anyone for a block that names one token
)

// Argument is an argument of an accept block, with the meaning that it has for a rule.
type Argument int

// The arguments.
const (
	ShortTTL    Argument = iota // ttl and soft_ttl, the shortest ones accepted
	LongTTL                     // ttl, the longest one accepted
	TTLRequired                 // a block must have one of those
	Token                       // token
	Active                      // active
	Settings                    // settings
	IssuedFor                   // issued_for
	Role                        // role
)

// Doc is a rule's entry in the manual, in Markdown.
type Doc struct{ Meaning, Example, Fix string }

// Check is a rule with the function that looks for it in what was read. That function makes no request.
type Check[Pass any] struct {
	Rule *Rule
	Find func(*Pass) []Finding
}

// Run runs each check.
func Run[Pass any](checks []Check[Pass], pass *Pass) (findings []Finding) {
	for _, check := range checks {
		findings = append(findings, check.Rule.Claim(check.Find(pass))...)
	}
	return findings
}

// Claim gives findings their rule, and its severity to those that have none.
func (r *Rule) Claim(findings []Finding) []Finding {
	for i := range findings {
		findings[i].Rule, findings[i].Severity = r, cmp.Or(findings[i].Severity, r.Severity)
	}
	return findings
}

// RulesOf lists the rules of some checks.
func RulesOf[Pass any](checks []Check[Pass]) (rules []*Rule) {
	for _, check := range checks {
		rules = append(rules, check.Rule)
	}
	return rules
}
