package review

import (
	"context"
	"errors"
	"slices"

	"golang.org/x/sync/errgroup"

	"terraform-provider-andyx/internal/andyx"
)

// Node is what the rules read. Its errors wrap andyx.ErrMissing and andyx.ErrDamaged where those apply. The rules
// ask for the same thing many times, so an implementation that sends requests must cache the answers.
type Node interface {
	Version(context.Context) (andyx.Version, error)
	OfflinePeers(context.Context) ([]string, error)
	Get(context.Context, andyx.Path) (andyx.Object, error)
	// Names counts how often a parent lists each name.
	Names(ctx context.Context, parent andyx.Path, kind andyx.Kind) (map[string]int, error)
	Token(context.Context, andyx.TokenID) (andyx.Token, error)
}

// readLevel gives a level that is missing no settings, and one that is damaged those that it still has.
func readLevel(ctx context.Context, node Node, p andyx.Path) (andyx.Object, error) {
	o, err := node.Get(ctx, p)
	switch {
	case errors.Is(err, andyx.ErrMissing):
		return andyx.Object{Path: p, Settings: andyx.Defaults(p.Kind())}, nil
	case errors.Is(err, andyx.ErrDamaged):
		return o, nil
	}
	return o, err
}

// children lists, in order, what a parent held before this run.
func (r *Reviewer) children(ctx context.Context, parent andyx.Path) ([]andyx.Path, error) {
	if r.IsNew(parent) {
		return nil, nil
	}
	var children []andyx.Path
	for _, kind := range parent.Kind().Children() {
		names, err := r.Node.Names(ctx, parent, kind)
		if err != nil && !errors.Is(err, andyx.ErrMissing) {
			return nil, err
		}
		for name := range names {
			if child, err := parent.Child(kind, name); err == nil && !r.IsNew(child) {
				children = append(children, child)
			}
		}
	}
	slices.SortFunc(children, andyx.Path.Compare)
	return children, nil
}

// descendants lists, in order, the objects of one kind at or below a scope.
func (r *Reviewer) descendants(ctx context.Context, scope andyx.Path, kind andyx.Kind) (paths []andyx.Path, err error) {
	paths = []andyx.Path{scope}
	for level := scope.Kind(); level < kind && err == nil; level++ {
		paths, err = flatMap(ctx, paths, r.children)
	}
	return paths, err
}

// flatMap calls read for each item, as many at once as a node can usefully answer, and joins the results in order.
func flatMap[In, Out any](ctx context.Context, items []In, read func(context.Context, In) ([]Out, error)) ([]Out, error) {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(andyx.ParallelReads)
	results := make([][]Out, len(items))
	for i, item := range items {
		group.Go(func() (err error) {
			results[i], err = read(ctx, item)
			return err
		})
	}
	err := group.Wait()
	return slices.Concat(results...), err
}
