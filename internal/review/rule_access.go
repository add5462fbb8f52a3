package review

import (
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
	Name: "topics-opened", Severity: Danger,
	Doc: Doc{
		Meaning: "An existing topic no longer needs any token, so anyone who reaches the node can use it.",
		Example: "The only level with `authorization_enabled = true` turns it off.",
		Fix:     "Keep authorization on at one level. To move it to a lower level, turn it on there in an earlier apply.",
	},
}, EffectCheck{
	aspect: Access, worse: opens, override: "turn its own authorization on",
	describe: func(d impact, f *Finding) error {
		// Two changes can open a component together. Naming the place, not the change, reads the same whichever comes last.
		scope := f.Effects[0].Path
		for !scope.Contains(f.Effects[len(f.Effects)-1].Path) {
			scope = scope.Parent()
		}
		f.write(fmt.Sprintf("Topics in %s %s open to any client", scope, d.tense("will be", "are")),
			"No level above these topics requires a token any more, so anyone who reaches the node can produce and consume. "+
				"To keep them closed, keep authorization_enabled on at one level at least.")
		return nil
	},
})

var _ = register(Rule{
	Name: "clients-locked-out", Severity: Danger, Argument: argumentToken,
	Doc: Doc{
		Meaning: "An existing topic needs one more token, or its tenant is deactivated. The node refuses its clients when they next connect.",
		Example: "A component turns `authorization_enabled` on.",
		Fix:     "Issue the tokens and deploy them to the clients first. Then accept the finding.",
	},
}, EffectCheck{
	aspect: Access, worse: locksOut,
	// Authorization adds up, so no unknown value at another level can undo this.
	also: func(e Effect) bool {
		return len(e.Topics) > 0 && locksOut(e.Before, e.After) && locksOut(e.without, e.After)
	},
	describe: func(d impact, f *Finding) error {
		if d.before.Active && !d.after.Active {
			f.Setting = andyx.SettingActive
			f.write(fmt.Sprintf("Clients of %s %s refused", d.path, d.tense("will be", "are")), "The node lets no client connect to a tenant that is not active.")
			return nil
		}
		f.needsToken = d.path
		tokens, err := d.tokens()
		summary := fmt.Sprintf("Clients of %s %s one more token", d.path, d.tense("will need", "need"))
		if roles := tokens.lacking(); roles != "" && !d.offline {
			summary = fmt.Sprintf("No live token of %s lets a client %s, and its clients %s one more token", d.path, roles, d.tense("will need", "need"))
		}
		f.write(summary, fmt.Sprintf("The node refuses a client that connects without a token of this %s. Issue the tokens and deploy "+
			"them to the clients before you turn authorization on. Its live tokens:\n%s", d.path.Kind(), tokens.byRole(d.offline)))
		return err
	},
})

var _ = register(Rule{
	Name: "token-dropped", Severity: Warning,
	Doc: Doc{
		Meaning: "A topic needs one token fewer, and still needs at least one.",
		Example: "A product turns authorization off, and its components keep theirs on.",
		Fix:     "Nothing, if you intend it. Destroy the tokens that are no longer needed.",
	},
}, EffectCheck{
	aspect: Access, worse: dropsToken,
	describe: func(d impact, f *Finding) error {
		f.write(fmt.Sprintf("Clients %s a token of %s", d.tense("will no longer need", "no longer need"), d.path),
			"After this change alone, another level still requires a token. If that one is turned off too, topics-opened reports it.")
		return nil
	},
})
