package review

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"terraform-provider-andyx/internal/andyx"
)

// acceptedFor is how long a printed block for a change lasts.
const acceptedFor = 14 * 24 * time.Hour

// AcceptBlock is a block that would accept a finding.
type AcceptBlock struct {
	File string // the file that must hold it; empty without a policy

	rule     *Rule
	scope    andyx.Path
	key      string     // of a token of scope
	highest  andyx.Path // the highest id that its file may name
	ttl      andyx.OptionalTTL
	level    andyx.Path
	settings []andyx.Setting
	kinds    []string
	expires  string
}

func (b AcceptBlock) String() string {
	id := b.scope.ID()
	if b.key != "" {
		id = andyx.TokenID{Scope: b.scope, Key: b.key}.ID()
	}
	file := hclwrite.NewEmptyFile()
	body := file.Body().AppendNewBlock("accept", []string{b.rule.Name, id}).Body()
	if b.ttl.Set {
		body.SetAttributeValue("ttl", cty.StringVal(b.ttl.String()))
	}
	if known(b.level) {
		body.SetAttributeValue("token", cty.StringVal(b.level.ID()))
	}
	setList(body, "settings", b.settings)
	setList(body, "kinds", b.kinds)
	if b.expires != "" {
		body.SetAttributeValue("expires", cty.StringVal(b.expires))
	}
	body.SetAttributeValue("reason", cty.StringVal(""))
	return strings.TrimSpace(string(file.Bytes()))
}

func setList[T ~string](body *hclwrite.Body, name string, texts []T) {
	var values []cty.Value
	for _, text := range texts {
		values = append(values, cty.StringVal(string(text)))
	}
	if values != nil {
		body.SetAttributeValue(name, cty.ListVal(values))
	}
}

// raisedTo names a higher id, as far as the block's file allows.
func (b AcceptBlock) raisedTo(scope andyx.Path) AcceptBlock {
	b.scope = slices.MaxFunc([]andyx.Path{scope, b.highest}, func(x, y andyx.Path) int { return cmp.Compare(x.Kind(), y.Kind()) })
	return b
}

// makesRedundant reports whether b accepts all that the other block does.
func (b AcceptBlock) makesRedundant(other AcceptBlock) bool {
	return b.File == other.File && b.rule == other.rule && b.scope.Contains(other.scope) && b.key == other.key && b.level == other.level &&
		!other.ttl.ShorterThan(b.ttl) && slices.Equal(b.settings, other.settings) && slices.Equal(b.kinds, other.kinds)
}

// FileBlocks is the blocks for one file.
type FileBlocks struct {
	File   string
	Blocks []string
}

// BlocksByFile groups the finding's blocks under the files that must hold them.
func (f Finding) BlocksByFile() (groups []FileBlocks) {
	for _, b := range f.AcceptBlocks {
		i := slices.IndexFunc(groups, func(g FileBlocks) bool { return g.File == b.File })
		if i < 0 {
			i, groups = len(groups), append(groups, FileBlocks{File: b.File})
		}
		groups[i].Blocks = append(groups[i].Blocks, b.String())
	}
	return groups
}

// Intro is the sentence before the blocks.
func (g FileBlocks) Intro() string {
	if g.File == "" {
		return "To accept this, give --policy a file that holds the following, with your reason:"
	}
	return fmt.Sprintf("To accept this, add the following to %q, with your reason:", g.File)
}

// cover writes the fewest accept blocks that cover the open targets and none of the other paths. Each is as far
// down as it can be, but stops at a component, so that the component's next topic is covered too.
func (p *Policy) cover(f *Finding, open []target, others []andyx.Path, now time.Time) (blocks []AcceptBlock) {
	var expires string
	if !f.lasting {
		expires = now.UTC().Add(acceptedFor).Format(time.DateOnly)
	}
	if f.TokenKey != "" { // each file names the token, and so accepts no other
		for _, t := range open {
			if file := p.keeperOf(t.path).acceptFile; !slices.ContainsFunc(blocks, func(b AcceptBlock) bool { return b.File == file }) {
				blocks = append(blocks, AcceptBlock{File: file, rule: f.Rule, scope: f.Path, key: f.TokenKey, highest: f.Path, expires: expires})
			}
		}
		return blocks
	}
	whole := len(f.Effects) == 0 && len(others) == 0 && (len(f.Topics) == 0 || !f.narrow)
	impure := map[andyx.Path]bool{}
	for _, other := range others {
		for _, level := range other.Lineage() {
			impure[level] = true
		}
	}
	var roots []andyx.Path
	groups := map[andyx.Path][]target{}
	for _, t := range open {
		root, highest := t.path, p.keeperOf(t.path).scope
		for root != f.Path && root != highest && known(root.Parent()) && !impure[root.Parent()] {
			root = root.Parent()
		}
		if groups[root] == nil {
			roots = append(roots, root)
		}
		groups[root] = append(groups[root], t)
	}
	for _, root := range roots {
		targets := groups[root]
		keeper := p.keeperOf(root)
		b := AcceptBlock{File: keeper.acceptFile, rule: f.Rule, scope: targets[0].path, highest: keeper.scope, level: f.needsToken, expires: expires}
		for b.scope != root && (whole || !b.scope.Kind().IsLevel() || slices.ContainsFunc(targets, func(t target) bool { return !b.scope.Contains(t.path) })) {
			b.scope = b.scope.Parent()
		}
		for _, t := range targets {
			b.settings = appendNew(b.settings, t.setting)
			if t.ttl.ShorterThan(b.ttl) {
				b.ttl = t.ttl
			}
		}
		blocks = append(blocks, b)
	}
	return blocks
}
