package provider

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/client"
	"terraform-provider-andyx/internal/review"
	"terraform-provider-andyx/internal/syncmap"
)

// providerData is what the resources and data sources of one plan or apply share.
type providerData struct {
	client *client.Client // nil while an argument of the provider is unknown
	gate   *review.Gate
	now    func() time.Time
	open   *openTokens
	mark   []byte // random, and so tells this run from all others

	allowOtherNode bool
	quietDestroy   bool
	// comparedNodes has each fingerprint of the state that has been compared with the node's, so that it is reported once.
	comparedNodes   syncmap.Map[andyx.Fingerprint, *atomic.Bool]
	warnedUnchecked atomic.Bool

	held            syncmap.Map[andyx.Path, bool]         // the objects in the state, as far as Terraform has opened it
	drifts          syncmap.Map[andyx.Path, review.Drift] // of the levels that this run has refreshed
	refreshedTokens syncmap.Map[andyx.TokenID, bool]
	planned         plannedSettings
	destroys        destroys
}

const notKnownYet = "An argument of the provider is not known until apply, so the provider cannot contact the node."

// connected adds an error when the node cannot be asked yet.
func (d *providerData) connected(diags *diag.Diagnostics) bool {
	if d.client == nil {
		diags.AddError("The Andy X provider is not configured yet", notKnownYet+" Apply what the provider depends on "+
			"first, with -target. A data source can also wait for it with depends_on.")
	}
	return d.client != nil
}

// canRefresh adds a warning when the node cannot be asked yet.
func (d *providerData) canRefresh(diags *diag.Diagnostics) bool {
	if d.client == nil {
		diags.AddWarning("Andy X objects were not refreshed", notKnownYet+" This plan assumes that the state is current, so it shows no drift.")
	}
	return d.client != nil
}

type resourceBase struct{ *providerData }

func (b *resourceBase) Configure(_ context.Context, req resource.ConfigureRequest, _ *resource.ConfigureResponse) {
	b.providerData, _ = req.ProviderData.(*providerData)
}

type dataSourceBase struct{ *providerData }

func (b *dataSourceBase) Configure(_ context.Context, req datasource.ConfigureRequest, _ *datasource.ConfigureResponse) {
	b.providerData, _ = req.ProviderData.(*providerData)
}
