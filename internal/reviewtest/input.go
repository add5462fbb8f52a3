package reviewtest

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/drift"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/review"
	"terraform-provider-andyx/internal/tfstate"
)

// Updates changes objects from what the node holds, parents first.
func (o Objects) Updates(to Objects) (changes []*review.Change) {
	for _, id := range slices.Sorted(maps.Keys(to)) {
		p := At(id)
		changes = append(changes, &review.Change{
			Action: review.Update, Kind: p.Kind(), From: p, To: p, Prior: SettingsOf(id, o[id]), Patch: patchOf(p.Kind(), to[id]),
		})
	}
	return changes
}

// Create adds an object.
func Create(id, words string) *review.Change {
	return &review.Change{Action: review.Create, Kind: At(id).Kind(), To: At(id), Patch: patchOf(At(id).Kind(), words)}
}

// Destroy deletes an object.
func Destroy(id string) *review.Change {
	return &review.Change{Action: review.Delete, Kind: At(id).Kind(), From: At(id)}
}

// ReplaceTopic replaces t/p/c/x.
func ReplaceTopic(to string) *review.Change {
	const from = "t/p/c/x"
	c := Create(to, "")
	c.Action, c.From, c.Prior = review.Replace, At(from), SettingsOf(from, "")
	return c
}

// With edits a change, and returns it.
func With[C review.Change | review.TokenChange](c *C, edit func(*C)) *C {
	edit(c)
	return c
}

// Unknown makes arguments unknown until apply, and so takes them out of the patch.
func Unknown(c *review.Change, settings ...andyx.Setting) *review.Change {
	c.Unknown = settings
	maps.DeleteFunc(c.Patch, func(s andyx.Setting, _ andyx.Value) bool { return s.Among(settings) })
	return c
}

// InFile makes changes look as a plan file shows them.
func InFile(file string, changes ...*review.Change) []*review.Change {
	for _, c := range changes {
		c.Address, c.File = "the."+cmp.Or(c.To, c.From).Name(), file
	}
	return changes
}

// PlanOf puts the changes that are in no file yet into one named "plan".
func PlanOf(changes ...*review.Change) []*review.Plan {
	for _, c := range changes {
		InFile(cmp.Or(c.File, "plan"), c)
	}
	return []*review.Plan{{Objects: changes}}
}

// Issue adds a token for both roles.
func Issue(scope string, life time.Duration) *review.TokenChange {
	return &review.TokenChange{Resource: finding.Resource{Address: "the.new", File: "plan"}, Action: review.Create, Planned: tfstate.Token{
		TokenID: andyx.TokenID{Scope: At(scope)}, Grant: andyx.Grant{Roles: andyx.Roles}, ValidFor: andyx.RoundUp(life),
	}}
}

// HeldChange changes the token Held, and in it the arguments that are named.
func HeldChange(action review.Action, arguments ...string) *review.TokenChange {
	c := &review.TokenChange{
		Resource: finding.Resource{Address: "the.token", File: "plan"}, Action: action, Prior: tfstate.Token{TokenID: Held.TokenID, Grant: Held.Grant},
	}
	if action != review.Delete {
		c.Planned = Issue("t/p", 30*Day).Planned
		c.Planned.Description, c.Prior.ValidFor = Held.Description, c.Planned.ValidFor
	}
	for _, argument := range arguments {
		switch argument {
		case "description":
			c.Planned.Description = "another"
		case "roles":
			c.Planned.Roles = []andyx.Role{andyx.Produce}
		case "valid_for":
			c.Planned.ValidFor *= 2
		case "expires_at":
			c.Planned.ValidFor, c.Planned.ExpiresAt = 0, Held.ExpiresAt.Add(Day)
		}
	}
	return c
}

// Stored is the objects as a state holds them.
func (o Objects) Stored(r finding.Resource) (held []tfstate.Stored[andyx.Object]) {
	for _, id := range slices.Sorted(maps.Keys(o)) {
		r.Address = "the." + At(id).Name()
		held = append(held, tfstate.Stored[andyx.Object]{Resource: r, Value: andyx.Object{Path: At(id), Settings: SettingsOf(id, o[id])}})
	}
	return held
}

// State holds the objects, the tokens, and the topic t/p/c/x.
func (o Objects) State(tokens ...andyx.Token) *drift.State {
	state, all := &drift.State{File: "state"}, Objects{"t/p/c/x": ""}
	maps.Copy(all, o)
	state.Objects = all.Stored(finding.Resource{File: state.File})
	for _, token := range tokens {
		state.Tokens = append(state.Tokens, tfstate.Stored[tfstate.Token]{Value: tfstate.Token{TokenID: token.TokenID, Grant: token.Grant}})
	}
	return state
}

// Unnamed makes a change's new name unknown until apply.
func Unnamed(c *review.Change) { c.Parent, c.To, c.UnknownID = c.To.Parent(), andyx.Path{}, "name" }
