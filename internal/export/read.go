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
		walk.Skip, _ = andyx.ParsePath(andyx.Tenant, "system") // a valid name
	}
	return node.Walk(ctx, walk)
}
