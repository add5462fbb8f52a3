package provider

import (
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/booldefault"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/client"
	"terraform-provider-andyx/internal/review"
)

// objectResource is the life cycle that the six resources of the hierarchy share.
type objectResource struct {
	resourceBase
	objectType
}

var (
	_ resource.ResourceWithConfigure      = (*objectResource)(nil)
	_ resource.ResourceWithValidateConfig = (*objectResource)(nil)
	_ resource.ResourceWithModifyPlan     = (*objectResource)(nil)
	_ resource.ResourceWithImportState    = (*objectResource)(nil)
	_ resource.ResourceWithIdentity       = (*objectResource)(nil)
)

func (r *objectResource) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = r.kind.ResourceType()
}

func (r *objectResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{MarkdownDescription: r.doc, Attributes: map[string]schema.Attribute{
		string(fingerprintName): fingerprintAttribute,
		string(andyx.SettingProtection): schema.BoolAttribute{
			MarkdownDescription: "Refuse to destroy or replace this resource until an apply has set this to `false`. It is stored in " +
				"Terraform's state, not on the node. Defaults to `false`.",
			Optional: true, Computed: true, Default: booldefault.StaticBool(false),
		},
	}}
	for _, a := range r.allArguments() {
		resp.Schema.Attributes[string(a.name)] = a.resource
	}
	if r.kind.IsLevel() {
		resp.Schema.Attributes[string(driftedName)] = driftedAttribute
	}
}

// ValidateConfig checks the length of the whole id.
func (r *objectResource) ValidateConfig(ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	if p, ok := r.model(ctx, req.Config, &resp.Diagnostics).declaredPath(); ok {
		if err := p.Validate(); err != nil {
			resp.Diagnostics.Append(invalid(path.Root("name"), err))
		}
	}
}

func (r *objectResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	m, p, ok := r.decode(ctx, req.Plan, &resp.Diagnostics)
	if !ok || !r.connected(&resp.Diagnostics) {
		return
	}
	resp.Diagnostics.Append(identify(ctx, resp.Identity, p.ID())...)
	m.set(fingerprintName, appliedFingerprint(m.text(fingerprintName)))
	patch, _ := m.patch()
	defer r.planned.Delete(p)
	created, err := r.client.Create(ctx, p, patch)
	err = warnIfCompleted(p, err, &resp.Diagnostics)
	if err != nil {
		resp.Diagnostics.Append(orRefusal(err, createFailure(p, created.Origin, err))...)
		// Terraform taints what is saved with an error, and the next apply must be able to replace it.
		m.set(andyx.SettingProtection, types.BoolValue(false))
	} else if created.Origin == client.Reused {
		resp.Diagnostics.AddWarning(andyx.Sentence(p.String())+" was reused, not created again", "This run sent a delete for it. "+review.Reused(r.kind))
	}
	if created.Origin != client.NotCreated {
		resp.Diagnostics.Append(m.save(ctx, created.Object, &resp.State)...)
		resp.Diagnostics.Append(resp.Private.SetKey(ctx, creatorKey, r.mark)...)
	}
}

func (r *objectResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	m, p, ok := r.decode(ctx, req.State, &resp.Diagnostics)
	if !ok {
		return
	}
	resp.Diagnostics.Append(identify(ctx, resp.Identity, p.ID())...)
	if !r.canRefresh(&resp.Diagnostics) {
		return
	}
	stored := m.text(fingerprintName)
	current, ok := r.refreshFingerprint(ctx, stored, p, resp)
	if !ok {
		return
	}
	m.set(fingerprintName, current)
	if m.text(createdAtName).IsNull() { // its create was never confirmed
		if err := r.client.AwaitPendingWrite(ctx); err != nil {
			resp.Diagnostics.Append(failure("read", p, err))
			return
		}
	}
	if r.kind.IsLevel() {
		r.drifts.Store(p, m.drift())
	}
	switch o, err := r.client.Get(ctx, p); {
	case errors.Is(err, andyx.ErrMissing):
		resp.State.RemoveResource(ctx)
		resp.Diagnostics.Append(resp.Private.SetKey(ctx, predecessorKey, nil)...) // what is planned next replaces nothing
	case errors.Is(err, andyx.ErrDamaged):
		resp.Diagnostics.Append(damaged(p, err, "Its state was left as it was."))
	case err != nil:
		resp.Diagnostics.Append(failure("read", p, err))
	case o.Settings != m.settings() || !instant(o.CreatedAt).Equal(m.text(createdAtName)):
		if r.kind.IsLevel() && (stored.IsNull() || stored.Equal(current)) { // on another node, nobody has changed anything
			drift := m.drift().Refreshed(r.kind, m.settings(), o.Settings)
			m.setDrift(drift)
			r.drifts.Store(p, drift)
		}
		resp.Diagnostics.Append(m.save(ctx, o, &resp.State)...)
	}
}

func (r *objectResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	prior, _, priorOK := r.decode(ctx, req.State, &resp.Diagnostics)
	m, p, ok := r.decode(ctx, req.Plan, &resp.Diagnostics)
	if !priorOK || !ok || !r.connected(&resp.Diagnostics) {
		return
	}
	resp.Diagnostics.Append(identify(ctx, resp.Identity, p.ID())...)
	m.set(fingerprintName, appliedFingerprint(m.text(fingerprintName)))
	// Protection alone needs no node, so it can be lifted from an object that is damaged.
	if prior.settings() == m.settings() {
		resp.Diagnostics.Append(resp.State.Set(ctx, m.object())...)
		return
	}
	planned := m.settings()
	defer r.planned.Delete(p)
	seen, err := r.client.Update(ctx, p, prior.settings(), planned)
	err = warnIfCompleted(p, err, &resp.Diagnostics)
	if err != nil {
		resp.Diagnostics.Append(orRefusal(err, failure("update", p, err))...)
		if seen != nil {
			m.setDrift(prior.drift())
			resp.Diagnostics.Append(m.save(ctx, *seen, &resp.State)...)
		}
		return
	}
	// Terraform accepts no other result than the planned one, so the next refresh records what was kept.
	resp.Diagnostics.Append(resp.State.Set(ctx, m.object())...)
	if kept := andyx.Diff(r.kind, planned, seen.Settings); len(kept) > 0 {
		resp.Diagnostics.AddWarning(andyx.Sentence(p.String())+" was changed outside Terraform", fmt.Sprintf("This changed on the node, "+
			"and the plan did not show it: %s. The apply left that as it is, and made only the planned changes. "+
			"Plan again to review it.", kept))
	}
}

func (r *objectResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	m, p, ok := r.decode(ctx, req.State, &resp.Diagnostics)
	if !ok || !r.connected(&resp.Diagnostics) {
		return
	}
	c := &review.Change{Resource: declaration(ctx, req.Private), Action: review.Delete, Kind: r.kind, From: p, Prior: m.settings(), ProtectedBefore: m.protected()}
	// A plan cannot see that a resource is tainted, so it has not always refused by now.
	if c.ProtectedBefore {
		r.review(ctx, c, false, &resp.Diagnostics)
		return
	}
	if r.markedByThisRun(ctx, req.Private, creatorKey) {
		r.client.Disown(p)
	}
	if !r.onPlannedNode(ctx, req.State, &resp.Diagnostics) || !r.mayDelete(ctx, c, &resp.Diagnostics) {
		return
	}
	result, err := r.client.Delete(ctx, p)
	switch {
	case warnIfCompleted(p, err, &resp.Diagnostics) != nil:
		resp.Diagnostics.Append(failure("delete", p, err))
	case result == client.StillServed && !hasFlag(ctx, req.Private, explainedKey):
		resp.Diagnostics.AddWarning(andyx.Sentence(p.String())+" is still served", "The node accepted the delete. "+review.StillServed(p.Kind()))
	case result == client.DeleteRefused:
		resp.Diagnostics.AddWarning(andyx.Sentence(p.String())+" is damaged, and stays on the node", andyx.Paragraphs(
			"The node refuses to delete it, so it was only removed from state.", client.Advice(andyx.ErrDamaged)))
	case result == client.DeleteSkipped:
		resp.Diagnostics.AddWarning(andyx.Sentence(p.String())+" was not deleted", fmt.Sprintf("This run has just created or "+
			"adopted the same %s, for another resource or for this one's replacement. A delete would remove that too, so none was sent.", p.Kind()))
	}
}

func (r *objectResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	p, err := andyx.ParsePath(r.kind, importID(ctx, req, &resp.Diagnostics))
	if err != nil {
		resp.Diagnostics.AddError("Invalid import id", andyx.Sentence(err.Error())+".")
		return
	}
	if !r.connected(&resp.Diagnostics) {
		return
	}
	o, err := r.client.Get(ctx, p)
	if errors.Is(err, andyx.ErrMissing) {
		err = r.client.NameMissing(ctx, p, err)
	}
	if err != nil {
		resp.Diagnostics.Append(failure("import", p, err))
		return
	}
	resp.Diagnostics.Append(identify(ctx, resp.Identity, p.ID())...)
	resp.Diagnostics.Append(resp.Private.SetKey(ctx, importerKey, r.mark)...)
	warnTokensTopic(p, &resp.Diagnostics)
	resp.Diagnostics.Append(r.saveImported(ctx, o, &resp.State)...)
}

// saveImported writes the state of an object that Terraform has not seen before.
func (r *objectResource) saveImported(ctx context.Context, o andyx.Object, state *tfsdk.State) diag.Diagnostics {
	schemaType, _ := state.Schema.Type().(types.ObjectType)
	m := objectModel{r.kind, schemaType.AttrTypes, map[string]attr.Value{string(andyx.SettingProtection): types.BoolValue(false), string(fingerprintName): types.StringNull()}}
	m.setDrift(review.Drift{})
	return m.save(ctx, o, state)
}
