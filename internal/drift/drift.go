// Package drift compares states with a node. It reads first, and then runs its checks on what it has read.
package drift

import (
	"context"
	"slices"
	"time"

	"terraform-provider-andyx/internal/access"
	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/inheritance"
	"terraform-provider-andyx/internal/inspect"
	"terraform-provider-andyx/internal/policy"
	"terraform-provider-andyx/internal/prose"
	"terraform-provider-andyx/internal/tfstate"
)

type check = finding.Check[pass]

var checks = append(inheritanceChecks(), []check{
	{Rule: Changed, Find: findChanged},
	{Rule: Missing, Find: findMissing},
	{Rule: damaged, Find: findDamaged},
	{Rule: Undeclared, Find: findUndeclared},
	{Rule: undeclaredToken, Find: findUndeclaredTokens},
	{Rule: tfstate.DeclaredTwice, Find: findDeclaredTwice},
	{Rule: inspect.UnknownPolicyID, Find: findUnknownPolicyIDs},
	{Rule: access.TokenExpiring, Find: findTokenExpiring},
	{Rule: access.MaxTokenLife, Find: findLongLivedTokens},
}...)

// Rules lists the rules that drift checks.
func Rules() []*finding.Rule { return finding.RulesOf(checks) }

// Options says how the node was read, and what to make of a state that it does not know.
type Options struct {
	Policy       *policy.Policy
	Now          time.Time
	PlanRules    []*finding.Rule // a block for one of these may wait for a plan, so it is never called unused
	Quick        bool            // no single topic was read, and no producer or subscription listed
	AllowMissing bool            // a state of which the node has nothing is no error
}

// Result is all that drift has found.
type Result struct {
	Verdicts []Verdict // those that fail come first, then by severity
	// Topics is every topic that is missing, or whose effective values are not the declared ones.
	Topics      []finding.Topic
	Declared    map[andyx.Path]finding.Resource
	Notes       prose.Text        // what the command covered, and what it could not see
	Connections andyx.Connections // nil when they were not read
	Node        andyx.NodeInfo
	Policy      *policy.Policy
	Inputs      int
	// Scopes is nil for the whole node. It and Quick say what was compared.
	Scopes []andyx.Path
	Quick  bool
	// Compared says that an earlier run's result was asked for. Resolved is its findings that are gone.
	Compared bool
	Resolved []EarlierFinding

	pass *pass
}

// Verdict is the policy's verdict, and what an earlier run makes of it.
type Verdict struct {
	policy.Verdict
	// Known says that an earlier run has found it, and it is no worse. Reported says that it would fail otherwise.
	Known, Reported bool
}

// Fails reports whether any finding fails.
func (r *Result) Fails() bool {
	return slices.ContainsFunc(r.Verdicts, func(v Verdict) bool { return v.Fails })
}

// Compare holds the states against a snapshot of their scopes. A failed read that the verdict depends on fails it.
func Compare(ctx context.Context, node inspect.Node, o Options, declared *Declared, found *andyx.Snapshot) (*Result, error) {
	p, err := read(ctx, node, o, declared, found)
	if err != nil {
		return nil, err
	}
	verdicts := o.Policy.Decide(finding.Run(checks, p), p.info.Fingerprint, o.Now)
	slices.SortStableFunc(verdicts, policy.Verdict.Compare)

	result := &Result{
		Topics: inheritance.ListTopics(p.changedTopics(), p.managed), Declared: p.managed, Node: p.info, Policy: o.Policy, Inputs: len(declared.states), pass: p,
		Notes: slices.Concat(declared.notes, o.Policy.Notes(), p.coverageNotes(), p.noteDeadBlocks(verdicts)),
	}
	result.Quick = o.Quick
	if !declared.WholeNode() {
		result.Scopes = declared.Scopes
	}
	for _, v := range verdicts {
		result.Verdicts = append(result.Verdicts, Verdict{Verdict: v})
	}
	connections, notes := inspect.Connections(ctx, node, result.Topics, verdicts)
	result.Connections, result.Notes = connections, result.Notes.And(notes)
	return result, ctx.Err()
}

// changedTopics lists the topics whose effective values are not the declared ones, and then the missing ones.
func (p *pass) changedTopics() (topics []finding.Topic) {
	var levels []andyx.Path
	for path, level := range p.levels {
		if len(level.Changes) > 0 {
			levels = append(levels, path)
		}
	}
	for _, level := range andyx.Outermost(levels) {
		topics = append(topics, inheritance.ChangedTopics(p.inheritors(p.levels[level]))...)
	}
	for _, o := range p.objects {
		if o.path.Kind() == andyx.Topic && !p.has(o.path) {
			topics = append(topics, finding.Topic{Path: o.path, Before: p.lineage(o.path).Before().Chain()})
		}
	}
	return topics
}
