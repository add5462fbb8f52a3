package format

import (
	"fmt"
	"strings"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/drift"
	"terraform-provider-andyx/internal/group"
	"terraform-provider-andyx/internal/policy"
)

// allUndeclared is one entry for several undeclared objects, with a line for the siblings of each kind.
func (o *output) allUndeclared(entries []entry) entry {
	type siblings struct {
		parent andyx.Path
		kind   andyx.Kind
	}
	paths := pathsOf(entries)
	lines := []string{strings.TrimSpace("These are the topmost ones; --verbose shows each with what it holds. " + o.drift.Origins(paths))}
	var kinds []string
	for _, beside := range group.By(paths, func(p andyx.Path) siblings { return siblings{p.Parent(), p.Kind()} }) {
		var names []string
		for _, p := range beside {
			names = append(names, p.Name())
		}
		kind := beside[0].Kind().String()
		kinds = append(kinds, kind)
		lines = append(lines, fmt.Sprintf("%s%s in %q: %s", indent, andyx.Count(len(names), kind), beside[0].Parent().ID(), andyx.QuoteSome(names)))
	}

	const mostBlocks = 3
	e, place := union(entries), andyx.CommonAncestor(paths)
	var wide string
	if len(entries) > mostBlocks && e.Proposals != nil {
		wide, kinds = "The block below also accepts the objects of these kinds that appear later.", group.Distinct(kinds)
		for i, b := range e.Proposals {
			b.Kinds = kinds
			e.Proposals[i] = b.RaisedTo(place)
		}
		e.Proposals = policy.WithoutRedundant(e.Proposals)
	}
	e.Describe(fmt.Sprintf("No state holds %s in %s", andyx.CountKinds(paths), place), strings.Join(lines, "\n"), drift.ExportAdvice("one", paths[0]), wide)
	return e
}
