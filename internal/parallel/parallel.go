// Package parallel runs reads side by side, as many at once as a node can usefully answer.
package parallel

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"terraform-provider-andyx/internal/andyx"
)

// Map calls read for each item, and returns the results in order. The first error cancels the rest.
func Map[In, Out any](ctx context.Context, items []In, read func(context.Context, In) (Out, error)) ([]Out, error) {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(andyx.ParallelReads)
	results := make([]Out, len(items))
	for i, item := range items {
		group.Go(func() (err error) {
			results[i], err = read(ctx, item)
			return err
		})
	}
	return results, group.Wait()
}

// FlatMap is Map with the results joined.
func FlatMap[In, Out any](ctx context.Context, items []In, read func(context.Context, In) ([]Out, error)) ([]Out, error) {
	results, err := Map(ctx, items, read)
	return slices.Concat(results...), err
}
