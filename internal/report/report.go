// Package report audits a node: what it holds, which tokens open it, and what breaks the policy.
package report

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"terraform-provider-andyx/internal/access"
	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/group"
	"terraform-provider-andyx/internal/inheritance"
	"terraform-provider-andyx/internal/inspect"
	"terraform-provider-andyx/internal/parallel"
	"terraform-provider-andyx/internal/policy"
	"terraform-provider-andyx/internal/prose"
)

// Report is what a node holds at and below a scope, and the levels above that.
type Report struct {
	*andyx.Snapshot
	Verdicts    []policy.Verdict // by path; none fails
	Notes       prose.Text
	Connections andyx.Connections
	Node        andyx.NodeInfo
	Policy      *policy.Policy
	GeneratedAt time.Time
	// LiveTokens is those of the levels in the snapshot. TokensElsewhere is the others that open its topics.
	LiveTokens, TokensElsewhere []andyx.Token
	// Clients is each topic's producers and subscriptions, with the tokens that they lack.
	Clients map[andyx.Path][]finding.Client
}

type check = finding.Check[Report]

var checks = []check{
	breaches(inheritance.MaxHardTTL), breaches(inheritance.MinTTL), breaches(inheritance.TokenRequired),
	{Rule: access.MaxTokenLife, Find: findLongLivedTokens},
}

// Rules lists the rules that a report checks.
func Rules() []*finding.Rule { return finding.RulesOf(checks) }

// Audit holds a snapshot against the policy's require blocks. Any failed read fails it.
func Audit(ctx context.Context, node inspect.Node, rules *policy.Policy, now time.Time, found *andyx.Snapshot) (*Report, error) {
	r := &Report{Snapshot: found, Policy: rules, GeneratedAt: now}
	var connectionsErr, infoErr error
	unknown, unknownErr := inspect.UnknownIDs(ctx, node, rules.OwnersAndRequires())
	for _, b := range unknown {
		r.Notes = r.Notes.Then(fmt.Sprintf("The policy's %s block on line %d %s nothing, because this node has no %s. "+
			"Check the id for a typing mistake; letter case matters.", b.Type, b.Line, map[string]string{"require": "checks", "owner": "owns"}[b.Type], b.Scope))
	}
	r.Connections, connectionsErr = node.Connections(ctx)
	r.Node, infoErr = node.Info(ctx)
	if err := cmp.Or(unknownErr, connectionsErr, infoErr, r.readTokens(ctx, node)); err != nil {
		return nil, err
	}

	r.checkClients()

	reporting := *rules
	reporting.FailOn = policy.FailOn{}
	r.Verdicts = reporting.Decide(finding.Run(checks, r), r.Node.Fingerprint, now)
	slices.SortStableFunc(r.Verdicts, func(a, b policy.Verdict) int {
		return cmp.Or(a.Path.Compare(b.Path), strings.Compare(a.Rule.Name, b.Rule.Name))
	})
	r.Notes = slices.Concat(r.Notes, rules.Notes(), prose.New(r.noteUnread()...), rules.NoteDeadBlocks(r.Node.Fingerprint, now, nil))
	return r, nil
}

func (r *Report) checkClients() {
	tokens := map[andyx.Path]access.TokenSet{}
	for _, ofLevel := range group.By(r.LiveTokens, func(token andyx.Token) andyx.Path { return token.Scope }) {
		tokens[ofLevel[0].Scope] = access.NewTokenSet(ofLevel)
	}
	r.Clients = map[andyx.Path][]finding.Client{}
	for _, component := range r.Of(andyx.Component) {
		required := r.Chain(component).RequiredTokens()
		for _, topic := range andyx.OfKind(r.Below(component), andyx.Topic) {
			r.Clients[topic] = access.Check(access.ClientsIn(r.Snapshot, r.Connections, nil, topic), required, func(level andyx.Path) access.TokenSet { return tokens[level] })
		}
	}
}

func breaches(limit *inheritance.Limit) check {
	return check{Rule: limit.Rule.Rule, Find: func(r *Report) (findings []finding.Finding) {
		for _, component := range r.Of(andyx.Component) {
			if chain := r.Chain(component); chain != nil {
				effect := finding.Effect{Path: component, Topics: andyx.OfKind(r.Below(component), andyx.Topic), Before: chain, After: chain}
				findings = append(findings, limit.Breach(r.Policy, r.Snapshot, finding.Resource{}, effect)...)
			}
		}
		return findings
	}}
}

func findLongLivedTokens(r *Report) (findings []finding.Finding) {
	for _, token := range r.LiveTokens {
		findings = append(findings, access.LongLived(r.Policy, finding.Resource{}, token, r.GeneratedAt)...)
	}
	return findings
}

func (r *Report) noteUnread() (notes []string) {
	unchecked := slices.DeleteFunc(r.Of(andyx.Component), func(component andyx.Path) bool { return r.Chain(component) != nil })
	if len(unchecked) > 0 && r.Policy.File != "" {
		notes = append(notes, fmt.Sprintf("The policy was not checked for %s, because of damage.", andyx.Count(len(unchecked), "component")))
	}
	if len(r.Node.Peers) > 0 {
		notes = append(notes, fmt.Sprintf("The cluster's other nodes can differ, and were not read: %s.", andyx.QuoteAll(r.Node.Peers)))
	}
	for _, p := range slices.SortedFunc(maps.Keys(r.Damaged), andyx.Path.Compare) {
		notes = append(notes, strings.TrimSuffix(andyx.Sentence(r.Damaged[p].Error()), ".")+".")
	}
	for _, skipped := range r.Skipped {
		notes = append(notes, fmt.Sprintf("The %s is left out, because %s.", skipped, skipped.Reason()))
	}
	return notes
}

// readTokens reads, beyond the snapshot, only the kinds of level whose tokens its topics need.
func (r *Report) readTokens(ctx context.Context, node inspect.Node) (err error) {
	live := func(ctx context.Context, level andyx.Path) ([]andyx.Token, error) {
		return inspect.LiveTokens(ctx, node, level, r.GeneratedAt)
	}
	levels := slices.DeleteFunc(slices.Clone(r.Paths), func(p andyx.Path) bool { return !p.Kind().IsLevel() })
	r.LiveTokens, err = parallel.FlatMap(ctx, levels, live)
	needed := r.kindsOfTokenNeeded()
	if len(needed) == 0 || err != nil {
		return err
	}
	version, err := node.Version(ctx)
	if !version.Limits().IgnoresTokenOwner {
		return err
	}
	r.Notes = r.Notes.Then(fmt.Sprintf("Andy X %s does not check whose token a client brings: a token of any tenant opens every tenant, "+
		"and likewise for products and components.", version))
	others, err := listLevels(ctx, node, needed)
	if err != nil {
		return err
	}
	r.TokensElsewhere, err = parallel.FlatMap(ctx, slices.DeleteFunc(others, r.Has), live)
	return err
}

func (r *Report) kindsOfTokenNeeded() []andyx.Kind {
	needed := map[andyx.Kind]bool{}
	for _, component := range r.Of(andyx.Component) {
		if len(r.Below(component)) == 1 { // it has no topics
			continue
		}
		for _, level := range r.Chain(component).RequiredTokens() {
			needed[level.Kind()] = true
		}
	}
	return slices.Sorted(maps.Keys(needed))
}

// listLevels lists all of the node's levels of some kinds, which are sorted.
func listLevels(ctx context.Context, node inspect.Node, kinds []andyx.Kind) (wanted []andyx.Path, err error) {
	levels := []andyx.Path{{}}
	for kind := andyx.Tenant; kind <= kinds[len(kinds)-1]; kind++ {
		levels, err = parallel.FlatMap(ctx, levels, func(ctx context.Context, parent andyx.Path) ([]andyx.Path, error) {
			children, _, err := inspect.Children(ctx, node, parent, kind)
			return children, err
		})
		if err != nil {
			return nil, err
		}
		if slices.Contains(kinds, kind) {
			wanted = append(wanted, levels...)
		}
	}
	return wanted, nil
}
