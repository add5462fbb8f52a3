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
	Doc: Doc{
		Meaning: "An existing topic no longer needs any token, so anyone who reaches the node can use it.",
		Example: "The only level with `authorization_enabled = true` turns it off.",
		Fix:     "Keep authorization on at one level. To move it to a lower level, turn it on there in an earlier apply.",
	},
	check: func(_ context.Context, in *input) ([]Finding, error) {
		f, err := in.inherited(Access, worsensTopics(Access, opens))
		if f == nil {
			return nil, err
		}
		// Two changes can open a component together. Naming the place, not the change, reads the same whichever comes last.
		scope := f.Effects[0].Path
		for !scope.Contains(f.Effects[len(f.Effects)-1].Path) {
			scope = scope.Parent()
		}
		return f.withText(fmt.Sprintf("Topics in %s %s open to any client", scope, in.will("will be", "are")),
			"No level above these topics requires a token any more, so anyone who reaches the node can produce and consume. "+
				"To keep them closed, keep authorization_enabled on at one level at least.",
			in.orderAdvice(f, opens, "turn its own authorization on"))
	},
})

var _ = register(Rule{
	Name: "clients-locked-out", Severity: Danger, Modes: Plan | Review | Drift,
	Doc: Doc{
		Meaning: "An existing topic needs one more token, or its tenant is deactivated. The node refuses its clients when they next connect.",
		Example: "A component turns `authorization_enabled` on.",
		Fix:     "Issue the tokens and deploy them to the clients first. Then accept the finding.",
	},
	check: func(_ context.Context, in *input) ([]Finding, error) {
		f, err := in.inherited(Access, worsensTopics(Access, locksOut))
		if f == nil {
			return nil, err
		}
		if in.before.Active && !in.after.Active {
			f.Setting = andyx.SettingActive
			return f.withText(fmt.Sprintf("Clients of %s %s refused", in.To, in.will("will be", "are")), "The node lets no client connect to a tenant that is not active.")
		}
		return f.withText(fmt.Sprintf("Clients of %s %s one more token", in.To, in.will("will need", "need")), fmt.Sprintf("The node refuses a client that "+
			"connects without a token of this %s. Issue the tokens and deploy them to the clients before you turn authorization on.", in.Kind))
	},
})

var _ = register(Rule{
	Name: "token-dropped", Severity: Warning, Modes: Plan | Review | Drift,
	Doc: Doc{
		Meaning: "A topic needs one token fewer, and still needs at least one.",
		Example: "A product turns authorization off, and its components keep theirs on.",
		Fix:     "Nothing, if you intend it. Destroy the tokens that are no longer needed.",
	},
	check: func(_ context.Context, in *input) ([]Finding, error) {
		opened, _ := in.inherited(Access, worsensTopics(Access, opens))
		f, err := in.inherited(Access, func(e Effect) bool {
			// A provider that knows of both changes has the whole truth in topics-opened.
			return worsensTopics(Access, dropsToken)(e) && (in.Mode != Plan || opened == nil || !opened.anyEffect(func(o Effect) bool { return o.Path == e.Path }))
		})
		if f == nil {
			return nil, err
		}
		return f.withText(fmt.Sprintf("Clients %s a token of %s", in.will("will no longer need", "no longer need"), in.To),
			"After this change alone, another level still requires a token. If that one is turned off too, topics-opened reports it.")
	},
})
