package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
	"golang.org/x/text/unicode/norm"

	"terraform-provider-andyx/internal/andyx"
)

// WalkOptions says what to ask for at and below a scope.
type WalkOptions struct {
	// Scope is the node when zero. Five names match both a producer and a subscription.
	Scope andyx.Path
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
}

// WalkResult is what a walk found, in an order that does not depend on timing unless said otherwise.
type WalkResult struct {
	Paths   []andyx.Path
	Objects map[andyx.Path]andyx.Object // those that were read, less the ones without settings
	Damaged map[andyx.Path]error
	// Unsupported holds the sound objects with a value that the provider does not know. They are in Objects
	// too, with that value as the node writes it.
	Unsupported map[andyx.Path]error
	Skipped     []Unreachable
	Tokens      []andyx.Token // in no order
}

// Unreachable is an object that the node lists under a name which no URL reaches, or which is not in
// Unicode's composed form: Terraform would rewrite that one, and so name another object.
type Unreachable struct {
	Parent andyx.Path
	Kind   andyx.Kind
	Name   string
}

func (u Unreachable) String() string {
	return fmt.Sprintf("%s %s in %s", u.Kind, andyx.Quote(u.Name), u.Parent)
}

// Reason says why the object is skipped.
func (u Unreachable) Reason() string {
	if !norm.NFC.IsNormalString(u.Name) {
		return "its name is not in Unicode normalization form NFC, and Terraform converts all text to that form"
	}
	return "its name cannot be written in a URL"
}

// Of lists the paths of one kind.
func (s *WalkResult) Of(kind andyx.Kind) []andyx.Path {
	return slices.DeleteFunc(slices.Clone(s.Paths), func(p andyx.Path) bool { return p.Kind() != kind })
}

type walker struct {
	*Client
	spec WalkOptions
	mu   sync.Mutex
	WalkResult
}

// Walk reads a scope level by level. A failure anywhere fails it, so a result is never partial.
func (c *Client) Walk(ctx context.Context, spec WalkOptions) (*WalkResult, error) {
	w := &walker{Client: c, spec: spec}
	w.Objects, w.Damaged, w.Unsupported = map[andyx.Path]andyx.Object{}, map[andyx.Path]error{}, map[andyx.Path]error{}
	level, err := w.start(ctx)
	for len(level) > 0 && err == nil {
		level, err = w.visitAll(ctx, level)
	}
	if err != nil {
		return nil, err
	}
	slices.SortFunc(w.Paths, andyx.Path.Compare)
	slices.SortFunc(w.Skipped, func(a, b Unreachable) int { return cmp.Compare(a.String(), b.String()) })
	return &w.WalkResult, nil
}

// start finds the scope. One that is to be read is looked up in its parent's list, where a double shows.
func (w *walker) start(ctx context.Context) ([]andyx.Path, error) {
	scope := w.spec.Scope
	if scope.Kind() == andyx.Node {
		return w.children(ctx, scope, nil)
	}
	var found []andyx.Path
	var err error
	if scope.Kind().IsLeaf() || slices.Contains(w.spec.Read, scope.Kind()) {
		found, err = w.children(ctx, scope.Parent(), func(name string) bool { return name == scope.Name() })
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

// visitAll reads one depth of the tree. A path's object, tokens and children do not depend on each other, so they are
// read side by side: near the top there are too few paths to keep the node busy otherwise.
func (w *walker) visitAll(ctx context.Context, level []andyx.Path) (next []andyx.Path, err error) {
	w.Paths = append(w.Paths, level...)
	group, ctx := errgroup.WithContext(ctx)
	var reads []func() error
	for _, path := range level {
		if slices.Contains(w.spec.Read, path.Kind()) && (w.spec.Unread == nil || !w.spec.Unread(path)) {
			reads = append(reads, func() error { return w.addObject(ctx, path) })
		}
		if w.spec.Tokens && path.Kind().IsLevel() {
			reads = append(reads, func() error { return w.addTokens(ctx, path) })
		}
		reads = append(reads, func() error {
			children, err := w.children(ctx, path, nil)
			w.mu.Lock()
			defer w.mu.Unlock()
			next = append(next, children...)
			return err
		})
	}
	// A goroutine for each read would spend a twentieth of the walk on growing its stack.
	var taken atomic.Int64
	for range andyx.ParallelReads {
		group.Go(func() (err error) {
			for i := taken.Add(1); i <= int64(len(reads)) && err == nil; i = taken.Add(1) {
				err = reads[i-1]()
			}
			return err
		})
	}
	err = group.Wait()
	return next, err
}

func (w *walker) addObject(ctx context.Context, path andyx.Path) error {
	o, err := w.get(ctx, path)
	w.mu.Lock()
	defer w.mu.Unlock()
	switch {
	case err == nil:
		w.Objects[path] = o
	case errors.Is(err, andyx.ErrDamaged):
		w.Damaged[path] = err
	default:
		return err
	}
	return nil
}

func (w *walker) addTokens(ctx context.Context, level andyx.Path) error {
	tokens, err := w.Client.Tokens(ctx, level)
	w.mu.Lock()
	defer w.mu.Unlock()
	w.WalkResult.Tokens = append(w.WalkResult.Tokens, tokens...)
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
		w.Unsupported[path] = err
		return nil
	})
	return o, err
}

// children lists what the walk needs of a parent's children, or with match, any of that name.
func (w *walker) children(ctx context.Context, parent andyx.Path, match func(name string) bool) ([]andyx.Path, error) {
	var children []andyx.Path
	for _, kind := range parent.Kind().Children() {
		needed := slices.ContainsFunc(w.spec.List, func(k andyx.Kind) bool { return k == kind || k.Depth() > kind.Depth() })
		needed = needed || w.spec.Tokens && kind.IsLevel()
		if !needed && match == nil {
			continue
		}
		names, err := w.readNames(ctx, w.getter(parent), parent, kind)
		if err != nil {
			return nil, err
		}
		w.mu.Lock()
		for name, times := range names {
			switch child, err := parent.Child(kind, name); {
			case match != nil && !match(name):
			case err != nil || !norm.NFC.IsNormalString(name):
				w.Skipped = append(w.Skipped, Unreachable{parent, kind, name})
			case child != w.spec.Skip:
				children = append(children, child)
				if times > 1 {
					w.Damaged[child] = fmt.Errorf("%w: the node lists it %d times", is(child, andyx.ErrDamaged), times)
				}
			}
		}
		w.mu.Unlock()
	}
	return children, nil
}

// Names counts how often a parent lists each name.
func (c *Client) Names(ctx context.Context, parent andyx.Path, kind andyx.Kind) (map[string]int, error) {
	return c.readNames(ctx, c.cached, parent, kind)
}

func (c *Client) readNames(ctx context.Context, get getter, parent andyx.Path, kind andyx.Kind) (map[string]int, error) {
	var listed []listedName
	if err := read(ctx, c, get, target{parent, listRoute(kind)}, &listed, decodeList); err != nil {
		return nil, err
	}
	counts := make(map[string]int, len(listed))
	for _, name := range listed {
		counts[string(name)]++
	}
	return counts, nil
}
