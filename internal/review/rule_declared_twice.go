package review

import (
	"context"
	"fmt"

	"terraform-provider-andyx/internal/andyx"
)

var _ = register(Rule{
	Name: "declared-twice", Severity: Danger,
	Doc: Doc{
		Meaning: "Two resources manage one object, so each apply can undo the other. A provider sees this only within one run.",
		Example: "Two teams declare the same component in their states.",
		Fix:     "Remove one resource from its configuration and, with `terraform state rm`, from its state.",
	},
}, ChangeCheck(func(_ context.Context, in *objectInput) ([]Finding, error) {
	first, _ := in.owners.Load(in.subject())
	// Within one plan, a destroy beside a resource with the same id is a move, or a deposed object.
	if first == nil || first == in.Change || !known(in.To) && (first.File == in.File || first.creates()) {
		return nil, nil
	}
	return one(managedTwice(in.subject(), first.Resource))
}), DriftCheck(func(_ context.Context, c *comparison) (findings []Finding, _ error) {
	objects, tokens := map[andyx.Path]Resource{}, map[andyx.TokenID]Resource{}
	for _, p := range c.objects {
		if first, taken := objects[p.path]; taken {
			f := managedTwice(p.path, first)
			f.Resource = p.Resource
			findings = append(findings, f)
		} else {
			objects[p.path] = p.Resource
		}
	}
	for _, token := range c.tokens {
		if first, taken := tokens[token.Value.TokenID]; taken {
			findings = append(findings, tokenFinding(token.Resource, token.Value.TokenID, "is managed by two resources", fmt.Sprintf(
				"The other one is %s. Destroying or rotating one revokes the token for both. Remove one with `terraform state rm`.", first.where())))
		} else {
			tokens[token.Value.TokenID] = token.Resource
		}
	}
	return lasting(findings), nil
}))

func managedTwice(p andyx.Path, first Resource) Finding {
	var other string
	if first.Address != "" {
		other = fmt.Sprintf("The other one is %s. ", first.where())
	}
	f := newFinding(fmt.Sprintf("Two resources manage %s", p), other+"Each apply can undo the other's settings, and "+
		"destroying one deletes the object for both. Keep one. Remove the other from its configuration and, with "+
		"`terraform state rm`, from its state.")
	f.Path = p
	return f
}
