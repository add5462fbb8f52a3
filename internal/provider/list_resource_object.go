package provider

import (
	"context"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/list/schema"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/client"
)

var _ list.ListResourceWithConfigure = (*objectResource)(nil)

func (r *objectResource) ListResourceConfigSchema(_ context.Context, _ list.ListResourceSchemaRequest, resp *list.ListResourceSchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: fmt.Sprintf("Lists %ss for `terraform query`, which stops at 100 unless the block sets `limit`.", r.kind),
		Attributes: map[string]schema.Attribute{"scope_id": schema.StringAttribute{
			MarkdownDescription: walkScopeDoc, Optional: true, Validators: []validator.String{normalizeID(andyx.Tenant, r.kind)},
		}},
	}
}

func (r *objectResource) List(ctx context.Context, req list.ListRequest, stream *list.ListResultsStream) {
	var scopeID types.String
	diags := req.Config.GetAttribute(ctx, path.Root("scope_id"), &scopeID)
	walk := client.WalkOptions{List: []andyx.Kind{r.kind}}
	if req.IncludeResource {
		walk.Read = walk.List
	}
	found := r.walk(ctx, scopeID, walk, &diags)
	if found == nil {
		stream.Results = list.ListResultsStreamDiagnostics(diags)
		return
	}
	paths := slices.DeleteFunc(found.Of(r.kind), func(p andyx.Path) bool {
		if err := found.Unsupported[p]; err != nil {
			diags.AddWarning(andyx.Sentence(p.String())+" has an unsupported value",
				andyx.Sentence(err.Error())+". It is left out of the results. Use a version of the provider that knows the value.")
			return true
		}
		if _, whole := found.Objects[p]; whole || !req.IncludeResource {
			return false
		}
		diags.Append(damaged(p, found.Damaged[p], "It is left out of the results."))
		return true
	})
	if req.Limit > 0 && int64(len(paths)) > req.Limit {
		diags.AddWarning(fmt.Sprintf("Only %d of %s are listed", req.Limit, andyx.Count(len(paths), r.kind.String())),
			fmt.Sprintf("Set limit = %d or more in the list block to get them all.", len(paths)))
	}
	stream.Results = func(yield func(list.ListResult) bool) {
		if len(diags) > 0 && !yield(list.ListResult{Diagnostics: diags}) {
			return
		}
		for _, p := range paths {
			if !yield(r.listResult(ctx, req, p, found.Objects[p])) {
				return
			}
		}
	}
}

func (r *objectResource) listResult(ctx context.Context, req list.ListRequest, p andyx.Path, o andyx.Object) list.ListResult {
	result := req.NewListResult(ctx)
	result.DisplayName = p.ID()
	result.Diagnostics = identify(ctx, result.Identity, p.ID())
	if req.IncludeResource {
		state := tfsdk.State(*result.Resource)
		result.Diagnostics.Append(r.saveImported(ctx, o, &state)...)
		result.Resource.Raw = state.Raw
	}
	return result
}
