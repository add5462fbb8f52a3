package review

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"terraform-provider-andyx/internal/andyx"
)

// Report is what a node holds at and below a scope, and the levels above that.
type Report struct {
	*andyx.Snapshot
	Findings    []Finding // by path; none fails
	Notes       []string
	Connections andyx.Connections
	Node        andyx.NodeInfo
}

// Audit holds a snapshot against the policy's require blocks. Any failed read fails it.
func Audit(ctx context.Context, o Options, found *andyx.Snapshot) (*Report, error) {
	r := &Report{Snapshot: found}
	var notesErr, connectionsErr, infoErr error
	r.Notes, notesErr = o.Policy.unmatchedRequirements(ctx, o.Node)
	r.Connections, connectionsErr = o.Node.Connections(ctx)
	r.Node, infoErr = o.Node.Info(ctx)
	if err := cmp.Or(notesErr, connectionsErr, infoErr); err != nil {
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
	r.Findings = broken.findings
	reporting := *o.Policy
	reporting.FailOn = FailOn{}
	reporting.decideAll(r.Findings)
	slices.SortFunc(r.Findings, func(a, b Finding) int {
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
	return r, nil
}

func topicsAmong(paths []andyx.Path) []andyx.Path {
	return slices.DeleteFunc(slices.Clone(paths), func(p andyx.Path) bool { return p.Kind() != andyx.Topic })
}
