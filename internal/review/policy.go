package review

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agext/levenshtein"

	"terraform-provider-andyx/internal/andyx"
)

// Policy says which findings fail, what every component must have, and which findings are accepted.
type Policy struct {
	File   string
	FailOn FailOn

	empty       bool
	requires    []requirement
	acceptances []*Acceptance
	accepts     map[string][]*Acceptance // by id
	owners      map[andyx.Path]*owner
	blocks      []block // of every type
}

// FailOn is the severities and rules that fail. Its zero value only reports.
type FailOn struct {
	Severity Severity // this one and the higher ones
	Rules    []*Rule
}

// block is the place of a block, and the id that it names.
type block struct {
	Header string
	file   string
	line   int
	scope  andyx.Path
	token  *andyx.TokenID // set for a token's id
}

// Where names the file and the line.
func (b block) Where() string { return fmt.Sprintf("%q line %d", b.file, b.line) }

type requirement struct {
	block
	maxHardTTL, minTTL, maxTokenLife andyx.OptionalTTL
	token                            bool
}

func (p *Policy) notes() []string {
	if !p.empty {
		return nil
	}
	return []string{fmt.Sprintf("The policy %q is empty: it requires nothing and accepts nothing.", p.File)}
}

// Includes reports whether a finding of the rule fails, unless it is accepted.
func (f FailOn) Includes(rule *Rule) bool { return f.includes(rule, rule.Severity) }

func (f FailOn) includes(rule *Rule, severity Severity) bool {
	return f.Severity != 0 && severity >= f.Severity || slices.Contains(f.Rules, rule)
}

// ParseFailOn reads severities and rule names. "none" alone only reports.
func ParseFailOn(names []string) (f FailOn, err error) {
	if len(names) == 1 && normalizeName(names[0]) == "none" {
		return f, nil
	}
	for _, name := range names {
		severities := []string{Warning.String(), Danger.String(), Error.String()}
		if i := Severity(slices.Index(severities, normalizeName(name)) + 1); i != 0 {
			if f.Severity == 0 || i < f.Severity {
				f.Severity = i
			}
			continue
		}
		rule, err := findRule(name, severities...)
		if err != nil {
			return f, err
		}
		f.Rules = append(f.Rules, rule)
	}
	return f, nil
}

func normalizeName(name string) string {
	return strings.ReplaceAll(strings.ToLower(strings.TrimSpace(name)), "_", "-")
}

// findRule suggests the nearest rule, or the nearest of the other words that the caller allows.
func findRule(name string, others ...string) (*Rule, error) {
	what := "a rule"
	if len(others) > 0 {
		what = "a rule or a severity"
	}
	for _, rule := range Rules() {
		if rule.Name == normalizeName(name) {
			return rule, nil
		}
		others = append(others, rule.Name)
	}
	distance := func(other string) int { return levenshtein.Distance(fmt.Sprintf("%.50s", name), other, nil) }
	if nearest := slices.MinFunc(others, func(a, b string) int { return distance(a) - distance(b) }); distance(nearest) <= len(nearest)/3 {
		return nil, fmt.Errorf("%s is not %s; did you mean %q?", andyx.Quote(name), what, nearest)
	}
	return nil, fmt.Errorf("%s is not %s; use one of %s", andyx.Quote(name), what, strings.Join(others, ", "))
}

// isOnNode reports whether the id of a block names something.
func (b block) isOnNode(ctx context.Context, node Node) (bool, error) {
	if b.token != nil {
		_, err := node.Token(ctx, *b.token)
		return err == nil, unlessMissing(err)
	}
	for _, p := range b.paths() {
		names, err := node.Names(ctx, p.Parent(), p.Kind())
		if names[p.Name()] > 0 || unlessMissing(err) != nil {
			return err == nil, err
		}
	}
	return false, nil
}

// paths lists what the id can name: five names are a producer or a subscription.
func (b block) paths() (paths []andyx.Path) {
	for _, kind := range b.scope.Parent().Kind().Children() {
		if p, err := b.scope.Parent().Child(kind, b.scope.Name()); err == nil {
			paths = append(paths, p)
		}
	}
	return paths
}

func unlessMissing(err error) error {
	if errors.Is(err, andyx.ErrMissing) {
		return nil
	}
	return err
}

// unmatchedRequirements has a note for each require or owner block whose id is not on the node. It is no finding, because one
// policy can serve several nodes.
func (p *Policy) unmatchedRequirements(ctx context.Context, node Node) (notes []string, _ error) {
	for _, r := range p.blocks {
		kind, _, _ := strings.Cut(r.Header, " ")
		if kind == "accept" {
			continue
		}
		exists, err := r.isOnNode(ctx, node)
		if err != nil {
			return nil, err
		}
		if !exists {
			notes = append(notes, fmt.Sprintf("The policy's %s block on line %d %s nothing, because this node has no %s. "+
				"Check the id for a typing mistake; letter case matters.", kind, r.line, map[string]string{"require": "checks", "owner": "owns"}[kind], r.scope))
		}
	}
	return notes, nil
}
