package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"golang.org/x/text/unicode/norm"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/parallel"
)

// WalkOptions says what to ask for at and below a scope.
type WalkOptions struct {
	// List is the kinds to find. Only they and the levels above them are listed.
	List []andyx.Kind
	// Read is the kinds whose objects are also read, where they are found.
	Read []andyx.Kind
	// Tokens lists the tokens of each tenant, product and component.
	Tokens bool
	// Skip is left out with all that it holds.
	Skip andyx.Path
	// Once says that nothing asks again for a topic or what is in it, so those answers are not kept.
	Once bool
	// Unread may name objects that are not read after all.
	Unread func(andyx.Path) bool
	// Unlisted may name objects whose children are not listed after all.
	Unlisted func(andyx.Path) bool
}

type walker struct {
	*Client
	spec WalkOptions
	// searched holds the lists in which scopes were looked up, so that each is decoded once for all the scopes in it.
	searched map[target]map[string]int

	mu    sync.Mutex
	found *andyx.Snapshot
}

func (c *Client) newWalker(spec WalkOptions) *walker {
	return &walker{Client: c, spec: spec, searched: map[target]map[string]int{}, found: &andyx.Snapshot{
		Objects: map[andyx.Path]andyx.Object{}, Partial: map[andyx.Path]andyx.Object{},
		Damaged: map[andyx.Path]error{}, Unsupported: map[andyx.Path]error{},
	}}
}

// Walk reads what lies at and below some scopes, none of which lies in another. The zero path is the node, and five names
// match both a producer and a subscription. A failure anywhere fails it, so a result is never partial.
func (c *Client) Walk(ctx context.Context, scopes []andyx.Path, spec WalkOptions) (*andyx.Snapshot, error) {
	w := c.newWalker(spec)
	return w.walk(ctx, scopes, w.start)
}

// Snapshot is Walk with the levels above each scope. A scope that does not exist is left out.
func (c *Client) Snapshot(ctx context.Context, scopes []andyx.Path, spec WalkOptions) (*andyx.Snapshot, error) {
	w := c.newWalker(spec)
	return w.walk(ctx, scopes, w.find)
}

func (w *walker) walk(ctx context.Context, scopes []andyx.Path, locate func(context.Context, andyx.Path) ([]andyx.Path, error)) (*andyx.Snapshot, error) {
	var top []andyx.Path
	for _, scope := range scopes {
		found, err := locate(ctx, scope)
		if err != nil {
			return nil, err
		}
		top = append(top, found...)
	}
	return w.descend(ctx, top)
}

// find follows the lists down to a scope, and reads the levels on the way.
func (w *walker) find(ctx context.Context, scope andyx.Path) ([]andyx.Path, error) {
	if scope.Kind() == andyx.Node {
		return w.children(ctx, scope)
	}
	for _, p := range scope.Parent().Lineage() {
		found, err := w.named(ctx, p)
		if len(found) == 0 {
			return nil, err
		}
		if err := w.addObject(ctx, p); err != nil {
			return nil, err
		}
		w.found.Paths = append(w.found.Paths, p)
	}
	return w.named(ctx, scope)
}

// named looks an object up in its parent's list, where a double shows. It is not for concurrent use.
func (w *walker) named(ctx context.Context, p andyx.Path) ([]andyx.Path, error) {
	var found []andyx.Path
	parent := p.Parent()
	for _, kind := range parent.Kind().Children() {
		list := target{parent, listRoute(kind)}
		if w.searched[list] == nil {
			names, err := w.readNames(ctx, w.getter(parent), parent, kind)
			if err != nil {
				return nil, err
			}
			w.searched[list] = names
		}
		if times := w.searched[list][p.Name()]; times > 0 {
			found = append(found, w.admit(parent, kind, map[string]int{p.Name(): times})...)
		}
	}
	return found, nil
}

func (w *walker) descend(ctx context.Context, top []andyx.Path) (*andyx.Snapshot, error) {
	if err := parallel.Drain(ctx, w.visit(top)); err != nil {
		return nil, err
	}
	slices.SortFunc(w.found.Paths, andyx.Path.Compare)
	w.found.Paths = slices.Compact(w.found.Paths) // two scopes can share a level above them
	slices.SortFunc(w.found.Skipped, func(a, b andyx.Unreachable) int { return cmp.Compare(a.String(), b.String()) })
	slices.SortStableFunc(w.found.Tokens, func(a, b andyx.Token) int { return a.Scope.Compare(b.Scope) })
	return w.found, nil
}

// start finds the scope.
func (w *walker) start(ctx context.Context, scope andyx.Path) ([]andyx.Path, error) {
	if scope.Kind() == andyx.Node {
		return w.children(ctx, scope)
	}
	var found []andyx.Path
	var err error
	if scope.Kind().IsLeaf() || slices.Contains(w.spec.Read, scope.Kind()) {
		found, err = w.named(ctx, scope)
	} else {
		found, err = []andyx.Path{scope}, w.readHead(ctx, w.cached, &andyx.Object{Path: scope})
	}
	if errors.Is(err, andyx.ErrMissing) || err == nil && len(found) == 0 {
		return nil, w.NameMissing(ctx, scope.Parent(), fmt.Errorf("%s %w", describeScope(scope), andyx.ErrMissing))
	}
	return found, err
}

func describeScope(scope andyx.Path) string {
	if scope.Kind().IsLeaf() {
		return fmt.Sprintf("producer or subscription %q", scope.ID())
	}
	return scope.String()
}

// visit lists the reads of some paths. Those of their children need not wait for the rest of this depth of the tree.
func (w *walker) visit(paths []andyx.Path) (reads []parallel.Read) {
	w.mu.Lock()
	w.found.Paths = append(w.found.Paths, paths...)
	w.mu.Unlock()
	for _, path := range paths {
		if !path.Kind().IsLeaf() && (w.spec.Unlisted == nil || !w.spec.Unlisted(path)) {
			reads = append(reads, func(ctx context.Context) ([]parallel.Read, error) {
				children, err := w.children(ctx, path)
				return w.visit(children), err
			})
		}
		if slices.Contains(w.spec.Read, path.Kind()) && (w.spec.Unread == nil || !w.spec.Unread(path)) {
			reads = append(reads, func(ctx context.Context) ([]parallel.Read, error) { return nil, w.addObject(ctx, path) })
		}
		if w.spec.Tokens && path.Kind().IsLevel() {
			reads = append(reads, func(ctx context.Context) ([]parallel.Read, error) { return nil, w.addTokens(ctx, path) })
		}
	}
	return reads
}

func (w *walker) addObject(ctx context.Context, path andyx.Path) error {
	o, err := w.get(ctx, path)
	w.mu.Lock()
	defer w.mu.Unlock()
	switch {
	case err == nil:
		w.found.Objects[path] = o
	case errors.Is(err, andyx.ErrDamaged):
		w.found.Damaged[path] = err
		if path.Kind().IsLevel() {
			w.found.Partial[path] = o
		}
	default:
		return err
	}
	return nil
}

func (w *walker) addTokens(ctx context.Context, level andyx.Path) error {
	tokens, err := w.Tokens(ctx, level)
	w.mu.Lock()
	defer w.mu.Unlock()
	w.found.Tokens = append(w.found.Tokens, tokens...)
	return err
}

func (w *walker) getter(path andyx.Path) getter {
	if w.spec.Once && path.Kind() >= andyx.Topic {
		return w.fresh
	}
	return w.cached
}

// get is Get, except that a value which the provider does not know is noted and fails nothing.
func (w *walker) get(ctx context.Context, path andyx.Path) (andyx.Object, error) {
	if !path.Kind().IsLeaf() { // only producers and subscriptions have enumerations
		return w.readObject(ctx, w.getter(path), path)
	}
	o := andyx.Object{Path: path}
	err := read(ctx, w.Client, w.getter(path), target{path, routeSelf}, &o, func(body []byte, into *andyx.Object) error {
		err := decodeHead(body, into)
		if !errors.As(err, new(unknownValuesError)) {
			return err
		}
		w.mu.Lock()
		defer w.mu.Unlock()
		w.found.Unsupported[path] = err
		return nil
	})
	return o, err
}

// children lists what the walk needs of a parent's children.
func (w *walker) children(ctx context.Context, parent andyx.Path) ([]andyx.Path, error) {
	var children []andyx.Path
	for _, kind := range parent.Kind().Children() {
		if !w.needs(kind) {
			continue
		}
		names, err := w.readNames(ctx, w.getter(parent), parent, kind)
		if err != nil {
			return nil, err
		}
		children = append(children, w.admit(parent, kind, names)...)
	}
	return children, nil
}

// needs reports whether the walk has to list this kind.
func (w *walker) needs(kind andyx.Kind) bool {
	if w.spec.Tokens && kind.IsLevel() {
		return true
	}
	return slices.ContainsFunc(w.spec.List, func(k andyx.Kind) bool { return k == kind || k.Depth() > kind.Depth() })
}

// admit turns listed names into the paths to visit. It notes the names that cannot be reached, and the doubles.
func (w *walker) admit(parent andyx.Path, kind andyx.Kind, names map[string]int) (children []andyx.Path) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for name, times := range names {
		switch child, err := parent.Child(kind, name); {
		case err != nil || !norm.NFC.IsNormalString(name):
			w.found.Skipped = append(w.found.Skipped, andyx.Unreachable{Parent: parent, Kind: kind, Name: name})
		case child != w.spec.Skip:
			children = append(children, child)
			if times > 1 {
				w.found.Damaged[child] = fmt.Errorf("%w: the node lists it %d times", is(child, andyx.ErrDamaged), times)
			}
		}
	}
	return children
}

// Names counts how often a parent lists each name.
func (c *Client) Names(ctx context.Context, parent andyx.Path, kind andyx.Kind) (map[string]int, error) {
	return c.readNames(ctx, c.cached, parent, kind)
}

func (c *Client) readNames(ctx context.Context, get getter, parent andyx.Path, kind andyx.Kind) (counts map[string]int, _ error) {
	list := target{parent, listRoute(kind)}
	err := read(ctx, c, get, list, &counts, func(body []byte, into *map[string]int) error {
		if *into = c.cache.names(list, body); *into != nil {
			return nil
		}
		return countNames(body, into)
	})
	return counts, err
}

func countNames(body []byte, into *map[string]int) error {
	var listed []listedName
	err := decodeList(body, &listed)
	*into = make(map[string]int, len(listed))
	for _, name := range listed {
		(*into)[string(name)]++
	}
	return err
}
