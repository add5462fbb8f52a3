package review

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-andyx/internal/andyx"
)

// addNotes says what drift covered, and what it could not see.
func (c *comparison) addNotes(ctx context.Context, result *Result) error {
	note := result.note
	var peers string
	if len(c.info.Peers) > 0 {
		peers = fmt.Sprintf(" It did not read the cluster's other nodes, which can differ: %s. Run it against each of them too.", andyx.QuoteAll(c.info.Peers))
	}
	note("This covers %s.%s", andyx.QuoteAll(andyx.IDs(c.Scopes)), peers)
	if c.misfiled > 0 {
		note("This node lists %s under another owner, or under none. Such a token works here, and a revocation on another node will not reach it.",
			andyx.Count(c.misfiled, "declared token"))
	}
	for _, state := range c.states {
		if len(state.Objects)+len(state.Tokens) == 0 {
			note("The state %q holds no Andy X resource. Check that it is from the right workspace.", state.File)
		}
	}
	unmatched, err := c.Policy.unmatchedRequirements(ctx, c.Node)
	result.Notes = append(result.Notes, unmatched...)
	for _, p := range c.found.Paths {
		if _, managed := c.managed[p]; managed || !p.Kind().IsLevel() || !c.covered[p] {
			continue
		}
		own, _ := c.level(ctx, p) // from memory
		active := own.Active || p.Kind() != andyx.Tenant
		if own.Retention.IsSet() || own.Authorization || !active {
			chain, err := c.chainBefore(ctx, p)
			if err != nil {
				return err
			}
			note("No state manages %s, so its settings were not compared, but declared objects inherit them. Its retention: %s. "+
				"Its access: %s. To guard them, import it or add a require block to the policy.", p, own.Retention, Access.Describe(chain))
		}
	}
	if slices.ContainsFunc(c.Scopes, func(scope andyx.Path) bool { return scope.Kind() != andyx.Tenant }) {
		note("Of the tokens above a scope, only the declared ones were read.")
	}
	if c.version.Limits().IgnoresTokenOwner && slices.ContainsFunc(c.found.Of(andyx.Component), func(p andyx.Path) bool { return len(c.found.Chain(p).RequiredTokens()) > 0 }) {
		note("On Andy X %s, a token of any other tenant, product or component opens these topics too. Tokens outside "+
			"what this covers were not read; `terraform-provider-andyx report ID` lists them.", c.version)
	}
	if c.Quick {
		note("This quick run read no single topic. It did not compare the descriptions and storage of topics, look for " +
			"topics without settings, or read producers and subscriptions.")
	}
	return err
}

// noteDeadBlocks counts a block as unused only if no plan can need it, and all that it covers was read.
func (c *comparison) noteDeadBlocks(findings []Finding) []string {
	used := map[*Acceptance]bool{}
	for i := range findings {
		for _, t := range findings[i].targets() {
			for a := range c.Policy.matching(&findings[i], t) {
				used[a] = used[a] || a.file == c.Policy.keeperOf(t.path).acceptFile
			}
		}
	}
	return c.Policy.noteDeadBlocks(c.Now(), func(a *Acceptance) bool {
		onlyDrift := !slices.ContainsFunc(a.rule.Checks, func(check Check) bool { _, isDrift := check.(DriftCheck); return !isDrift })
		kinds := a.kinds
		if a.token != nil {
			kinds = []string{andyx.TokenKind}
		}
		return onlyDrift && !used[a] && c.inScope(a.scope) && (a.token != nil || c.wasCompared(a.scope)) && (!c.Quick || kinds != nil && !slices.ContainsFunc(kinds, c.skipsKind))
	})
}

// wasCompared is false if a state that was not given may hold the object, or a level in it.
func (c *comparison) wasCompared(top andyx.Path) bool {
	return !slices.ContainsFunc(c.found.Below(top), func(p andyx.Path) bool { return !c.covered[p] && (p == top || p.Kind().IsLevel()) && !isBuiltIn(p) })
}

// skipsKind reports whether this run can have missed a finding about an object of this kind.
func (c *comparison) skipsKind(kind string) bool {
	return c.Quick && slices.ContainsFunc(andyx.Kinds, func(k andyx.Kind) bool { return !k.IsLevel() && k.String() == kind })
}

// wasRead reports whether this run would have found an earlier finding again.
func (c *comparison) wasRead(old EarlierFinding) bool {
	for _, kind := range andyx.Kinds {
		p, err := andyx.ParsePath(kind, old.ID)
		if _, managed := c.managed[p]; err == nil && kind.String() == old.Kind && old.Declared && !managed {
			return false
		}
	}
	return !c.skipsKind(old.Kind) && slices.ContainsFunc(c.Scopes, func(scope andyx.Path) bool {
		return strings.HasPrefix(old.ID+"/", scope.ID()+"/")
	})
}
