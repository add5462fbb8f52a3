package format

import (
	"fmt"
	"strings"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/group"
	"terraform-provider-andyx/internal/prose"
)

// allUndeclared is one entry for several undeclared objects, with a line for the siblings of each kind.
func (o *output) allUndeclared(entries []entry) entry {
	type siblings struct {
		parent andyx.Path
		kind   andyx.Kind
	}
	paths := pathsOf(entries)
	var lines []string
	for _, beside := range group.By(paths, func(p andyx.Path) siblings { return siblings{p.Parent(), p.Kind()} }) {
		var names []string
		for _, p := range beside {
			names = append(names, p.Name())
		}
		count := andyx.Count(len(names), beside[0].Kind().String())
		if parent := beside[0].Parent(); parent.IsObject() {
			count += " in " + andyx.Quote(parent.ID())
		}
		lines = append(lines, fmt.Sprintf("%s: %s", count, andyx.QuoteSome(names)))
	}

	const mostBlocks = 3
	e := union(entries)
	var blocks string
	if len(e.Proposals) > mostBlocks {
		blocks = "To accept them instead, --verbose prints a block for each. A block with kinds also accepts those that appear later."
		e.Proposals = nil
	}
	e.Summary = fmt.Sprintf("Undeclared in %s: %s", andyx.CommonAncestor(paths), andyx.CountKinds(paths))
	e.Detail = prose.List(strings.TrimSpace("These are the topmost ones; --verbose shows each with what it holds. "+o.drift.Origins(paths)), lines...).
		And(o.drift.ExportAdvice(paths)).Then(blocks)
	return e
}
