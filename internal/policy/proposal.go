package policy

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/group"
	"terraform-provider-andyx/internal/harm"
)

// acceptedFor is how long a proposed block for a change lasts.
const acceptedFor = 14 * 24 * time.Hour

// Proposal is an accept block that would accept a finding, or a part of it.
type Proposal struct {
	File string // the file that must hold it; empty without a policy
	// AnyFile says that an owner's accept file will do too.
	AnyFile bool
	// Harm is what it accepts, for each of Settings if there are any.
	Harm     harm.Harm
	Settings []andyx.Setting
	Kind     string // the only kind of object that it is for; empty for any
	Node     andyx.Fingerprint
	Expires  string

	highest andyx.Path // the highest id that its file may name
}

// propose writes the fewest blocks that accept the open harms, and nothing worse or elsewhere.
func (d *decider) propose(v *Verdict, parts [][]harm.Harm, all []harm.Harm) []Proposal {
	open := v.Open
	if v.TokenKey != "" { // its blocks name the token, so one harm stands for each part
		open = nil
		for _, part := range parts {
			h := part[0]
			h.TokenKey = v.TokenKey
			open = append(open, h)
		}
	}
	open = expressible(v.Rule, open)
	var proposals []Proposal
	for _, alike := range group.By(open, withoutScope) {
		switch {
		case v.TokenKey != "" && v.Rule.Approval == finding.ByHolder:
			proposals = append(proposals, d.proposeForHolder(v, alike[0]))
		case v.TokenKey != "":
			proposals = append(proposals, d.proposeForToken(v.Path, alike)...)
		default:
			proposals = append(proposals, d.proposeForScopes(v, alike, all)...)
		}
	}
	proposals = mergeSettings(proposals)
	for i := range proposals {
		proposals[i].Node = d.node
		// An id covers all that lies below it. That is meant where topics inherit the harm, and does not matter for one token.
		if v.Effects == nil && v.TokenKey == "" && !proposals[i].Harm.TokenOf.IsObject() {
			proposals[i].Kind = v.Kind
		}
		if !v.Lasting || proposals[i].Harm.RevertsDrift {
			proposals[i].Expires = d.now.UTC().Add(acceptedFor).Format(time.DateOnly)
		}
	}
	return proposals
}

func withoutScope(h harm.Harm) harm.Harm {
	h.Scope = andyx.Path{}
	return h
}

// expressible turns harms into the worst that a block for the rule can name, scope by scope.
func expressible(rule *finding.Rule, harms []harm.Harm) (named []harm.Harm) {
	for _, sameScope := range group.By(harms, func(h harm.Harm) andyx.Path { return h.Scope }) {
		for i, h := range sameScope {
			block := harm.Harm{Rule: h.Rule, Scope: h.Scope, TokenKey: h.TokenKey, RevertsDrift: h.RevertsDrift}
			if rule.Takes(finding.ShortTTL) {
				block.ShortTTL, block.OnlyConsumed = h.ShortTTL, h.OnlyConsumed
			}
			if rule.Takes(finding.LongTTL) {
				block.LongTTL = h.LongTTL
			}
			if rule.Takes(finding.Active) {
				block.Deactivation = h.Deactivation
			}
			if rule.Takes(finding.Token) {
				block.TokenOf = h.TokenOf
			}
			if rule.Takes(finding.Settings) {
				block.Setting = h.Setting
			}
			if rule.Takes(finding.IssuedFor) {
				block.IssuedFor = h.IssuedFor
			}
			if rule.Takes(finding.Role) {
				block.Role = h.Role
			}
			sameScope[i] = block
		}
		if sameScope[0].Scope.IsObject() { // no block can name an id that is not known
			named = append(named, harm.Worst(sameScope)...)
		}
	}
	return named
}

// proposeForHolder names the token once, in the file of its one client or else of its level.
func (p *Policy) proposeForHolder(v *Verdict, h harm.Harm) Proposal {
	holder := v.Path
	if len(v.Clients) == 1 {
		holder = v.Clients[0].Path
	}
	h.Scope = v.Path
	return Proposal{File: p.Approver(holder).AcceptFile, AnyFile: p.HasAcceptFiles(), Harm: h, highest: v.Path}
}

// proposeForToken names the token in each file that must accept it, and so accepts no other.
func (p *Policy) proposeForToken(level andyx.Path, harms []harm.Harm) (proposals []Proposal) {
	fileOf := func(h harm.Harm) string { return p.Approver(h.Scope).AcceptFile }
	for _, sameFile := range group.By(harms, fileOf) {
		b := Proposal{File: fileOf(sameFile[0]), Harm: sameFile[0], highest: level}
		b.Harm.Scope = level
		proposals = append(proposals, b)
	}
	return proposals
}

// proposeForScopes covers harms that differ only in their scope.
func (p *Policy) proposeForScopes(v *Verdict, alike, all []harm.Harm) (proposals []Proposal) {
	tooWide := holdingOthers(v.Unaffected, alike, all)
	widest := func(h harm.Harm) andyx.Path {
		scope, highest := h.Scope, p.Approver(h.Scope).Scope
		for up := scope.Parent(); up.IsObject() && v.Path.Contains(up) && highest.Contains(up) && !tooWide[up]; up = up.Parent() {
			scope = up
		}
		return scope
	}
	for _, inScope := range group.By(alike, widest) {
		scope := widest(inScope[0])
		approver := p.Approver(answerable(v.Rule, scope))
		if len(v.Effects) > 0 || len(tooWide) > 0 || !v.Path.IsObject() { // the finding is not about its subject as a whole
			scope = andyx.Deeper(scope, commonLevel(inScope))
		}
		b := Proposal{File: approver.AcceptFile, Harm: inScope[0], highest: approver.Scope}
		b.Harm.Scope = scope
		if tooWide[scope] { // a level is harmed as such, and not all that it holds
			b.Kind = v.Kind
		}
		proposals = append(proposals, b)
	}
	return proposals
}

// holdingOthers finds the ids that no block for these harms may name, because it would also cover something that is
// unaffected, accepted already, or harmed in another way.
func holdingOthers(unaffected []finding.Effect, alike, all []harm.Harm) map[andyx.Path]bool {
	wanted, holding := map[andyx.Path]bool{}, map[andyx.Path]bool{}
	mark := func(p andyx.Path) {
		for ; p.IsObject() && !holding[p]; p = p.Parent() {
			holding[p] = true
		}
	}
	for _, h := range alike {
		wanted[h.Scope] = true
	}
	for _, h := range all {
		if !wanted[h.Scope] {
			mark(h.Scope)
		}
	}
	for _, e := range unaffected {
		mark(e.Path)
	}
	return holding
}

// commonLevel is the lowest level that holds the harms. It stops at a component, whose next topic will take the same harm.
func commonLevel(harms []harm.Harm) andyx.Path {
	scopes := make([]andyx.Path, len(harms))
	for i, h := range harms {
		scopes[i] = h.Scope
	}
	return andyx.CommonAncestor(scopes).Level()
}

// mergeSettings makes one block of those that differ only in their setting.
func mergeSettings(proposals []Proposal) (merged []Proposal) {
	type key struct {
		file string
		harm harm.Harm
	}
	keyOf := func(b Proposal) key {
		b.Harm.Setting = ""
		return key{b.File, b.Harm}
	}
	for _, same := range group.By(proposals, keyOf) {
		b := same[0]
		b.Harm.Setting = ""
		for _, other := range same {
			if other.Harm.Setting != "" {
				b.Settings = append(b.Settings, other.Harm.Setting)
			}
		}
		merged = append(merged, b)
	}
	return merged
}

// RaisedTo names a higher id, as far as the block's file allows, with all that lies below it.
func (b Proposal) RaisedTo(scope andyx.Path) Proposal {
	if raised := andyx.Deeper(scope, b.highest); raised.ID() != b.Harm.Scope.ID() { // an owner's id does not say which kind of client it is
		b.Harm.Scope = raised
	}
	b.Kind = ""
	return b
}

// WithoutRedundant leaves out each block that another one makes unnecessary.
func WithoutRedundant(proposals []Proposal) (needed []Proposal) {
	type id struct {
		scope    andyx.Path
		tokenKey string
	}
	byID := map[id][]int{}
	distinct := group.By(proposals, func(b Proposal) [2]string { return [2]string{b.File, b.String()} })
	for i, same := range distinct {
		named := id{same[0].Harm.Scope, same[0].Harm.TokenKey}
		byID[named] = append(byID[named], i)
	}
	for i, same := range distinct {
		b, redundant := same[0], false
		replaces := func(j int) bool {
			other := distinct[j][0]
			return other.covers(b) && (j < i || !b.covers(other))
		}
		for _, scope := range b.Harm.Scope.Lineage() {
			redundant = redundant || slices.ContainsFunc(byID[id{scope, ""}], replaces) ||
				slices.ContainsFunc(byID[id{scope, b.Harm.TokenKey}], replaces)
		}
		if !redundant {
			needed = append(needed, b)
		}
	}
	return needed
}

func (b Proposal) covers(other Proposal) bool {
	return b.File == other.File && b.Node == other.Node && (b.Kind == "" || b.Kind == other.Kind) && b.Harm.Covers(other.Harm) && slices.Equal(b.Settings, other.Settings)
}

// String is the block as HCL, with an empty reason.
func (b Proposal) String() string {
	file := hclwrite.NewEmptyFile()
	body := file.Body().AppendNewBlock("accept", []string{b.Harm.Rule, Block{Scope: b.Harm.Scope, TokenKey: b.Harm.TokenKey}.ID()}).Body()
	setText := func(name, text string) {
		if text != "" {
			body.SetAttributeValue(name, cty.StringVal(text))
		}
	}
	if ttl := cmp.Or(b.Harm.ShortTTL, b.Harm.LongTTL); b.Harm.OnlyConsumed {
		setText("soft_ttl", ttl.String())
	} else if ttl.Set {
		setText("ttl", ttl.String())
	}
	if b.Harm.Deactivation {
		body.SetAttributeValue("active", cty.False)
	}
	setText("token", b.Harm.TokenOf.ID())
	setText("role", string(b.Harm.Role))
	setText("issued_for", b.Harm.IssuedFor)
	setList(body, "settings", b.Settings)
	if kind := b.Harm.Scope.Kind(); kind.IsLeaf() { // the id alone names a producer and a subscription alike
		b.Kind = kind.String()
	}
	if b.Kind != "" {
		setList(body, "kinds", []string{b.Kind})
	}
	if b.Harm.RevertsDrift {
		body.SetAttributeValue("reverts_drift", cty.True)
	}
	setText("node", string(b.Node))
	setText("expires", b.Expires)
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
