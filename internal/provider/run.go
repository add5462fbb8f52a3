package provider

import (
	"context"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/client"
	"terraform-provider-andyx/internal/syncmap"
)

// run is what the resources and data sources of one plan or apply share.
type run struct {
	client   *client.Client // nil while an argument of the provider is unknown
	now      func() time.Time
	planned  plannedObjects
	open     *openTokens
	newNames syncmap.Map[andyx.Path, string] // by the path with the name in lower case
}

const notKnownYet = "An argument of the provider is not known until apply, so the node cannot be asked."

// connected adds an error when the node cannot be asked yet.
func (r *run) connected(diags *diag.Diagnostics) bool {
	if r.client == nil {
		diags.AddError("The Andy X provider is not configured yet", notKnownYet+" Apply what the provider depends on "+
			"first, with -target. A data source can also wait for it with depends_on.")
	}
	return r.client != nil
}

// canRefresh adds a warning when the node cannot be asked yet.
func (r *run) canRefresh(diags *diag.Diagnostics) bool {
	if r.client == nil {
		diags.AddWarning("Andy X objects were not refreshed", notKnownYet+" This plan takes the state as true, and shows no drift.")
	}
	return r.client != nil
}

type resourceBase struct{ *run }

func (b *resourceBase) Configure(_ context.Context, req resource.ConfigureRequest, _ *resource.ConfigureResponse) {
	b.run, _ = req.ProviderData.(*run)
}

type dataSourceBase struct{ *run }

func (b *dataSourceBase) Configure(_ context.Context, req datasource.ConfigureRequest, _ *datasource.ConfigureResponse) {
	b.run, _ = req.ProviderData.(*run)
}
