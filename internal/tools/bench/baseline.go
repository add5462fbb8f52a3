//go:build unix

package main

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	framework "github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-andyx/internal/provider"
)

// serveBaseline is served as the provider is, so that its tuning does not flatter the ratio.
func serveBaseline() error { return provider.Serve(baseline{provider.New("baseline")}) }

// baseline has the provider's schemas, and sends no request.
type baseline struct{ framework.Provider }

func (baseline) Configure(context.Context, framework.ConfigureRequest, *framework.ConfigureResponse) {
}

func (b baseline) Resources(ctx context.Context) []func() resource.Resource {
	resources := b.Provider.Resources(ctx)
	for i, create := range resources {
		resources[i] = func() resource.Resource { return idle{create()} }
	}
	return resources
}

// idle keeps a resource's name and schema. Embedding the interface hides its validation and planning.
type idle struct{ resource.Resource }

func (idle) Read(context.Context, resource.ReadRequest, *resource.ReadResponse) {}

// Create fills in a topic, so that the CLI has as much state to write as with the real provider.
func (idle) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var m struct {
		ID          types.String `tfsdk:"id"`
		URI         types.String `tfsdk:"uri"`
		CreatedAt   types.String `tfsdk:"created_at"`
		Fingerprint types.String `tfsdk:"node_fingerprint"`
		Name        string       `tfsdk:"name"`
		ComponentID string       `tfsdk:"component_id"`
		Description string       `tfsdk:"description"`
		Protection  bool         `tfsdk:"deletion_protection"`
		Storage     types.Object `tfsdk:"storage"`
	}
	resp.Diagnostics.Append(req.Plan.Get(ctx, &m)...)
	if resp.Diagnostics.HasError() {
		return
	}
	id, numbers := m.ComponentID+"/"+m.Name, map[string]attr.Value{}
	for name := range m.Storage.AttributeTypes(ctx) {
		numbers[name] = types.Int64Value(1)
	}
	m.ID, m.URI, m.CreatedAt = types.StringValue(id), types.StringValue("andyx://"+id), types.StringValue("2026-01-01T00:00:00Z")
	m.Fingerprint = types.StringValue("0123456789ab")
	m.Storage = types.ObjectValueMust(m.Storage.AttributeTypes(ctx), numbers)
	resp.Diagnostics.Append(resp.State.Set(ctx, m)...)
}
