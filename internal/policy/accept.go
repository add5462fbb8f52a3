package policy

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/hcl/v2"
	"golang.org/x/text/unicode/norm"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/group"
	"terraform-provider-andyx/internal/harm"
)

// Accept is an accept block.
type Accept struct {
	Block
	Rule    *finding.Rule
	Kinds   []string // nil for all
	Reason  string
	Expires string // as the file has it

	harms []harm.Harm // what it covers
	end   time.Time   // zero if it never ends
}

// Expired reports whether the block no longer counts.
func (a *Accept) Expired(now time.Time) bool { return !a.end.IsZero() && !now.Before(a.end) }

// IsOnlyForTokens reports whether the block can cover no object.
func (a *Accept) IsOnlyForTokens() bool { return a.harms[0].TokenOf.IsObject() }

func (a *Accept) revertsDrift() bool { return a.harms[0].RevertsDrift }

// namesHeldToken reports whether the block counts in any file, because its holder may give a token up.
func (a *Accept) namesHeldToken() bool {
	return a.TokenKey != "" && a.Rule != nil && a.Rule.Approval == finding.ByHolder
}

func (p *Policy) addAccept(a *Accept) {
	p.acceptsByID[a.ID()] = append(p.acceptsByID[a.ID()], a)
	p.Accepts, p.Blocks = append(p.Accepts, a), append(p.Blocks, a.Block)
}

type acceptBlock struct {
	Rule      string         `hcl:"rule,label"`
	ID        string         `hcl:"id,label"`
	Range     hcl.Range      `hcl:",def_range"`
	TTL       *hcl.Attribute `hcl:"ttl"`
	SoftTTL   *hcl.Attribute `hcl:"soft_ttl"`
	Reverts   *hcl.Attribute `hcl:"reverts_drift"`
	Token     *hcl.Attribute `hcl:"token"`
	Active    *hcl.Attribute `hcl:"active"`
	Settings  *hcl.Attribute `hcl:"settings"`
	IssuedFor *hcl.Attribute `hcl:"issued_for"`
	Role      *hcl.Attribute `hcl:"role"`
	Node      *hcl.Attribute `hcl:"node"`
	Kinds     *hcl.Attribute `hcl:"kinds"`
	Expires   *hcl.Attribute `hcl:"expires"`
	Reason    *hcl.Attribute `hcl:"reason"`
}

func (p *parser) accept(b acceptBlock) *Accept {
	reason, readable := p.text(b.Reason)
	a := &Accept{
		Block:  p.block("accept", fmt.Sprintf("accept %q %q", b.Rule, b.ID), b.ID, b.Range, andyx.Producer),
		Reason: strings.TrimSpace(reason), Kinds: parseList(p, b.Kinds, andyx.ParseKindName),
	}
	a.Node = parseText(p, b.Node, andyx.ParseFingerprint)
	a.end = parseText(p, b.Expires, func(text string) (time.Time, error) {
		a.Expires = strings.TrimSpace(text)
		return parseExpiry(a.Expires)
	})
	if b.Expires != nil && a.Reason == "" && (readable || b.Reason == nil) {
		p.fail(b.Range, errors.New("a block with expires needs a reason; write why this is acceptable"))
	}
	var err error
	a.Rule, err = findRule(b.Rule, p.rules)
	if err != nil {
		p.fail(b.Range, err)
		return a
	}
	if a.Rule.Severity == finding.Error {
		p.fail(b.Range, fmt.Errorf("%s is an error, and an error cannot be accepted; remove this block", a.Rule.Name))
	}
	a.harms = p.acceptedHarms(a, b)
	return a
}

// acceptedHarms reads the arguments that say how much a block accepts.
func (p *parser) acceptedHarms(a *Accept, b acceptBlock) (harms []harm.Harm) {
	p.checkTaken(a.Rule, b.TTL, finding.ShortTTL, finding.LongTTL)
	p.checkTaken(a.Rule, b.SoftTTL, finding.ShortTTL)
	p.checkTaken(a.Rule, b.Active, finding.Active)
	p.checkTaken(a.Rule, b.Token, finding.Token)
	p.checkTaken(a.Rule, b.Settings, finding.Settings)
	p.checkTaken(a.Rule, b.IssuedFor, finding.IssuedFor)
	p.checkTaken(a.Rule, b.Role, finding.Role)
	if b.TTL == nil && b.SoftTTL == nil && a.Rule.Takes(finding.TTLRequired) {
		p.fail(b.Range, errors.New(`this rule needs ttl, the shortest TTL that you accept, such as ttl = "7d"; or soft_ttl, to accept no hard one`))
	}

	h := harm.Harm{Rule: a.Rule.Name, Scope: a.Scope, TokenKey: a.TokenKey}
	if ttl := p.ttl(b.TTL, andyx.ParseStoredTTL); a.Rule.Takes(finding.LongTTL) {
		h.LongTTL = ttl
	} else {
		h.ShortTTL = ttl
	}
	h.RevertsDrift, _ = decodeValue[bool](p, b.Reverts, "true or false")
	active, given := decodeValue[bool](p, b.Active, "false")
	h.Deactivation = given
	if active {
		p.fail(b.Active.Range, errors.New("active can only be false, which accepts a deactivation; to accept the need for a token, set token instead"))
	} else if given && b.Token != nil {
		p.fail(b.Active.Range, errors.New("no finding matches both active and token; write one block for each"))
	}
	h.TokenOf = parseText(p, b.Token, func(id string) (andyx.Path, error) {
		return andyx.ParsePathWithin(andyx.Tenant, andyx.Component, norm.NFC.String(id))
	})
	if !h.TokenOf.Contains(a.Scope) && !a.Scope.Contains(h.TokenOf) {
		p.fail(b.Token.Range, fmt.Errorf("no topic in %s can need a token of %s; set token to the id of a level above or below the block's own", a.Scope, h.TokenOf))
	}
	h.Role = parseText(p, b.Role, andyx.Roles.Parse)
	h.IssuedFor = parseText(p, b.IssuedFor, func(name string) (string, error) {
		if name == "" {
			return "", errors.New("the name is empty; name one producer or subscription, or leave the argument out to accept a token for any client")
		}
		return norm.NFC.String(name), nil
	})
	if b.SoftTTL != nil { // no rule takes both it and settings
		soft := h
		soft.ShortTTL, soft.OnlyConsumed = p.ttl(b.SoftTTL, andyx.ParseStoredTTL), true
		if b.TTL == nil {
			return []harm.Harm{soft}
		}
		return []harm.Harm{h, soft}
	}
	if b.Settings == nil {
		return []harm.Harm{h}
	}
	for _, setting := range parseList(p, b.Settings, parseSetting) {
		h.Setting = setting
		harms = append(harms, h)
	}
	return harms
}

// checkTaken refuses an attribute that has none of its meanings for the rule.
func (p *parser) checkTaken(rule *finding.Rule, given *hcl.Attribute, meanings ...finding.Argument) {
	takes := func(r *finding.Rule) bool { return slices.ContainsFunc(meanings, r.Takes) }
	if given == nil || takes(rule) {
		return
	}
	var takers []string
	for _, other := range p.rules {
		if takes(other) {
			takers = append(takers, other.Name)
		}
	}
	p.fail(given.Range, fmt.Errorf("%s applies only to %s; remove it", given.Name, strings.Join(takers, ", ")))
}

// parseExpiry returns the first moment at which a block no longer counts.
func parseExpiry(text string) (time.Time, error) {
	for _, layout := range []string{"2006-1-2", "20060102"} {
		if day, err := time.Parse(layout, text); err == nil {
			return day.AddDate(0, 0, 1), nil
		}
	}
	instant, err := andyx.ParseInstant(text)
	if err != nil || instant.IsZero() {
		return instant, fmt.Errorf(`%s is not an existing date in ISO form; write the year, the month and the day, as in "2027-01-31", `+
			`or a time with its zone, as in "2027-01-31T12:00:00Z"`, andyx.Quote(text))
	}
	return instant, nil
}

func parseSetting(text string) (andyx.Setting, error) {
	arguments, name := []andyx.Setting{andyx.SettingName, andyx.SettingScope, andyx.SettingValidFor, andyx.SettingCreatedAt}, andyx.Setting(strings.ToLower(strings.TrimSpace(text)))
	for _, kind := range andyx.Kinds {
		for _, setting := range kind.Settings() {
			argument, inner := setting.Split()
			if name == setting || inner != "" && name == andyx.Setting(inner) {
				return setting, nil
			}
			arguments = append(arguments, argument)
		}
	}
	if !slices.Contains(arguments, name) {
		return "", fmt.Errorf("%s is not an argument; use one of %s", andyx.Quote(text), andyx.QuoteAll(group.Distinct(arguments)))
	}
	return name, nil
}
