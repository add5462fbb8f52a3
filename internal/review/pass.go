// Package review finds what planned changes do to a node: which topics lose messages, open up or lose their clients.
// Plans does that for whole plans, and Gate for a provider, which learns of changes one at a time. Both read first,
// and then run the same checks on what they have read.
package review

import (
	"slices"
	"time"

	"terraform-provider-andyx/internal/access"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/inspect"
	"terraform-provider-andyx/internal/policy"
	"terraform-provider-andyx/internal/tfstate"
)

// pass is all that a check gets: the changes to report on, and what was read for them.
type pass struct {
	objects   []*Change // parents first
	tokens    []*TokenChange
	refreshed []Refresh
	forgotten []finding.Subject
	recreated map[address]bool
	restoring bool // a plan creates again what its state had on another node
	*facts
	policy *policy.Policy
	now    time.Time
}

// check is one way to look for a rule. Find makes no request.
type check struct {
	Rule *finding.Rule
	// Needs says what Find asks of the facts. Each is read before the next is called, so that one can use the answers.
	Needs []func(*pass) needs
	Find  func(*pass) []finding.Finding
}

func need(steps ...func(*pass) needs) []func(*pass) needs { return steps }

// changeChecks can judge a change before the later ones are known. A later change never takes one of their findings back,
// so what passes with all changes known also passes in any order.
var changeChecks = append(inheritanceChecks(), []check{
	{unknownUntilApply, need(needCluster, needInheritors, needPlaces, needAdoptableTopics), findUnknown},
	{AlreadyExists, nil, findAlreadyExists},
	{clientMismatch, nil, findClientMismatch},
	{tfstate.DeclaredTwice, nil, findDeclaredTwice},
	{tfstate.DeclaredTwice, nil, findKeptAndDestroyed},
	{Destroyed, nil, findDestroyed},
	{Renamed, need(needBothParents), findRenamed},
	{protected, nil, findProtected},
	{cannotChange, nil, findCannotChange},
	{needsRestart, nil, findNeedsRestart},
	{noEffect, nil, findNoEffect},
	{peerOffline, need(needCluster, needPlaces), findPeerOffline},
	{notReplicated, need(needCluster, needInheritors), findNotReplicated},
	{tokenRevoked, need(needRevokingLevels, needTheirTokens, needTheirClients), findTokenRevoked},
	{access.TokenExpiring, need(needIssueDates), findTokenExpiring},
	{access.MaxTokenLife, nil, findMaxTokenLife},
}...)

// gateChecks adds the other side of a conflict between two resources, for a provider that meets that side last.
var gateChecks = append(slices.Clone(changeChecks), check{tfstate.DeclaredTwice, nil, findDestroyedAndKept})

// planChecks adds those that need all the changes.
var planChecks = slices.Concat(changeChecks, refreshChecks(), []check{
	{dependentsLeft, need(needContents, needClientsLeft), findDependentsLeft},
	{Renamed, nil, findLikelyRenames},
	{missingParent, need(needParents), findMissingParents},
	{noToken, need(needLevelsOfNewClients, needRequiredTokens), findClientsWithoutToken},
	{access.Granted, need(needReplacedTokens), findAccessGranted},
	{unknownKey, nil, findUnknownKeys},
	{inspect.UnknownPolicyID, need(needPolicyIDs), findUnknownPolicyIDs},
})

// GateRules lists the rules that a provider checks.
func GateRules() []*finding.Rule { return rulesOf(gateChecks) }

// PlanRules lists the rules that a review of whole plans checks.
func PlanRules() []*finding.Rule { return rulesOf(planChecks) }

func rulesOf(checks []check) (rules []*finding.Rule) {
	for _, c := range checks {
		rules = append(rules, c.Rule)
	}
	return rules
}

// run runs each check. After it, facts.missed says whether the findings can be trusted.
func (p *pass) run(checks []check) (findings []finding.Finding) {
	for _, c := range checks {
		findings = append(findings, c.Rule.Claim(c.Find(p))...)
	}
	p.explainReverts(findings)
	return findings
}

// writing lists the changes that send something to the node.
func (p *pass) writing() []*Change {
	return slices.DeleteFunc(slices.Clone(p.objects), func(c *Change) bool { return !c.writes() })
}
