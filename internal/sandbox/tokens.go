package sandbox

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
)

const secretBytes = 64

var tokenRoles = enum{"Produce", "Consume"}

// token is a token as a tenant or a product shows it. Its secret is not kept, since no route shows it again.
type token struct {
	Key      string `json:"id"`
	IsActive bool   `json:"isActive"`
	tokenTerms
	IssuedDate timestamp `json:"issuedDate"`
	audit

	owner     *object
	issuedFor *string
}

type tokenTerms struct {
	Roles       []string  `json:"roles"`
	ExpireDate  timestamp `json:"expireDate"`
	Description *string   `json:"description"`
}

type tokenRequest struct {
	tokenTerms
	IssuedFor *string `json:"issuedFor"`
}

type componentTokenView struct {
	*token
	IssuedFor *string `json:"issuedFor"`
}

type tokenEntry struct {
	Key         string    `json:"key"`
	Description *string   `json:"description"`
	ExpireDate  timestamp `json:"expireDate"`
	IsActive    bool      `json:"isActive"`
}

type credential struct {
	Key    string `json:"key"`
	Secret []byte `json:"secret"`
}

func (n *Node) listTokens(c *call) *answer {
	owner, refusal := n.resolve(c, c.names)
	if refusal != nil {
		return refusal
	}
	return list(owner.tokens, func(t *token) tokenEntry { return tokenEntry{t.Key, t.Description, t.ExpireDate, t.IsActive} })
}

func (n *Node) createToken(c *call) *answer {
	request, badBody := decode(c, tokenRequest{})
	for i := range request.Roles {
		badBody = cmp.Or(badBody, tokenRoles.fromBody(fmt.Sprintf("roles[%d]", i), &request.Roles[i]))
	}
	owner, missing := n.resolve(c, c.names)
	if refusal := cmp.Or(badBody, missing); refusal != nil {
		return refusal
	}
	t := &token{
		Key: newGUID(), IsActive: true, tokenTerms: request.tokenTerms, IssuedDate: now(),
		audit: newAudit(c.words().creator), owner: owner, issuedFor: request.IssuedFor,
	}
	owner.tokens = append(owner.tokens, t)
	n.store.tokens[t.Key] = t
	return ok(credential{t.Key, randomBytes(secretBytes)})
}

func (n *Node) getToken(c *call) *answer {
	_, t, refusal := n.resolveToken(c, c.words().tokenMissing)
	switch {
	case refusal != nil:
		return refusal
	case c.kind == Component:
		return ok(componentTokenView{t, t.issuedFor})
	}
	return ok(t)
}

func (n *Node) revokeToken(c *call) *answer {
	owner, t, refusal := n.resolveToken(c, c.words().revokeMissing)
	switch {
	case refusal != nil:
		return refusal
	case t.owner != owner:
		return c.say(tokenNotRevoked)
	case n.store.unsaved[t]:
		return c.say(crash)
	}
	t.IsActive = false
	t.touch()
	return c.say(tokenRevoked)
}

// resolveToken returns the object in the path and the token, which may be that of any object of the same level.
func (n *Node) resolveToken(c *call, missing phrase) (*object, *token, *answer) {
	parts := guid.FindStringSubmatch(strings.ToLower(c.item))
	if parts == nil {
		return nil, nil, invalidValue("key", c.item)
	}
	owner, refusal := n.resolve(c, c.names)
	if refusal != nil {
		return nil, nil, refusal
	}
	t := n.store.tokens[strings.Join(parts[1:], "-")]
	if t == nil || t.owner.kind != c.kind {
		return nil, nil, c.say(missing)
	}
	return owner, t, nil
}

var guid = regexp.MustCompile(`^([0-9a-f]{8})-?([0-9a-f]{4})-?([0-9a-f]{4})-?([0-9a-f]{4})-?([0-9a-f]{12})$`)

func newGUID() string {
	b := randomBytes(16)
	b[6], b[8] = b[6]&0x0f|0x40, b[8]&0x3f|0x80 // version 4
	return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
}
