package provider

import (
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/client"
)

const protectionName = "deletion_protection"

// managed is what a resource adds to a kind's model.
type managed struct {
	DeletionProtection types.Bool `tfsdk:"deletion_protection"`
}

func (m *managed) protection() *types.Bool { return &m.DeletionProtection }

type resourceModel[M any] interface {
	*M
	model
	protection() *types.Bool
}

// objectResource is the life cycle that the six resources of the hierarchy share.
type objectResource[M any, P resourceModel[M]] struct {
	resourceBase
	objectType
}

func newObjectResource[M any, P resourceModel[M]](t objectType) resource.Resource {
	return &objectResource[M, P]{objectType: t}
}

func (r *objectResource[M, P]) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = r.typeName()
}

func (r *objectResource[M, P]) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{MarkdownDescription: r.doc, Attributes: map[string]schema.Attribute{}}
	protection := flagArgument(protectionName, false, "Refuse to destroy or replace this resource until an apply has "+
		"set this to `false`. It lives in Terraform's state, not on the node.")
	for _, a := range append(r.allArguments(), protection) {
		resp.Schema.Attributes[string(a.name)] = a.resource
	}
}

// ValidateConfig checks the length of the whole id.
func (r *objectResource[M, P]) ValidateConfig(ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	if r.kind == andyx.Tenant {
		return
	}
	var parent, name types.String
	resp.Diagnostics.Append(req.Config.GetAttribute(ctx, attributePath(r.parentName()), &parent)...)
	resp.Diagnostics.Append(req.Config.GetAttribute(ctx, path.Root("name"), &name)...)
	if p, ok := declaredPath(r.kind, &parent, name); ok {
		if err := p.Validate(); err != nil {
			resp.Diagnostics.Append(invalid(path.Root("name"), err))
		}
	}
}

// source is a plan or a state.
type source interface {
	Get(context.Context, any) diag.Diagnostics
}

// decode reads a model whose id is known.
func (r *objectResource[M, P]) decode(ctx context.Context, from source, diags *diag.Diagnostics) (P, andyx.Path, bool) {
	m := P(new(M))
	if diags.Append(from.Get(ctx, m)...); diags.HasError() {
		return nil, andyx.Path{}, false
	}
	p, ok := r.parseID(m.common().ID.ValueString(), diags)
	return m, p, ok
}

func (r *objectResource[M, P]) save(ctx context.Context, m P, o andyx.Object, state *tfsdk.State) diag.Diagnostics {
	load(m, o)
	return state.Set(ctx, m)
}

func (r *objectResource[M, P]) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	m, p, ok := r.decode(ctx, req.Plan, &resp.Diagnostics)
	if !ok || !r.connected(&resp.Diagnostics) {
		return
	}
	resp.Diagnostics.Append(identify(ctx, resp.Identity, p.ID())...)
	created, err := r.client.Create(ctx, p, configure(m))
	if err = warnIfCompleted(p, err, &resp.Diagnostics); err != nil {
		resp.Diagnostics.Append(createFailure(p, created.Origin, err))
		// Terraform taints what is saved with an error, and the next apply must be able to replace it.
		*m.protection() = types.BoolValue(false)
	} else if created.Origin == client.TakenBack {
		resp.Diagnostics.Append(takenBack(p))
	}
	if created.Origin != client.NotOurs {
		resp.Diagnostics.Append(r.save(ctx, m, created.Object, &resp.State)...)
	}
}

func (r *objectResource[M, P]) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	m, p, ok := r.decode(ctx, req.State, &resp.Diagnostics)
	if !ok {
		return
	}
	if resp.Diagnostics.Append(identify(ctx, resp.Identity, p.ID())...); !r.canRefresh(&resp.Diagnostics) {
		return
	}
	if m.common().CreatedAt.IsNull() { // its create was never confirmed
		if err := r.client.AwaitUnsettled(ctx); err != nil {
			resp.Diagnostics.Append(failure("read", p, err))
			return
		}
	}
	switch o, err := r.client.Get(ctx, p); {
	case errors.Is(err, client.ErrMissing):
		resp.State.RemoveResource(ctx)
		resp.Diagnostics.Append(resp.Private.SetKey(ctx, predecessorKey, nil)...) // what is planned next replaces nothing
	case errors.Is(err, client.ErrDamaged):
		resp.Diagnostics.Append(damaged(p, err, "Its state was left as it was."))
	case err != nil:
		resp.Diagnostics.Append(failure("read", p, err))
	case o.Settings != settingsOf(r.kind, m) || !instant(o.CreatedAt).Equal(m.common().CreatedAt):
		resp.Diagnostics.Append(r.save(ctx, m, o, &resp.State)...)
	}
}

func (r *objectResource[M, P]) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	prior, _, priorOK := r.decode(ctx, req.State, &resp.Diagnostics)
	m, p, ok := r.decode(ctx, req.Plan, &resp.Diagnostics)
	if !priorOK || !ok || !r.connected(&resp.Diagnostics) {
		return
	}
	resp.Diagnostics.Append(identify(ctx, resp.Identity, p.ID())...)
	// Protection alone needs no node, so it can be lifted from an object that is damaged.
	if settingsOf(r.kind, prior) == settingsOf(r.kind, m) {
		resp.Diagnostics.Append(resp.State.Set(ctx, m)...)
		return
	}
	planned := settingsOf(r.kind, m)
	seen, err := r.client.Update(ctx, p, settingsOf(r.kind, prior), planned)
	if err = warnIfCompleted(p, err, &resp.Diagnostics); err != nil {
		resp.Diagnostics.Append(failure("update", p, err))
		if seen != nil {
			resp.Diagnostics.Append(r.save(ctx, m, *seen, &resp.State)...)
		}
		return
	}
	// Terraform accepts no other result than the planned one, so the next refresh records what was kept.
	resp.Diagnostics.Append(resp.State.Set(ctx, m)...)
	if kept := andyx.Diff(r.kind, planned, seen.Settings); len(kept) > 0 {
		resp.Diagnostics.AddWarning(sentence(p.String())+" was changed outside Terraform", fmt.Sprintf("This changed on the node, "+
			"and the plan did not show it: %s. The apply left that as it is, and made only the planned changes. "+
			"Plan again to review it.", kept))
	}
}

func settingsOf(kind andyx.Kind, m model) andyx.Settings {
	return configure(m).Over(andyx.Defaults(kind))
}

func (r *objectResource[M, P]) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	m, p, ok := r.decode(ctx, req.State, &resp.Diagnostics)
	if !ok || !r.connected(&resp.Diagnostics) {
		return
	}
	// A plan cannot see that a resource is tainted, so it has not always refused by now.
	if m.protection().ValueBool() {
		resp.Diagnostics.Append(protected(p))
		return
	}
	switch fate, err := r.client.Delete(ctx, p); {
	case warnIfCompleted(p, err, &resp.Diagnostics) != nil:
		resp.Diagnostics.Append(failure("delete", p, err))
	case fate == client.StillServed:
		resp.Diagnostics.AddWarning(sentence(p.String())+" is still served", "The node accepted the delete. "+stillServed(p.Kind()))
	case fate == client.Abandoned:
		resp.Diagnostics.AddWarning(sentence(p.String())+" is damaged, and stays on the node", paragraphs(
			"The node refuses to delete it, so it was only removed from state.", client.Advice(client.ErrDamaged)))
	case fate == client.Spared:
		resp.Diagnostics.AddWarning(sentence(p.String())+" was not deleted", fmt.Sprintf("This run has just created or "+
			"adopted the same %s for another resource, or for the replacement of this one, so it stays as it is.", p.Kind()))
	}
}

func (r *objectResource[M, P]) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	p, err := andyx.ParsePath(r.kind, importID(ctx, req, &resp.Diagnostics))
	if err != nil {
		resp.Diagnostics.AddError("Invalid import id", sentence(err.Error())+".")
		return
	}
	if !r.connected(&resp.Diagnostics) {
		return
	}
	o, err := r.client.Get(ctx, p)
	if errors.Is(err, client.ErrMissing) {
		err = r.client.NameMissing(ctx, p, err)
	}
	if err != nil {
		resp.Diagnostics.Append(failure("import", p, err))
		return
	}
	resp.Diagnostics.Append(identify(ctx, resp.Identity, p.ID())...)
	warnTokensTopic(p, &resp.Diagnostics)
	resp.Diagnostics.Append(r.save(ctx, r.imported(), o, &resp.State)...)
}

// imported is the model of an object that Terraform has not seen before.
func (r *objectResource[M, P]) imported() P {
	m := P(new(M))
	*m.protection() = types.BoolValue(false)
	return m
}
