package provider

import (
	"context"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/list/schema"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/client"
)

func (r *objectResource[M, P]) newList() list.ListResource {
	return &objectResource[M, P]{objectType: r.objectType}
}

func (r *objectResource[M, P]) ListResourceConfigSchema(_ context.Context, _ list.ListResourceSchemaRequest, resp *list.ListResourceSchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: fmt.Sprintf("Lists %ss for `terraform query`, which stops at 100 unless the block sets `limit`.", r.kind),
		Attributes: map[string]schema.Attribute{"scope_id": schema.StringAttribute{
			MarkdownDescription: walkScopeDoc, Optional: true, Validators: []validator.String{idSpelling(andyx.Tenant, r.kind)},
		}},
	}
}

func (r *objectResource[M, P]) List(ctx context.Context, req list.ListRequest, stream *list.ListResultsStream) {
	var scopeID types.String
	diags := req.Config.GetAttribute(ctx, path.Root("scope_id"), &scopeID)
	walk := client.Walk{List: []andyx.Kind{r.kind}}
	if req.IncludeResource {
		walk.Read = walk.List
	}
	survey := r.survey(ctx, scopeID, walk, &diags)
	if survey == nil {
		stream.Results = list.ListResultsStreamDiagnostics(diags)
		return
	}
	paths := slices.DeleteFunc(survey.Of(r.kind), func(p andyx.Path) bool {
		if err := survey.Unsupported[p]; err != nil {
			diags.AddWarning(sentence(p.String())+" has an unsupported value",
				sentence(err.Error())+". It is left out of the results. Use a version of the provider that knows the value.")
			return true
		}
		if _, whole := survey.Objects[p]; whole || !req.IncludeResource {
			return false
		}
		diags.Append(damaged(p, survey.Damaged[p], "It is left out of the results."))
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
			if !yield(r.listResult(ctx, req, p, survey.Objects[p])) {
				return
			}
		}
	}
}

func (r *objectResource[M, P]) listResult(ctx context.Context, req list.ListRequest, p andyx.Path, o andyx.Object) list.ListResult {
	result := req.NewListResult(ctx)
	result.DisplayName = p.ID()
	result.Diagnostics = identify(ctx, result.Identity, p.ID())
	if req.IncludeResource {
		m := r.imported()
		load(m, o)
		result.Diagnostics.Append(result.Resource.Set(ctx, m)...)
	}
	return result
}
