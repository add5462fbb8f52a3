package review

import (
	"fmt"
	"slices"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/harm"
)

// ClientsLockedOut is the rule clients-locked-out.
var ClientsLockedOut = &finding.Rule{
	Name: "clients-locked-out", Severity: finding.Danger, Arguments: []finding.Argument{finding.Token, finding.Active},
	Doc: finding.Doc{
		Meaning: "An existing topic needs one more token, or its tenant is deactivated. Its clients fail when they next connect. The finding names them, first those that will have no token.",
		Example: "A component turns `authorization_enabled` on.",
		Fix:     "Issue the tokens and deploy them to the clients first. Then accept the finding.",
	},
}

// DeactivatedDetail explains a finding of clients-locked-out for a tenant that is not active.
const DeactivatedDetail = "The node lets no client connect to a tenant that is not active."

func findClientsLockedOut(p *pass) []finding.Finding {
	tokens := p.tokensAfter()
	locking := *p // clients are read for these changes alone
	locking.objects = slices.DeleteFunc(slices.Clone(p.objects), func(c *Change) bool { return !c.mayLockOut() })
	return locking.findHarm(finding.Access, OnTopics(harm.LocksOut), func(c *Change, f *finding.Finding) {
		var levels []andyx.Path
		if c.asksForToken() {
			levels = append(levels, c.target)
		}
		f.Clients = CheckClients(p.clientsOf(f.Topics), levels, tokens)
		if f.HasHarm(func(h harm.Harm) bool { return h.Deactivation }) {
			f.Setting = andyx.SettingActive
			f.Describe(fmt.Sprintf("Clients of %s will be refused", c.target), DeactivatedDetail)
			return
		}
		DescribeLockOut(f, "will need one more token", tokens[c.target], p.offline)
	})
}

// DescribeLockOut writes the text for a level that asks for a token. With partial, the level can have further tokens.
func DescribeLockOut(f *finding.Finding, predicate string, tokens TokenSet, partial bool) {
	summary := fmt.Sprintf("Clients of %s %s", f.Path, predicate)
	if roles := tokens.lacking(); roles != "" && !partial {
		summary = fmt.Sprintf("No live token of %s lets a client %s, and its clients %s", f.Path, roles, predicate)
	}
	f.Describe(summary, fmt.Sprintf("A client without a token of this %s fails when it next connects. Issue the tokens and deploy "+
		"them to the clients before you turn authorization on. Its live tokens:\n%s", f.Path.Kind(), tokens.byRole(partial)))
}
