package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v3"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/client"
	"terraform-provider-andyx/internal/review"
)

func reportCommand() *cli.Command {
	return &cli.Command{
		Name:      "report",
		Usage:     "show every topic with its retention, tokens and clients",
		ArgsUsage: "[ID]",
		Description: `  ` + program + ` report --format csv default/shop > topics.csv

Shows the node, or what lies at and below ID. With a policy, it marks each
component that breaks a require block. On Andy X v3.0.x, the node's lists
include what was deleted, and so does the report.

` + connectionHelp + `

The exit status is 0, even if the policy is broken. If any read fails, it is 1
and nothing is printed.`,
		Flags:  []cli.Flag{formatFlag("text", "csv", "json"), policyFlag(), headerFlag()},
		Action: runReport,
	}
}

// report is what a node holds at and below a scope.
type report struct {
	paths       []andyx.Path                    // the levels and topics in tree order, with the scope's ancestors
	children    map[andyx.Path][]andyx.Path     // by parent
	chains      map[andyx.Path]andyx.Chain      // by level; nil if a level on the path has no settings
	broken      map[andyx.Path][]review.Finding // by component
	findings    []review.Finding
	damaged     map[andyx.Path]error
	connections andyx.Connections
	node        *nodeInfo
	notes       []string
}

func runReport(ctx context.Context, cmd *cli.Command) error {
	scope, err := scopeArgument(cmd, andyx.Topic)
	if err != nil {
		return err
	}
	policy, err := loadPolicy(cmd, review.Danger)
	if err != nil {
		return err
	}
	policy.FailOn = review.FailOn{}
	node, err := connect(cmd)
	if err != nil {
		return err
	}
	stop := showProgress(cmd, node)
	r, err := readReport(ctx, node, scope, policy)
	if stop(); err != nil {
		return err
	}
	var text bytes.Buffer
	switch strings.ToLower(cmd.String("format")) {
	case "json":
		err = writeJSON(&text, r.document())
	case "csv":
		err = r.writeCSV(&text)
		for _, note := range r.notes { // a table has no place for them
			fmt.Fprintln(cmd.ErrWriter, "Note:", printable(note))
		}
	default:
		r.writeText(&text, newStyle(cmd))
	}
	if err == nil {
		_, err = text.WriteTo(cmd.Writer)
	}
	return err
}

func readReport(ctx context.Context, node *client.Client, scope andyx.Path, policy *review.Policy) (*report, error) {
	found, err := node.Walk(ctx, client.WalkOptions{Scope: scope, List: andyx.Kinds, Read: andyx.Levels})
	if err != nil {
		return nil, err
	}
	r := &report{
		children: map[andyx.Path][]andyx.Path{}, chains: map[andyx.Path]andyx.Chain{},
		broken: map[andyx.Path][]review.Finding{}, damaged: found.Damaged,
	}
	for _, p := range slices.Concat(scope.Parent().Lineage(), found.Paths) {
		if r.children[p.Parent()] = append(r.children[p.Parent()], p); !p.Kind().IsLeaf() {
			r.paths = append(r.paths, p)
		}
		if err := r.readChain(ctx, node, p); err != nil {
			return nil, err
		}
	}
	if err := r.checkPolicy(ctx, node, policy); err != nil {
		return nil, err
	}
	if r.connections, err = node.Connections(ctx); err != nil {
		return nil, err
	}
	if r.node, err = readNodeInfo(ctx, node); err != nil {
		return nil, err
	}
	if peers := r.node.UnreadPeers; len(peers) > 0 {
		r.notes = append(r.notes, fmt.Sprintf("The cluster's other nodes can differ, and were not read: %s.", andyx.QuoteAll(peers)))
	}
	for _, p := range slices.SortedFunc(maps.Keys(r.damaged), andyx.Path.Compare) {
		r.notes = append(r.notes, strings.TrimSuffix(andyx.Sentence(r.damaged[p].Error()), ".")+".")
	}
	for _, skipped := range found.Skipped {
		r.notes = append(r.notes, fmt.Sprintf("The %s is left out, because %s.", skipped, skipped.Reason()))
	}
	return r, nil
}

// readChain costs requests only for the levels above the scope, because the walk has read the rest.
func (r *report) readChain(ctx context.Context, node *client.Client, p andyx.Path) error {
	if !p.Kind().IsLevel() || p.Kind() != andyx.Tenant && r.chains[p.Parent()] == nil {
		return nil
	}
	switch chain, err := node.Chain(ctx, p); {
	case err == nil:
		r.chains[p] = chain
	case errors.Is(err, andyx.ErrDamaged):
		r.damaged[p] = err
	default:
		return err
	}
	return nil
}

func (r *report) checkPolicy(ctx context.Context, node *client.Client, policy *review.Policy) (err error) {
	if r.notes, err = policy.UnmatchedRequirements(ctx, node); err != nil {
		return err
	}
	components := slices.DeleteFunc(r.of(andyx.Component), func(p andyx.Path) bool { return r.chains[p] == nil })
	if unchecked := len(r.of(andyx.Component)) - len(components); unchecked > 0 && policy.File != "" {
		r.notes = append(r.notes, fmt.Sprintf("The policy was not checked for %s, because of damage.", andyx.Count(unchecked, "component")))
	}
	reviewer := &review.Reviewer{Mode: review.Drift, Node: node, Policy: policy, Now: time.Now}
	if r.findings, err = reviewer.CheckRequirements(ctx, components); err != nil {
		return err
	}
	slices.SortFunc(r.findings, func(a, b review.Finding) int {
		return cmp.Or(a.Path.Compare(b.Path), strings.Compare(a.Rule.Name, b.Rule.Name))
	})
	for _, f := range r.findings {
		r.broken[f.Path] = append(r.broken[f.Path], f)
	}
	return nil
}

func (r *report) of(kind andyx.Kind) []andyx.Path {
	return slices.DeleteFunc(slices.Clone(r.paths), func(p andyx.Path) bool { return p.Kind() != kind })
}

// names lists a topic's producers or subscriptions. It is never nil, which JSON would show as null.
func (r *report) names(topic andyx.Path, kind andyx.Kind) []string {
	names := []string{}
	for _, p := range r.children[topic] {
		if p.Kind() == kind {
			names = append(names, p.Name())
		}
	}
	return names
}

// brokenRules names the rules that a component breaks, and says which of them the policy accepts.
func (r *report) brokenRules(component andyx.Path) (rules []string) {
	for _, f := range r.broken[component] {
		if f.Accepted {
			rules = append(rules, f.Rule.Name+" (accepted)")
		} else {
			rules = append(rules, f.Rule.Name)
		}
	}
	return rules
}
