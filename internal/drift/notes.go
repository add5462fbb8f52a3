package drift

import (
	"fmt"
	"slices"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/policy"
	"terraform-provider-andyx/internal/prose"
)

// coverageNotes says what drift covered, and what it could not see.
func (p *pass) coverageNotes() (notes prose.Text) {
	note := func(format string, args ...any) { notes = notes.Then(fmt.Sprintf(format, args...)) }
	if !p.WholeNode() {
		note("This covers %s.", andyx.QuoteAll(andyx.IDs(p.Scopes)))
	}
	if len(p.info.Peers) > 0 {
		note("The cluster's other nodes can differ, and were not read: %s. Run this against each of them too, with --other-nodes include.", andyx.QuoteAll(p.info.Peers))
	}
	if p.misfiled > 0 {
		note("This node lists %s under another owner, or under none. Such a token works here, and a revocation on another node will not reach it.",
			andyx.Count(p.misfiled, "declared token"))
	}
	for _, state := range p.states {
		if state.size() == 0 {
			note("The state %q holds no Andy X resource. Check that it is from the right workspace.", state.File)
		}
	}
	for _, path := range p.found.Paths {
		if _, managed := p.managed[path]; managed || !p.aboveScope[path] || !path.Kind().IsLevel() {
			continue
		}
		if own := p.onNode(path); own.Retention.IsSet() || own.Authorization || !own.Active && path.Kind() == andyx.Tenant {
			note("No state manages %s, which lies above the scope. Its settings were not compared, but the scope inherits them. Its retention: %s. "+
				"Its access: %s. To compare them, give drift the state that holds it.", path, own.Retention, finding.Access.Describe(p.lineage(path).Before().Chain()))
		}
	}
	notes = notes.And(prose.List("No state holds these, and none is connected. They are marked as deleted, but a client can still use them:", p.markedAsDeleted()...))
	if len(p.aboveScope) > 0 {
		note("Of the tokens above a scope, only the declared ones were read.")
	}
	if !p.WholeNode() && p.version.Limits().IgnoresTokenOwner && slices.ContainsFunc(p.found.Of(andyx.Component), func(c andyx.Path) bool { return len(p.found.Chain(c).RequiredTokens()) > 0 }) {
		note("On Andy X %s, a token of any other tenant, product or component opens these topics too. Tokens outside "+
			"what this covers were not read; `terraform-provider-andyx report ID` lists them.", p.version)
	}
	if p.Quick {
		note("This quick run read no single topic. It did not compare the descriptions and storage of topics, look for " +
			"topics without settings, or read producers and subscriptions.")
	}
	return notes
}

// markedAsDeleted has a line for each client that is undeclared, and is no finding because it may be gone.
func (p *pass) markedAsDeleted() (lines []string) {
	for _, path := range p.found.Paths {
		if p.connections.MayBeGone(p.found.Objects[path]) && p.isTopmostUndeclared(path) && p.inScope(path) {
			lines = append(lines, path.String())
		}
	}
	return lines
}

// noteDeadBlocks counts a block as unused only if no plan can need it, and all that it covers was read.
func (p *pass) noteDeadBlocks(verdicts []policy.Verdict) prose.Text {
	if len(p.Policy.Accepts) == 0 {
		return nil
	}
	used, uncompared := p.Policy.Used(verdicts), p.holdingUndeclaredLevels()
	unused := p.unusedGrants()
	for _, a := range p.Policy.Accepts {
		if used[a] || slices.Contains(p.PlanRules, a.Rule) || !p.inScope(a.Scope) || !a.IsFor(p.info.Fingerprint) {
			continue
		}
		if a.TokenKey != "" {
			unused[a] = true
			continue
		}
		undeclared := uncompared[a.Scope] || p.found.Has(a.Scope) && !p.isExpected(a.Scope)
		skipped := p.Quick && (a.Kinds == nil || slices.ContainsFunc(a.Kinds, p.skipsKind))
		unused[a] = !undeclared && !skipped
	}
	return p.Policy.NoteDeadBlocks(p.info.Fingerprint, p.Now, unused)
}

// holdingUndeclaredLevels finds the objects with a level that a state which was not given may hold.
func (p *pass) holdingUndeclaredLevels() map[andyx.Path]bool {
	holding := map[andyx.Path]bool{}
	for _, path := range p.found.Paths {
		if path.Kind().IsLevel() && !p.isExpected(path) {
			markLineage(holding, path)
		}
	}
	return holding
}

// skipsKind reports whether this run can have missed a finding about an object of this kind.
func (p *pass) skipsKind(kind string) bool {
	return p.Quick && slices.ContainsFunc(andyx.Kinds, func(k andyx.Kind) bool { return !k.IsLevel() && k.String() == kind })
}
