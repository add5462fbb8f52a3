package drift

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"terraform-provider-andyx/internal/access"
	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/group"
	"terraform-provider-andyx/internal/harm"
	"terraform-provider-andyx/internal/inspect"
	"terraform-provider-andyx/internal/parallel"
)

// read pairs the states with the snapshot, and reads what the checks need beyond it.
func read(ctx context.Context, node inspect.Node, o Options, declared *Declared, found *andyx.Snapshot) (*pass, error) {
	for _, scope := range declared.Scopes {
		if err := found.Require(scope); err != nil && !declared.covered[scope] {
			return nil, fmt.Errorf("%w, and no state holds anything in it; check --scope", err)
		}
	}
	info, infoErr := node.Info(ctx)
	version, versionErr := node.Version(ctx)
	if err := cmp.Or(infoErr, versionErr); err != nil {
		return nil, err
	}
	p := &pass{
		Options: o, Declared: declared, found: found, info: info, version: version,
		managed: map[andyx.Path]finding.Resource{}, levels: map[andyx.Path]harm.Level{},
		tokenResources: map[string]finding.Resource{}, nodeTokens: map[andyx.TokenID]andyx.Token{}, liveTokens: map[andyx.Path][]andyx.Token{},
	}
	p.topicsIn = group.Memoize(func(top andyx.Path) []andyx.Path { return slices.Clip(andyx.OfKind(found.Below(top), andyx.Topic)) })
	if err := p.readTokens(ctx, node); err != nil {
		return nil, err
	}
	for _, state := range declared.states {
		if err := p.add(state); err != nil {
			return nil, err
		}
	}
	p.addLevelsWithoutResource()
	if err := p.readLiveTokens(ctx, node); err != nil {
		return nil, err
	}
	var err error
	if found.HasDeleted() {
		if p.connections, err = node.Connections(ctx); err != nil {
			return nil, err
		}
	}
	p.unknownIDs, err = inspect.UnknownIDs(ctx, node, o.Policy.OwnersAndRequires())
	return p, err
}

// add pairs the resources of a state with the node's.
func (p *pass) add(state *State) error {
	compared, onThisNode := false, false
	for i := range state.Objects {
		stored := &state.Objects[i]
		if path := stored.Value.Path; !stored.Deposed && p.reachesScope(path) {
			p.addObject(stored.Resource, resource, &stored.Value)
			compared, onThisNode = true, onThisNode || p.has(path)
		}
	}
	for _, token := range state.Tokens {
		if _, held := p.nodeTokens[token.Value.TokenID]; !token.Deposed && p.reachesScope(token.Value.Scope) {
			p.tokens = append(p.tokens, token)
			compared, onThisNode = true, onThisNode || held
		}
	}
	if compared && !onThisNode && !p.AllowMissing {
		return fmt.Errorf("none of the objects in the state %q exists on this node, so it may belong to another one; "+
			"check ANDYX_ENDPOINT, or add --allow-missing to report them all as missing", state.File)
	}
	return nil
}

// addLevelsWithoutResource adds the deposed levels, and those that are compared with the defaults.
func (p *pass) addLevelsWithoutResource() {
	for _, state := range p.states {
		for i := range state.Objects {
			stored := &state.Objects[i]
			path := stored.Value.Path
			if _, managed := p.managed[path]; stored.Deposed && !managed && path.Kind().IsLevel() && p.reachesScope(path) && p.has(path) {
				p.addObject(stored.Resource, deposedResource, &stored.Value)
			}
		}
	}
	for _, path := range p.found.Paths {
		if !p.hasDefaults(path) {
			continue
		}
		expected := andyx.Defaults(path.Kind())
		if andyx.SystemTenant.Contains(path) { // the node's own levels start with other flags
			expected = p.onNode(path)
			expected.Retention, expected.Authorization, expected.Active = andyx.Retention{}, false, path.Kind() == andyx.Tenant
		}
		expected.Description = p.onNode(path).Description // whoever created the level chose it
		p.addObject(finding.Resource{}, defaults, &andyx.Object{Path: path, Settings: expected})
	}
}

func (p *pass) addObject(r finding.Resource, from source, declared *andyx.Object) {
	o := object{r, from, declared.Path, declared, &declared.Settings}
	if actual, whole := p.found.Objects[o.path]; whole && actual.Settings != declared.Settings {
		o.actual = new(actual.Settings)
	} else if actual, damaged := p.found.Partial[o.path]; damaged { // only its retention can be compared
		o.actual = new(declared.Settings)
		o.actual.Retention = actual.Retention
	}
	p.objects = append(p.objects, o)
	if from != defaults {
		p.managed[o.path] = r
	}
	if o.path.Kind().IsLevel() && p.levels[o.path].Changes == nil {
		p.levels[o.path] = o.level()
	}
}

// readTokens reads a token by its key where its level's list is not enough. A list has no roles and no date of issue,
// a peer can file a token under another owner, and the lists above a scope are not read.
func (p *pass) readTokens(ctx context.Context, node inspect.Node) error {
	listed := map[andyx.TokenID]bool{}
	for _, token := range p.found.Tokens {
		p.nodeTokens[token.TokenID], listed[token.TokenID] = token, true
	}
	var ids []andyx.TokenID
	for _, state := range p.states {
		for _, token := range state.Tokens {
			for _, id := range token.Value.IDs() {
				p.tokenResources[id.Key] = token.Resource
				if p.reachesScope(id.Scope) && p.found.Has(id.Scope) && (!listed[id] || access.NeedsIssueDate(token.Value, p.Now)) {
					ids = append(ids, id)
				}
			}
		}
	}
	for _, token := range p.undeclaredTokens() {
		ids = append(ids, token.TokenID)
	}
	tokens, err := parallel.FlatMap(ctx, group.Distinct(ids), func(ctx context.Context, id andyx.TokenID) ([]andyx.Token, error) {
		token, err := node.Token(ctx, id)
		if err != nil {
			return nil, andyx.UnlessMissing(err)
		}
		return []andyx.Token{token}, nil
	})
	for _, token := range tokens {
		p.nodeTokens[token.TokenID] = token
		if !listed[token.TokenID] && token.Live(p.Now) && p.inScope(token.Scope) {
			p.misfiled++
		}
	}
	return err
}

func (p *pass) readLiveTokens(ctx context.Context, node inspect.Node) error {
	var closed []andyx.Path
	for _, o := range p.objects {
		if o.actual.Authorization && !o.declared.Authorization {
			closed = append(closed, o.path)
		}
	}
	tokens, err := parallel.FlatMap(ctx, group.Distinct(closed), func(ctx context.Context, level andyx.Path) ([]andyx.Token, error) {
		return inspect.LiveTokens(ctx, node, level, p.Now)
	})
	for _, token := range tokens {
		p.liveTokens[token.Scope] = append(p.liveTokens[token.Scope], token)
	}
	return err
}
