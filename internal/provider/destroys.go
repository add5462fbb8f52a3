package provider

import (
	"context"
	"slices"
	"sync/atomic"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/review"
	"terraform-provider-andyx/internal/syncmap"
)

// destroys is the objects that this plan destroys, on a node that goes on serving them.
type destroys struct {
	paths      syncmap.Map[andyx.Path, bool]
	anyRemoved atomic.Bool
}

// isExplained reports whether the warning about an earlier destroy stands for this one too. Terraform plans a renamed
// object after its parent, so the topmost one gets the warning. It plans removed blocks in any order, so there the first does.
func (d *providerData) isExplained(ctx context.Context, c *review.Change) bool {
	if c.To == c.From || !d.keepsDeleted(ctx) {
		return false
	}
	d.destroys.paths.Store(c.From, true)
	if c.Action == review.Delete && d.destroys.anyRemoved.Swap(true) {
		return true
	}
	return slices.ContainsFunc(c.From.Parent().Lineage(), func(above andyx.Path) bool {
		destroyed, _ := d.destroys.paths.Load(above)
		return destroyed
	})
}

// keepsDeleted is false if the version cannot be read. The check of the change reports that.
func (d *providerData) keepsDeleted(ctx context.Context) bool {
	if d.client == nil {
		return false
	}
	version, err := d.client.Version(ctx)
	return err == nil && version.Limits().KeepsDeleted
}
