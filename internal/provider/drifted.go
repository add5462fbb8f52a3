package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/setplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/group"
	"terraform-provider-andyx/internal/review"
)

// driftedName is an attribute, and not private state, so that review sees it too. It outlasts `apply -refresh-only`.
const driftedName andyx.Setting = "drifted_arguments"

var driftedAttribute = schema.SetAttribute{
	MarkdownDescription: "The arguments that a refresh has found changed outside Terraform since the last update. Null if there are none. " +
		"A harm that undoes such a change needs `reverts_drift = true` in its `accept` block.",
	Computed: true, ElementType: types.StringType, PlanModifiers: []planmodifier.Set{setplanmodifier.UseStateForUnknown()},
}

func (m objectModel) drifted() (settings []andyx.Setting) {
	set, _ := m.get(driftedName).(types.Set)
	for _, element := range set.Elements() {
		name, _ := element.(types.String)
		settings = append(settings, andyx.Setting(name.ValueString()))
	}
	return settings
}

// setDrifted does nothing for an object that is not a level.
func (m objectModel) setDrifted(settings []andyx.Setting) {
	if !m.kind.IsLevel() {
		return
	}
	var names []attr.Value
	for _, setting := range group.Distinct(settings) {
		names = append(names, types.StringValue(string(setting)))
	}
	m.set(driftedName, types.SetNull(types.StringType))
	if names != nil {
		m.set(driftedName, types.SetValueMust(types.StringType, names))
	}
}

// planDrifted clears the attribute with any change, which leaves the node as the configuration has it. An unknown value
// can turn out to be no change.
func (r *objectResource) planDrifted(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse, c *review.Change) {
	if !r.kind.IsLevel() || resp.Plan.Raw.Equal(req.State.Raw) {
		return
	}
	planned := types.SetNull(types.StringType)
	if c.Drifted != nil && !req.Config.Raw.IsFullyKnown() {
		planned = types.SetUnknown(types.StringType)
	}
	resp.Diagnostics.Append(resp.Plan.SetAttribute(ctx, attributePath(driftedName), planned)...)
}
