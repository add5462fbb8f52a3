package review

import (
	"context"
	"fmt"
	"slices"

	"terraform-provider-andyx/internal/andyx"
)

func opens(old, next andyx.Chain) bool {
	return len(old.RequiredTokens()) > 0 && len(next.RequiredTokens()) == 0
}

// needsAnotherToken reports whether next asks for a token that old does not.
func needsAnotherToken(old, next andyx.Chain) bool {
	return slices.ContainsFunc(next.RequiredTokens(), func(level andyx.Path) bool { return !slices.Contains(old.RequiredTokens(), level) })
}

func locksOut(old, next andyx.Chain) bool {
	return needsAnotherToken(old, next) || old[0].Active && !next[0].Active
}

func dropsToken(old, next andyx.Chain) bool { return needsAnotherToken(next, old) && !opens(old, next) }

var _ = register(Rule{
	Name: "topics-opened", Severity: Danger, Modes: Plan | Review | Drift,
	check: func(_ context.Context, in *input) ([]Finding, error) {
		f, err := in.inherited(Access, harming(Access, opens))
		if f == nil {
			return nil, err
		}
		// Two changes can open a component together. Naming the place, not the change, reads the same whichever comes last.
		scope := f.Effects[0].Path
		for !scope.Contains(f.Effects[len(f.Effects)-1].Path) {
			scope = scope.Parent()
		}
		return f.say(fmt.Sprintf("Topics in %s will be open to any client", scope),
			"No level above these topics requires a token any more, so anyone who reaches the node can produce and consume.",
			in.twoApplies("turn its own authorization on"))
	},
})

var _ = register(Rule{
	Name: "clients-locked-out", Severity: Danger, Modes: Plan | Review | Drift,
	check: func(_ context.Context, in *input) ([]Finding, error) {
		f, err := in.inherited(Access, harming(Access, locksOut))
		if f == nil {
			return nil, err
		}
		if in.before.Active && !in.after.Active {
			f.Setting = andyx.SettingActive
			return f.say(fmt.Sprintf("Clients of %s will be refused", in.To), "The node lets no client connect to a tenant that is not active.")
		}
		return f.say(fmt.Sprintf("Clients of %s will need one more token", in.To), fmt.Sprintf("The node refuses a client that "+
			"connects without a token of this %s. Issue the tokens and deploy them to the clients before you turn authorization on.", in.Kind))
	},
})

var _ = register(Rule{
	Name: "token-dropped", Severity: Warning, Modes: Plan | Review | Drift,
	check: func(_ context.Context, in *input) ([]Finding, error) {
		f, err := in.inherited(Access, harming(Access, dropsToken))
		if f == nil {
			return nil, err
		}
		return f.say(fmt.Sprintf("Clients will no longer need a token of %s", in.To),
			"This change alone does not open these topics, because another level still requires a token.")
	},
})
