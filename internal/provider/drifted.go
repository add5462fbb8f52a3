package provider

import (
	"context"
	"maps"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/mapplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/review"
)

// driftedName is an attribute, and not private state, so that review sees it too. It outlasts `apply -refresh-only`.
const driftedName andyx.Setting = "drifted_arguments"

var driftedAttribute = schema.MapAttribute{
	MarkdownDescription: "The last applied value of each TTL or access flag that was changed outside Terraform, or null.",
	Computed:            true, ElementType: types.StringType, PlanModifiers: []planmodifier.Map{mapplanmodifier.UseStateForUnknown()},
}

func (m objectModel) drift() review.Drift {
	stored, _ := m.get(driftedName).(types.Map)
	applied := map[andyx.Setting]string{}
	for name, element := range stored.Elements() {
		text, _ := element.(types.String)
		applied[andyx.Setting(name)] = text.ValueString()
	}
	return review.Drift{Applied: applied}
}

// setDrift does nothing for an object that is not a level.
func (m objectModel) setDrift(drift review.Drift) {
	if m.kind.IsLevel() {
		m.set(driftedName, driftedValue(drift.Applied))
	}
}

func driftedValue(applied map[andyx.Setting]string) types.Map {
	if len(applied) == 0 {
		return types.MapNull(types.StringType)
	}
	elements := map[string]attr.Value{}
	for setting, text := range applied {
		elements[string(setting)] = types.StringValue(text)
	}
	return types.MapValueMust(types.StringType, elements)
}

// planDrifted forgets the settings that the plan writes. An unknown value can turn out to be no change.
func (r *objectResource) planDrifted(ctx context.Context, resp *resource.ModifyPlanResponse, c *review.Change) {
	if !r.kind.IsLevel() {
		return
	}
	left := maps.Clone(c.Drift.Applied)
	maps.DeleteFunc(left, func(s andyx.Setting, _ string) bool {
		return c.Action != review.Update || c.Patch[s] != nil && c.Patch[s] != c.Prior.Get(s)
	})
	planned := driftedValue(left)
	for setting := range left {
		if setting.Among(c.Unknown) {
			planned = types.MapUnknown(types.StringType)
		}
	}
	resp.Diagnostics.Append(resp.Plan.SetAttribute(ctx, attributePath(driftedName), planned)...)
}
