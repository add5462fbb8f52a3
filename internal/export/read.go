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
	found := &andyx.Snapshot{Objects: map[andyx.Path]andyx.Object{}, Damaged: map[andyx.Path]error{}, Unsupported: map[andyx.Path]error{}}
	for _, scope := range andyx.Outermost(scopes) {
		walk.Scope = scope
		part, err := node.Walk(ctx, walk)
		if err != nil {
			return nil, err
		}
		found.Paths = append(found.Paths, slices.DeleteFunc(part.Paths, excepted)...)
		found.Skipped = append(found.Skipped, part.Skipped...)
		maps.Copy(found.Objects, part.Objects)
		maps.Copy(found.Damaged, part.Damaged)
		maps.Copy(found.Unsupported, part.Unsupported)
	}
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
