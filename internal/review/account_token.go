package review

import (
	"maps"
	"slices"
	"time"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/tfstate"
)

func (c *TokenChange) planned(limits andyx.Limits, now time.Time) Planned {
	p := Planned{Resource: c.Resource, Action: actionWords[c.Action], Kind: andyx.TokenKind, Path: c.scope(), Settings: c.settingChanges()}
	if c.Action != Create {
		p.ID = c.Prior.ID()
	}
	switch {
	case c.Action == Update:
		p.Applies = "no setting on the node"
	case c.Action == Create:
		p.Applies = c.describeNew(limits, now)
	case c.Action == Delete:
		p.Applies = c.describeOld(now)
	case c.rotates():
		p.Action, p.Applies = "rotate", c.describeOld(now)
	default:
		p.Applies = c.describeOld(now) + ". The new one: " + c.describeNew(limits, now)
	}
	return p
}

func (c *TokenChange) describeOld(now time.Time) string {
	text := "the current token works until " + c.Prior.ExpiresAt.Format(time.DateOnly)
	switch {
	case c.Prior.Expired(now):
		text = "the current token has expired"
	case c.revokes():
		text = "the current token is revoked at once"
	}
	if c.Prior.PreviousKey != "" {
		text += "; the one before it is revoked if it is still valid"
	}
	return text
}

func (c *TokenChange) describeNew(limits andyx.Limits, now time.Time) string {
	purpose, until := c.purpose(), "until "+now.Add(c.life(now)).UTC().Format(time.DateOnly)
	if c.life(now) == 0 || slices.Contains(c.Sensitive, "valid_for") || slices.Contains(c.Sensitive, "expires_at") {
		until = "expiry not shown"
	}
	if limits.IgnoresTokenOwner && c.Planned.Scope.IsObject() {
		until += ". On this node it opens every " + c.Planned.Scope.Kind().String()
	}
	return purpose + ", " + until
}

func (c *TokenChange) settingChanges() (changes []finding.SettingChange) {
	if c.Action == Delete {
		return nil
	}
	before, after := argumentsOf(c.Prior), argumentsOf(c.Planned)
	for _, name := range slices.Sorted(maps.Keys(after)) {
		if before[name] != after[name] {
			changes = append(changes, finding.SettingChange{Name: name, Before: before[name], After: after[name], Unknown: slices.Contains(c.Unknown, name)})
		}
	}
	return conceal(changes, c.Action, c.Sensitive)
}

func argumentsOf(t tfstate.Token) map[andyx.Setting]andyx.Value {
	text := func(text string, set bool) andyx.Value {
		if !set || text == "" {
			return nil
		}
		return andyx.Text(text)
	}
	return map[andyx.Setting]andyx.Value{
		"scope_id": text(t.Scope.ID(), true), "description": text(t.Description, true), "issued_for": text(t.IssuedFor, true),
		"roles":      text(andyx.Grant{Roles: t.Roles}.Purpose(), len(t.Roles) > 0),
		"valid_for":  text(t.ValidFor.String(), t.ValidFor != 0),
		"expires_at": text(t.ExpiresAt.Format(time.RFC3339), !t.ExpiresAt.IsZero()),
	}
}
