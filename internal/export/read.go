// Package export writes HCL or a catalog for what a node holds. It only reads.
package export

import (
	"context"
	"maps"
	"slices"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/client"
)

// Read reads everything at and below the scopes, or without any the whole node but the system tenant.
// An object in except is left out, and what lies below it is not.
func Read(ctx context.Context, node *client.Client, scopes []andyx.Path, except map[andyx.Path]bool) (*andyx.Snapshot, error) {
	excepted := func(p andyx.Path) bool { return except[p] }
	walk := client.WalkOptions{List: andyx.Kinds, Read: andyx.Kinds, Once: true, Unread: excepted}
	if len(scopes) == 0 {
		scopes, walk.Skip = []andyx.Path{{}}, andyx.SystemTenant
	}
	found, err := node.Walk(ctx, andyx.Outermost(scopes), walk)
	if err != nil {
		return nil, err
	}
	found.Paths = slices.DeleteFunc(found.Paths, excepted)
	maps.DeleteFunc(found.Damaged, func(p andyx.Path, _ error) bool { return except[p] })
	if !found.HasDeleted() {
		return found, nil
	}
	connections, err := node.Connections(ctx)
	for p, o := range found.Objects { // one that is connected is in use, whatever its mark says
		o.Deleted = connections.MayBeGone(o)
		found.Objects[p] = o
	}
	return found, err
}
