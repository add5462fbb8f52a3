package review

import (
	"context"
	"errors"
	"slices"
	"time"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/group"
	"terraform-provider-andyx/internal/inspect"
	"terraform-provider-andyx/internal/parallel"
	"terraform-provider-andyx/internal/policy"
)

// reader fills in facts. It reads nothing twice, and after an error its facts must not be judged.
type reader struct {
	node inspect.Node
	now  time.Time
	*facts
}

func newReader(node inspect.Node, changes *changeSet, now time.Time) *reader {
	return &reader{node, now, &facts{
		changeSet: changes, stored: map[andyx.Path]andyx.Object{}, lists: map[list]listing{},
		liveTokens: map[andyx.Path][]andyx.Token{}, storedTokens: map[andyx.TokenID]andyx.Token{},
	}}
}

// needs is what a check asks to be read.
type needs struct {
	cluster    bool
	lineages   []andyx.Path // the levels at and above these
	children   []andyx.Path
	existence  []andyx.Path
	topics     []andyx.Path // of these levels
	inheritors []andyx.Path
	tokens     []andyx.Path // the live ones of these levels
	tokenIDs   []andyx.TokenID
	clientsIn  []andyx.Path // these levels
	clients    []andyx.Path
	blocks     []policy.Block // whether their ids exist
}

// readFor reads all that some checks need, and then what the caller does.
func (r *reader) readFor(ctx context.Context, p *pass, checks []check, more ...func(*pass) needs) error {
	var steps []func(*pass) needs
	for _, c := range checks {
		steps = append(steps, c.Needs...)
	}
	for _, step := range append(steps, more...) {
		if err := r.read(ctx, step(p)); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) read(ctx context.Context, n needs) error {
	if n.cluster {
		if err := r.readCluster(ctx); err != nil {
			return err
		}
	}
	for _, step := range []struct {
		paths []andyx.Path
		read  func(*reader, context.Context, []andyx.Path) error
	}{
		{n.inheritors, (*reader).readInheritors}, {n.topics, (*reader).readTopics}, {n.lineages, (*reader).readLineages},
		{n.children, (*reader).readChildren}, {n.existence, (*reader).readExistence}, {n.tokens, (*reader).readLiveTokens},
		{n.clientsIn, (*reader).readClientsIn}, {n.clients, (*reader).readClients},
	} {
		if len(step.paths) == 0 {
			continue
		}
		if err := step.read(r, ctx, step.paths); err != nil {
			return err
		}
	}
	if len(n.blocks) > 0 {
		var err error
		if r.unknownIDs, err = inspect.UnknownIDs(ctx, r.node, n.blocks); err != nil {
			return err
		}
	}
	return readInto(ctx, r.storedTokens, n.tokenIDs, func(ctx context.Context, id andyx.TokenID) (andyx.Token, error) {
		token, err := r.node.Token(ctx, id)
		return token, andyx.UnlessMissing(err)
	})
}

func (r *reader) readCluster(ctx context.Context) error {
	if r.cluster == nil {
		info, err := r.node.Info(ctx)
		if err != nil {
			return err
		}
		r.cluster = &info
	}
	return r.readVersion(ctx)
}

// readInto reads, side by side, the keys that a map does not have yet.
func readInto[K comparable, V any](ctx context.Context, into map[K]V, keys []K, read func(context.Context, K) (V, error)) error {
	keys = group.Distinct(slices.DeleteFunc(slices.Clone(keys), func(key K) bool { _, have := into[key]; return have }))
	if len(keys) == 0 {
		return nil
	}
	values, err := parallel.Map(ctx, keys, read)
	for i, value := range values {
		into[keys[i]] = value
	}
	return err
}

func (r *reader) readVersion(ctx context.Context) (err error) {
	if r.version == "" {
		r.version, err = r.node.Version(ctx)
		r.limits = r.version.Limits()
	}
	return err
}

// readObjects fails for one that is damaged, because nothing says whether its authorization is on.
func (r *reader) readObjects(ctx context.Context, paths []andyx.Path) error {
	return readInto(ctx, r.stored, paths, func(ctx context.Context, p andyx.Path) (andyx.Object, error) {
		o, err := r.node.Get(ctx, p)
		if errors.Is(err, andyx.ErrMissing) {
			return andyx.Object{Settings: andyx.Defaults(p.Kind())}, nil
		}
		return o, err
	})
}

// readClients reads producers and subscriptions. Only a read shows which are marked as deleted, and only who is
// connected shows which of those are still in use.
func (r *reader) readClients(ctx context.Context, clients []andyx.Path) (err error) {
	if err := r.readObjects(ctx, clients); err != nil {
		return err
	}
	if r.connections == nil && slices.ContainsFunc(clients, func(p andyx.Path) bool { return r.stored[p].Deleted }) {
		r.connections, err = r.node.Connections(ctx)
	}
	return err
}

// readLineages reads the levels at and above the objects. Those that change were read when they became known.
func (r *reader) readLineages(ctx context.Context, paths []andyx.Path) error {
	var levels []andyx.Path
	for _, p := range paths {
		for level := p.Level(); level.IsObject(); level = level.Parent() {
			if _, changes := r.levels[level]; !changes {
				levels = append(levels, level)
			}
		}
	}
	return r.readObjects(ctx, levels)
}

// readLists leaves out what this run has created.
func (r *reader) readLists(ctx context.Context, lists []list) error {
	return readInto(ctx, r.lists, lists, func(ctx context.Context, l list) (listing, error) {
		if r.created[l.parent] {
			return listing{}, nil
		}
		paths, unnamed, err := inspect.Children(ctx, r.node, l.parent, l.kind)
		return listing{slices.DeleteFunc(paths, func(child andyx.Path) bool { return r.created[child] }), unnamed}, err
	})
}

func (r *reader) readChildren(ctx context.Context, parents []andyx.Path) error {
	var lists []list
	for _, parent := range parents {
		for _, kind := range parent.Kind().Children() {
			lists = append(lists, list{parent, kind})
		}
	}
	return r.readLists(ctx, lists)
}

// readTrees lists the levels and topics below some levels. It returns the levels, those given and the new ones too.
// It starts from each of them, because a parent's list need not lead to a level that a plan holds.
func (r *reader) readTrees(ctx context.Context, tops []andyx.Path) (levels []andyx.Path, _ error) {
	visited := map[andyx.Path]bool{}
	for next := tops; len(next) > 0; {
		var parents []andyx.Path
		for _, level := range next {
			if !visited[level] {
				visited[level], parents = true, append(parents, level)
			}
		}
		if err := r.readChildren(ctx, parents); err != nil {
			return nil, err
		}
		levels, next = append(levels, parents...), nil
		for _, parent := range parents {
			if parent.Kind() != andyx.Component {
				next = append(append(next, r.children(parent)...), r.newIn[parent]...)
			}
		}
	}
	return levels, nil
}

func (r *reader) readTopics(ctx context.Context, levels []andyx.Path) error {
	_, err := r.readTrees(ctx, levels)
	return err
}

// readInheritors reads all that facts.inheritors needs for some levels.
func (r *reader) readInheritors(ctx context.Context, tops []andyx.Path) error {
	levels, err := r.readTrees(ctx, tops)
	if err != nil {
		return err
	}
	return r.readLineages(ctx, levels)
}

// readExistence reads the lists that facts.exists needs. It goes down from the tenants, and asks nothing of a parent
// that is not there.
func (r *reader) readExistence(ctx context.Context, paths []andyx.Path) error {
	for depth := range andyx.Producer.Depth() {
		var lists []list
		for _, p := range paths {
			if lineage := p.Lineage(); depth < len(lineage) && (r.created[lineage[depth].Parent()] || r.exists(lineage[depth].Parent())) {
				lists = append(lists, listOf(lineage[depth]))
			}
		}
		if err := r.readLists(ctx, lists); err != nil {
			return err
		}
	}
	return nil
}

// exists reports whether the node lists an object, and each one above it.
func (f *facts) exists(p andyx.Path) bool {
	return !p.IsObject() || f.exists(p.Parent()) && f.isListed(p)
}

func (r *reader) readLiveTokens(ctx context.Context, levels []andyx.Path) error {
	return readInto(ctx, r.liveTokens, levels, func(ctx context.Context, level andyx.Path) ([]andyx.Token, error) {
		if r.created[level] {
			return nil, nil
		}
		return inspect.LiveTokens(ctx, r.node, level, r.now)
	})
}
