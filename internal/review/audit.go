package review

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/parallel"
)

// Report is what a node holds at and below a scope, and the levels above that.
type Report struct {
	*andyx.Snapshot
	Findings    []Finding // by path; none fails
	Notes       []string
	Connections andyx.Connections
	Node        andyx.NodeInfo
	Policy      *Policy
	GeneratedAt time.Time
	// LiveTokens is those of the levels in the snapshot. TokensElsewhere is the others that open its topics.
	LiveTokens, TokensElsewhere []andyx.Token
}

// Audit holds a snapshot against the policy's require blocks. Any failed read fails it.
func Audit(ctx context.Context, o Options, found *andyx.Snapshot) (*Report, error) {
	r := &Report{Snapshot: found, Policy: o.Policy, GeneratedAt: o.Now()}
	var notesErr, connectionsErr, infoErr error
	r.Notes, notesErr = o.Policy.unmatchedRequirements(ctx, o.Node)
	r.Connections, connectionsErr = o.Node.Connections(ctx)
	r.Node, infoErr = o.Node.Info(ctx)
	if err := cmp.Or(notesErr, connectionsErr, infoErr, r.readTokens(ctx, o)); err != nil {
		return nil, err
	}
	r.Notes = append(r.Notes, o.Policy.notes()...)
	note := func(format string, args ...any) { r.Notes = append(r.Notes, fmt.Sprintf(format, args...)) }

	var broken outcome
	unchecked := 0
	for _, component := range found.Of(andyx.Component) {
		chain := found.Chain(component)
		if chain == nil {
			unchecked++
			continue
		}
		checkComponent(o.Policy, Effect{Path: component, Topics: topicsAmong(found.Below(component)), Before: chain, After: chain}, &broken)
	}
	checkLiveTokens(o, r.LiveTokens, &broken)
	r.Findings = broken.findings
	reporting := *o.Policy
	reporting.FailOn = FailOn{}
	reporting.decideAll(r.Findings, o.Now())
	slices.SortStableFunc(r.Findings, func(a, b Finding) int {
		return cmp.Or(a.Path.Compare(b.Path), strings.Compare(a.Rule.Name, b.Rule.Name))
	})

	if unchecked > 0 && o.Policy.File != "" {
		note("The policy was not checked for %s, because of damage.", andyx.Count(unchecked, "component"))
	}
	if len(r.Node.Peers) > 0 {
		note("The cluster's other nodes can differ, and were not read: %s.", andyx.QuoteAll(r.Node.Peers))
	}
	for _, p := range slices.SortedFunc(maps.Keys(found.Damaged), andyx.Path.Compare) {
		note("%s.", strings.TrimSuffix(andyx.Sentence(found.Damaged[p].Error()), "."))
	}
	for _, skipped := range found.Skipped {
		note("The %s is left out, because %s.", skipped, skipped.Reason())
	}
	r.Notes = append(r.Notes, o.Policy.noteDeadBlocks(o.Now(), func(*Acceptance) bool { return false })...)
	return r, nil
}

// readTokens reads, beyond the snapshot, only the kinds of level whose tokens its topics need.
func (r *Report) readTokens(ctx context.Context, o Options) (err error) {
	reader := &tokenReader{node: o.Node, now: o.Now}
	levels := slices.DeleteFunc(slices.Clone(r.Paths), func(p andyx.Path) bool { return !p.Kind().IsLevel() })
	r.LiveTokens, err = parallel.FlatMap(ctx, levels, reader.live)
	needed := map[andyx.Kind]bool{}
	for _, component := range r.Of(andyx.Component) {
		if len(r.Below(component)) == 1 { // it has no topics
			continue
		}
		for _, level := range r.Chain(component).RequiredTokens() {
			needed[level.Kind()] = true
		}
	}
	if len(needed) == 0 || err != nil {
		return err
	}
	version, err := o.Node.Version(ctx)
	if !version.Limits().IgnoresTokenOwner {
		return err
	}
	r.Notes = append(r.Notes, fmt.Sprintf("Andy X %s does not check whose token a client brings: a token of any tenant opens every tenant, "+
		"and likewise for products and components.", version))
	others, err := parallel.FlatMap(ctx, slices.Sorted(maps.Keys(needed)), func(ctx context.Context, kind andyx.Kind) ([]andyx.Path, error) {
		return (&tree{node: o.Node}).descendants(ctx, andyx.Path{}, kind)
	})
	if err != nil {
		return err
	}
	r.TokensElsewhere, err = parallel.FlatMap(ctx, slices.DeleteFunc(others, r.Has), reader.live)
	return err
}

func topicsAmong(paths []andyx.Path) []andyx.Path {
	return slices.DeleteFunc(slices.Clone(paths), func(p andyx.Path) bool { return p.Kind() != andyx.Topic })
}
