package review

import (
	"slices"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/tfstate"
)

func inputsOf(plans []*Plan) []tfstate.Input {
	inputs := make([]tfstate.Input, len(plans))
	for i, plan := range plans {
		inputs[i].Providers = plan.Providers
		for _, c := range plan.Objects {
			inputs[i].Resources = append(inputs[i].Resources, c.Resource)
		}
		for _, s := range plan.Unplanned {
			inputs[i].Resources = append(inputs[i].Resources, s.Resource)
		}
		for _, c := range plan.Tokens {
			inputs[i].Resources = append(inputs[i].Resources, c.Resource)
		}
	}
	return inputs
}

// onlyFor leaves out the resources that are known to be on another node.
func onlyFor(node andyx.Fingerprint, plans []*Plan) (parts []*Plan) {
	for _, plan := range plans {
		part := *plan
		part.Objects = slices.DeleteFunc(slices.Clone(plan.Objects), func(c *Change) bool { return c.IsElsewhere(node) })
		part.Tokens = slices.DeleteFunc(slices.Clone(plan.Tokens), func(c *TokenChange) bool { return c.IsElsewhere(node) })
		part.Refreshed = slices.DeleteFunc(slices.Clone(plan.Refreshed), func(r Refresh) bool { return r.IsElsewhere(node) })
		part.Lost = slices.DeleteFunc(slices.Clone(plan.Lost), func(s finding.Subject) bool { return s.IsElsewhere(node) })
		part.Forgets = slices.DeleteFunc(slices.Clone(plan.Forgets), func(s finding.Subject) bool { return s.IsElsewhere(node) })
		left, all := len(part.Objects)+len(part.Tokens)+len(part.Forgets), len(plan.Objects)+len(plan.Tokens)+len(plan.Forgets)
		if left < all {
			part.Prior = func() ([]tfstate.Stored[andyx.Object], error) { // a data source does not say which node it has read
				prior, err := plan.Prior()
				return slices.DeleteFunc(prior, func(o tfstate.Stored[andyx.Object]) bool { return o.Fingerprint != node }), err
			}
		}
		if left > 0 || all == 0 {
			parts = append(parts, &part)
		}
	}
	return parts
}
