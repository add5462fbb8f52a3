package policy

import (
	"fmt"
	"slices"
	"strings"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
)

// FailOn is the severities and rules that fail. Its zero value only reports.
type FailOn struct {
	Severity finding.Severity // this one and the higher ones
	Rules    []*finding.Rule
}

// Includes reports whether a finding of the rule fails, unless it is accepted.
func (f FailOn) Includes(rule *finding.Rule, severity finding.Severity) bool {
	return f.Severity != 0 && severity >= f.Severity || slices.Contains(f.Rules, rule)
}

// ParseFailOn reads severities and the names of rules. Rules add to the default, and only a severity replaces it.
// No name at all, or "none" alone, only reports.
func ParseFailOn(names []string, rules []*finding.Rule, byDefault FailOn) (f FailOn, err error) {
	if len(names) == 0 || len(names) == 1 && normalizeName(names[0]) == "none" {
		return f, nil
	}
	severities := []string{finding.Warning.String(), finding.Danger.String(), finding.Error.String()}
	for _, name := range names {
		if severity := finding.Severity(slices.Index(severities, normalizeName(name)) + 1); severity != 0 {
			if f.Severity == 0 || severity < f.Severity {
				f.Severity = severity
			}
			continue
		}
		rule, err := findRule(name, rules, severities...)
		if err != nil {
			return f, err
		}
		f.Rules = append(f.Rules, rule)
	}
	if f.Severity == 0 {
		f.Severity, f.Rules = byDefault.Severity, slices.Concat(byDefault.Rules, f.Rules)
	}
	return f, nil
}

func normalizeName(name string) string {
	return strings.ReplaceAll(strings.ToLower(strings.TrimSpace(name)), "_", "-")
}

// findRule suggests the nearest rule, or the nearest of the other words that the caller allows.
func findRule(name string, rules []*finding.Rule, others ...string) (*finding.Rule, error) {
	what := "a rule"
	if len(others) > 0 {
		what = "a rule or a severity"
	}
	for _, rule := range rules {
		if rule.Name == normalizeName(name) {
			return rule, nil
		}
		others = append(others, rule.Name)
	}
	if nearest, distance := andyx.Nearest(name, others); distance <= len(nearest)/3 {
		return nil, fmt.Errorf("%s is not %s; did you mean %q?", andyx.Quote(name), what, nearest)
	}
	return nil, fmt.Errorf("%s is not %s; use one of %s", andyx.Quote(name), what, strings.Join(others, ", "))
}
