package review

import (
	"fmt"
	"slices"

	"terraform-provider-andyx/internal/access"
	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/harm"
)

const askTheOwner = "This plan does not manage %s, so its owner must agree."

func findAccessGranted(p *pass) (findings []finding.Finding) {
	foreign := p.foreignTo()
	for _, c := range p.objects {
		topic := c.createsIn()
		switch {
		case !c.Kind.IsLeaf() || !c.creates() && c.UnknownID == "" || !foreign(c.File, topic):
		case c.creates():
			f := finding.About(finding.Object(c.Resource, c.To), fmt.Sprintf("%s will get access to another team's topic", c.To), fmt.Sprintf(askTheOwner, topic))
			f.Lasting = true
			findings = append(findings, f)
		default:
			findings = append(findings, aboutUnknownAccess(finding.Subject{Resource: c.Resource, Kind: c.Kind.String(), Path: topic}, c.UnknownID))
		}
	}
	for _, c := range p.tokens {
		level := c.Planned.Scope
		switch {
		case !c.issues() || !foreign(c.File, level) || p.keepsAccess(c):
		case level.IsObject():
			findings = append(findings, c.aboutNewAccess())
		default:
			findings = append(findings, aboutUnknownAccess(finding.TokenOf(c.Resource, andyx.TokenID{}), "scope_id"))
		}
	}
	return findings
}

// foreignTo gives a test for whether a plan needs an owner's word for an object. One that is not known can be anybody's.
func (p *pass) foreignTo() func(plan string, object andyx.Path) bool {
	type managing struct {
		plan   string
		object andyx.Path
	}
	managed := map[managing]bool{}
	for _, c := range p.objects {
		if c.isNew || !c.creates() && !c.Imports { // to adopt or import an object is not yet to manage it
			managed[managing{c.File, c.To}] = true
		}
	}
	return func(plan string, object andyx.Path) bool {
		if !object.IsObject() {
			return p.policy.HasAcceptFiles()
		}
		return !managed[managing{plan, object}] && p.policy.Approver(object).Scope.IsObject()
	}
}

// keepsAccess reports whether a new token allows no more than the one that it replaces, whose secret this state has,
// and which the node shows as not revoked.
func (p *pass) keepsAccess(c *TokenChange) bool {
	prior, planned := c.Prior, c.Planned
	switch {
	case c.Action != Replace || planned.Scope != prior.Scope || prior.Imported || !lookUp(p.facts, p.storedTokens, prior.TokenID).Active:
		return false
	case slices.Contains(c.Unknown, "roles") || slices.ContainsFunc(planned.Roles, func(role andyx.Role) bool { return !slices.Contains(prior.Roles, role) }):
		return false
	}
	return prior.IssuedFor == "" || prior.IssuedFor == planned.IssuedFor
}

// needReplacedTokens is for keepsAccess.
func needReplacedTokens(p *pass) (n needs) {
	foreign := p.foreignTo()
	for _, c := range p.tokens {
		if c.Action == Replace && foreign(c.File, c.Prior.Scope) {
			n.tokenIDs = append(n.tokenIDs, c.Prior.TokenID)
		}
	}
	return n
}

func (c *TokenChange) aboutNewAccess() finding.Finding {
	level := c.Planned.Scope
	shown, caveat := c.Planned.Grant, ""
	if c.hides("issued_for") {
		shown.IssuedFor, caveat = "", "The plan does not show whom it is issued for, so it counts as a token for any client."
	}
	if c.hides("roles") {
		shown.Roles = nil
	}
	f := finding.New(c.newToken(), fmt.Sprintf("A new token will give access to another team's %s", level),
		fmt.Sprintf("Its roles: %s. "+askTheOwner, c.purpose(), level), caveat)
	f.Harms, f.Lasting = []harm.Harm{access.GrantOf(level, shown)}, true
	return f
}

func aboutUnknownAccess(subject finding.Subject, argument string) finding.Finding {
	return finding.New(subject, fmt.Sprintf("A new %s may get access to what another team owns", subject.Kind),
		fmt.Sprintf("Its %s is not known until apply. First apply what that depends on, with -target.", argument))
}
