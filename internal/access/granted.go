package access

import (
	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/harm"
)

// Granted is the rule access-granted.
var Granted = &finding.Rule{
	Name: "access-granted", Severity: finding.Danger, Approval: finding.ByTopicOwner, IsRecord: true, Arguments: []finding.Argument{finding.Token, finding.IssuedFor, finding.Role},
	Doc: finding.Doc{
		Meaning: "A plan adds a token, a role or a client on a level or topic that it does not manage, and whose `owner` has an accept file. A rotation grants nothing new.",
		Example: "Shipping issues itself a token of billing's component, and subscribes to billing's topic.",
		Fix:     "Ask the owner to add the printed block to their accept file. It does not expire, because it records their consent; it keeps no other client out.",
	},
}

// GrantOf is the access that a token of a level gives.
func GrantOf(level andyx.Path, grant andyx.Grant) harm.Harm {
	granted := harm.Harm{TokenOf: level, IssuedFor: grant.IssuedFor}
	if len(grant.Roles) == 1 {
		granted.Role = grant.Roles[0]
	}
	return granted
}
