package format

import (
	"fmt"

	"terraform-provider-andyx/internal/andyx"
)

// accountRow is one line of what the plans do.
type accountRow struct{ action, object, applies string }

// account has one row for the changes within a product that come to the same, and one for a destroyed object with all that goes with it.
func (o *output) account() []accountRow {
	type alike struct {
		action, kind, applies string
		within                andyx.Path
	}
	var order []alike
	groups, contents := map[alike][]andyx.Path{}, map[alike][]andyx.Path{}
	var destroyed alike // the changes are in tree order
	var top andyx.Path
	for _, c := range o.changes {
		isObject, lineage := c.Kind != andyx.TokenKind, c.Path.Lineage()
		if c.Action == "destroy" && isObject && top.Kind() != andyx.Node && top != c.Path && top.Contains(c.Path) {
			contents[destroyed] = append(contents[destroyed], c.Path)
			continue
		}
		key := alike{action: c.Action, kind: c.Kind, applies: c.Applies}
		if len(lineage) > 0 {
			key.within = lineage[min(len(lineage), int(andyx.Product))-1]
		}
		if c.Action == "destroy" && isObject {
			destroyed, top = key, c.Path
		}
		if groups[key] == nil {
			order = append(order, key)
		}
		groups[key] = append(groups[key], c.Path)
	}
	rows := make([]accountRow, len(order))
	for i, key := range order {
		rows[i] = accountRow{key.action, describeObjects(key.kind, groups[key]), key.applies}
		if contents[key] != nil {
			rows[i].applies = "with " + andyx.CountKinds(contents[key])
		}
	}
	return rows
}

func describeObjects(kind string, paths []andyx.Path) string {
	place, count := andyx.CommonAncestor(paths), andyx.Count(len(paths), kind)
	if len(paths) == 1 {
		count = kind
	}
	switch {
	case place.Kind() == andyx.Node:
		return count
	case kind == andyx.TokenKind && place == paths[0] && place == paths[len(paths)-1]:
		return fmt.Sprintf("%s of %q", count, place.ID())
	case len(paths) == 1:
		return place.String()
	}
	return fmt.Sprintf("%s in %q", count, place.ID())
}
