package sandbox

import (
	"cmp"
	"slices"
	"strconv"
)

var policyTypes = enum{"SOFT_TTL", "HARD_TTL"}

// policy is a retention policy of a tenant, a product or a component.
type policy struct {
	ID int64 `json:"id"`
	policyTerms
	audit
}

type policyTerms struct {
	Name    *string `json:"name"`
	Type    string  `json:"type"`
	Minutes int64   `json:"timeToLiveInMinutes"`
}

func decodePolicy(c *call) (policyTerms, *answer) {
	terms, refusal := decode(c, policyTerms{Type: policyTypes[0]})
	if refusal == nil {
		refusal = policyTypes.fromBody("type", &terms.Type)
	}
	return terms, refusal
}

func (n *Node) listPolicies(c *call) *answer {
	owner, refusal := n.resolve(c, c.names)
	if refusal != nil {
		return refusal
	}
	return list(owner.policies, func(p *policy) policy { return *p })
}

func (n *Node) createPolicy(c *call) *answer {
	terms, badBody := decodePolicy(c)
	owner, missing := n.resolve(c, c.names)
	if refusal := cmp.Or(badBody, missing); refusal != nil {
		return refusal
	}
	if slices.ContainsFunc(owner.policies, func(p *policy) bool { return p.Type == terms.Type }) {
		return c.say(policyExists)
	}
	n.store.lastPolicyID[c.kind]++
	owner.policies = append(owner.policies, &policy{n.store.lastPolicyID[c.kind], terms, newAudit(c.words().policyCreator)})
	return c.say(c.words().policyCreated)
}

func (n *Node) updatePolicy(c *call) *answer {
	terms, badBody := decodePolicy(c)
	owner, i, missing := n.resolvePolicy(c, c.words().policyNotUpdated)
	if refusal := cmp.Or(badBody, missing); refusal != nil {
		return refusal
	}
	p := owner.policies[i]
	p.Name, p.Minutes = terms.Name, terms.Minutes // the type never changes
	p.touch()
	return c.say(c.words().policyUpdated)
}

func (n *Node) deletePolicy(c *call) *answer {
	owner, i, refusal := n.resolvePolicy(c, c.words().policyNotDeleted)
	if refusal != nil {
		return refusal
	}
	owner.policies = slices.Delete(owner.policies, i, i+1)
	return c.say(c.words().policyDeleted)
}

// resolvePolicy returns the owner in the path and the policy's index among that owner's.
func (n *Node) resolvePolicy(c *call, missing phrase) (*object, int, *answer) {
	id, err := strconv.ParseInt(c.item, 10, 64)
	if err != nil {
		return nil, 0, invalidValue("id", c.item)
	}
	owner, refusal := n.resolve(c, c.names)
	if refusal != nil {
		return nil, 0, refusal
	}
	i := slices.IndexFunc(owner.policies, func(p *policy) bool { return p.ID == id })
	if i < 0 {
		return nil, 0, c.say(missing)
	}
	return owner, i, nil
}
