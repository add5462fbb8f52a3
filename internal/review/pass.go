// Package review finds what planned changes do to a node: which topics lose messages, open up or lose their clients.
// Plans does that for whole plans, and Gate for a provider, which learns of changes one at a time. Both read first,
// and then run the same checks on what they have read.
package review

import (
	"slices"
	"time"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/harm"
	"terraform-provider-andyx/internal/policy"
)

// pass is all that a check gets: the changes to report on, and what was read for them.
type pass struct {
	objects   []*Change // parents first
	tokens    []*TokenChange
	refreshed []Refresh
	forgotten []finding.Subject
	*facts
	policy *policy.Policy
	now    time.Time
}

type check = finding.Check[pass]

// changeChecks can judge a change before the later ones are known. A later change never takes one of their findings back,
// so what passes with all changes known also passes in any order.
var changeChecks = []check{
	{Rule: RetentionShortened, Find: findRetentionShortened},
	{Rule: HardTTLLost, Find: findHardTTLLost},
	{Rule: TopicsOpened, Find: findTopicsOpened},
	{Rule: ClientsLockedOut, Find: findClientsLockedOut},
	{Rule: TokenDropped, Find: findTokenDropped},
	{Rule: MaxHardTTL.Rule, Find: MaxHardTTL.find},
	{Rule: MinTTL.Rule, Find: MinTTL.find},
	{Rule: TokenRequired.Rule, Find: TokenRequired.find},
	{Rule: unknownUntilApply, Find: findUnknown},
	{Rule: AlreadyExists, Find: findAlreadyExists},
	{Rule: clientMismatch, Find: findClientMismatch},
	{Rule: DeclaredTwice, Find: findDeclaredTwice},
	{Rule: DeclaredTwice, Find: findKeptAndDestroyed},
	{Rule: Destroyed, Find: findDestroyed},
	{Rule: Renamed, Find: findRenamed},
	{Rule: protected, Find: findProtected},
	{Rule: cannotChange, Find: findCannotChange},
	{Rule: needsRestart, Find: findNeedsRestart},
	{Rule: noEffect, Find: findNoEffect},
	{Rule: peerOffline, Find: findPeerOffline},
	{Rule: notReplicated, Find: findNotReplicated},
	{Rule: tokenRevoked, Find: findTokenRevoked},
	{Rule: TokenExpiring, Find: findTokenExpiring},
	{Rule: MaxTokenLife, Find: findMaxTokenLife},
}

// gateChecks adds the other side of a conflict between two resources, for a provider that meets that side last.
var gateChecks = append(slices.Clone(changeChecks), check{Rule: DeclaredTwice, Find: findDestroyedAndKept})

// planChecks adds those that need all the changes.
var planChecks = slices.Concat(changeChecks, []check{
	{Rule: dependentsLeft, Find: findDependentsLeft},
	{Rule: Renamed, Find: findLikelyRenames},
	{Rule: missingParent, Find: findMissingParents},
	{Rule: RetentionShortened, Find: findRefreshed(RetentionShortened, finding.Retention, OnTopics(harm.DeletesSooner))},
	{Rule: TopicsOpened, Find: findRefreshed(TopicsOpened, finding.Access, OnTopics(harm.Opens))},
	{Rule: ClientsLockedOut, Find: findRefreshed(ClientsLockedOut, finding.Access, OnTopics(harm.LocksOut))},
	{Rule: HardTTLLost, Find: findRefreshed(HardTTLLost, finding.Retention, CheckHardTTL)},
	{Rule: TokenDropped, Find: findRefreshed(TokenDropped, finding.Access, OnTopics(harm.DropsToken))},
	{Rule: Destroyed, Find: findForgotten(func(s finding.Subject) bool { return s.Kind != andyx.TokenKind })},
	{Rule: tokenRevoked, Find: findForgotten(func(s finding.Subject) bool { return s.Kind == andyx.TokenKind })},
	{Rule: noToken, Find: findClientsWithoutToken},
	{Rule: accessGranted, Find: findAccessGranted},
	{Rule: unknownKey, Find: findUnknownKeys},
	{Rule: UnknownPolicyID, Find: findUnknownPolicyIDs},
})

// GateRules lists the rules that a provider checks.
func GateRules() []*finding.Rule { return finding.RulesOf(gateChecks) }

// PlanRules lists the rules that a review of whole plans checks.
func PlanRules() []*finding.Rule { return finding.RulesOf(planChecks) }

// writing lists the changes that send something to the node.
func (p *pass) writing() []*Change {
	return slices.DeleteFunc(slices.Clone(p.objects), func(c *Change) bool { return !c.writes() })
}

// aboutObject makes a finding about an object of a change. If that is a topic, the finding affects it.
func aboutObject(c *Change, object andyx.Path, summary string, detail ...string) finding.Finding {
	f := finding.New(finding.Object(c.Resource, object), summary, detail...)
	if object.Kind() == andyx.Topic {
		f.Topics = []andyx.Path{object}
	}
	return f
}
