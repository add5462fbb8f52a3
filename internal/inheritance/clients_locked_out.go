package inheritance

import (
	"fmt"

	"terraform-provider-andyx/internal/access"
	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/harm"
	"terraform-provider-andyx/internal/prose"
)

// ClientsLockedOut is the rule clients-locked-out.
var ClientsLockedOut = &Rule{
	Rule: &finding.Rule{
		Name: "clients-locked-out", Severity: finding.Danger, Arguments: []finding.Argument{finding.Token, finding.Active},
		Doc: finding.Doc{
			Meaning: "An existing topic needs one more token, or its tenant is deactivated. Its clients fail when they next connect. The finding names them, first those that will have no token.",
			Example: "A component turns `authorization_enabled` on.",
			Fix:     "Issue the tokens and deploy them to the clients first. Then accept the finding.",
		},
	},
	Aspect:   finding.Access,
	check:    onTopics(harm.LocksOut),
	worse:    []harm.Check{harm.LocksOut},
	describe: describeLockOut,
}

func describeLockOut(f *finding.Finding, c Context) {
	var asking []andyx.Path
	if f.HasHarm(func(h harm.Harm) bool { return h.TokenOf == f.Path }) {
		asking = append(asking, f.Path)
	}
	f.Clients = access.Check(c.Clients(f.Topics), asking, c.Tokens)
	if f.HasHarm(func(h harm.Harm) bool { return h.Deactivation }) {
		f.Setting = andyx.SettingActive
		f.Describe(fmt.Sprintf("Clients of %s %s refused", f.Path, c.tense("will be", "are")), "The node lets no client connect to a tenant that is not active.")
		return
	}
	tokens, need := c.Tokens(f.Path), c.tense("will need", "need")
	f.Summary = fmt.Sprintf("Clients of %s %s one more token", f.Path, need)
	if roles := tokens.Lacking(); roles != "" {
		f.Summary = fmt.Sprintf("No live token of %s lets a client %s, and its clients %s one more token", f.Path, roles, need)
	}
	f.Detail = prose.List(fmt.Sprintf("A client without a token of this %s fails when it next connects. Issue the tokens and deploy "+
		"them to the clients before you turn authorization on. Its live tokens:", f.Path.Kind()), tokens.Lines()...)
}
