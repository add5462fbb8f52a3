// Package review finds what a change does to a node: which topics lose messages, open up or lose their clients.
// It has four callers, each of which lists the checks that it runs: Gate for the provider, and Plans, Drift and
// Audit for the commands. It knows nothing of Terraform's libraries, and reads the node only through an interface.
package review

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"terraform-provider-andyx/internal/andyx"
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

// Rule is one thing to look for.
type Rule struct {
	Name     string
	Severity Severity
	Doc      Doc
	// Argument is the argument of an accept block that only this rule takes, if there is one.
	Argument string
	Checks   []Check
}

// Doc is a rule's entry in the manual, in Markdown.
type Doc struct{ Meaning, Example, Fix string }

// Check is the code of a rule. Its type says what it looks at, and so which callers run it.
type Check interface{ isCheck() }

// The checks that are one function. It returns no finding if all is well. EffectCheck and RequireCheck are the others.
type (
	// ChangeCheck looks at one planned change of an object.
	ChangeCheck func(context.Context, *objectInput) ([]Finding, error)
	// GateCheck is a ChangeCheck for an error that fails every plan, so that no saved plan holds it.
	GateCheck ChangeCheck
	// TokenCheck looks at one planned change of a token.
	TokenCheck func(context.Context, *tokenInput) ([]Finding, error)
	// LiveTokenCheck looks at one live token on the node, and the policy.
	LiveTokenCheck func(Options, andyx.Token) []Finding
	// PlanCheck looks at all the planned changes.
	PlanCheck func(context.Context, *planInput) ([]Finding, error)
	// DriftCheck looks at the states' objects beside the node's.
	DriftCheck func(context.Context, *comparison) ([]Finding, error)
)

func (ChangeCheck) isCheck()    {}
func (GateCheck) isCheck()      {}
func (TokenCheck) isCheck()     {}
func (LiveTokenCheck) isCheck() {}
func (PlanCheck) isCheck()      {}
func (DriftCheck) isCheck()     {}
func (EffectCheck) isCheck()    {}
func (RequireCheck) isCheck()   {}

var rules []*Rule

func register(rule Rule, checks ...Check) *Rule {
	rule.Checks = checks
	rules = append(rules, &rule)
	return &rule
}

// Rules lists every rule, the most severe first.
func Rules() []*Rule { return slices.SortedFunc(slices.Values(rules), (*Rule).compare) }

func (r *Rule) compare(other *Rule) int {
	return cmp.Or(cmp.Compare(other.Severity, r.Severity), cmp.Compare(r.Name, other.Name))
}

// checks lists the checks of one type, each with its rule.
func checks[C Check]() iter.Seq2[*Rule, C] {
	return func(yield func(*Rule, C) bool) {
		for _, rule := range rules {
			for _, check := range rule.Checks {
				if typed, ok := check.(C); ok && !yield(rule, typed) {
					return
				}
			}
		}
	}
}

// outcome collects the results of checks.
type outcome struct {
	findings  []Finding
	unchecked []*Rule // the rules that a failed read kept from running
	err       error
}

func (o *outcome) add(rule *Rule, findings []Finding, err error) {
	for _, f := range findings {
		f.Rule, f.Severity = rule, cmp.Or(f.Severity, rule.Severity)
		o.findings = append(o.findings, f)
	}
	if err != nil && !slices.Contains(o.unchecked, rule) {
		o.unchecked, o.err = append(o.unchecked, rule), cmp.Or(o.err, err)
	}
}

// about fills in the resource, and the object of each finding that names no other.
func (o *outcome) about(resource Resource, p andyx.Path, kind string) {
	for i := range o.findings {
		f := &o.findings[i]
		f.Resource, f.Path, f.kind = resource, cmp.Or(f.Path, p), kind
	}
}

// runChecks runs every check of one type that is a function.
func runChecks[C interface {
	Check
	~func(context.Context, In) ([]Finding, error)
}, In any](ctx context.Context, in In, into *outcome) {
	for rule, check := range checks[C]() {
		findings, err := check(ctx, in)
		into.add(rule, findings, err)
	}
}
