// Package export writes HCL for what a node holds. It only reads.
package export

import (
	"context"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/client"
)

// Read reads everything at and below scope. The zero scope is the whole node but the system tenant.
func Read(ctx context.Context, node *client.Client, scope andyx.Path) (*andyx.Snapshot, error) {
	walk := client.WalkOptions{Scope: scope, List: andyx.Kinds, Read: andyx.Kinds, Once: true}
	if scope == (andyx.Path{}) {
		walk.Skip = andyx.SystemTenant
	}
	found, err := node.Walk(ctx, walk)
	if err != nil || !found.HasDeleted() {
		return found, err
	}
	connections, err := node.Connections(ctx)
	for p, o := range found.Objects { // one that is connected is in use, whatever its mark says
		o.Deleted = connections.IsGone(o)
		found.Objects[p] = o
	}
	return found, err
}
