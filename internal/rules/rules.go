// Package rules lists every rule, because one policy file serves the provider and all the commands.
package rules

import (
	"cmp"
	"slices"

	"terraform-provider-andyx/internal/drift"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/group"
	"terraform-provider-andyx/internal/review"
)

// All lists the rules, the most severe first.
func All() []*finding.Rule {
	all := group.Distinct(slices.Concat(review.GateRules(), review.PlanRules(), drift.Rules()))
	slices.SortFunc(all, func(a, b *finding.Rule) int {
		return cmp.Or(cmp.Compare(b.Severity, a.Severity), cmp.Compare(a.Name, b.Name))
	})
	return all
}
