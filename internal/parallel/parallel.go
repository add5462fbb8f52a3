// Package parallel runs reads side by side, as many at once as a node can usefully answer.
package parallel

import (
	"context"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"terraform-provider-andyx/internal/andyx"
)

// Map calls read for each item, and returns the results in order. The first error cancels the rest, and
// there is then no result at all.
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
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return results, nil
}

// FlatMap is Map with the results joined.
func FlatMap[In, Out any](ctx context.Context, items []In, read func(context.Context, In) ([]Out, error)) ([]Out, error) {
	results, err := Map(ctx, items, read)
	return slices.Concat(results...), err
}

// Read is a read that can lead to further ones.
type Read func(context.Context) ([]Read, error)

// Drain runs the reads, and all that they lead to. The first error cancels the rest. Its goroutines last, because
// growing a new stack for each request slows a large walk down.
func Drain(ctx context.Context, reads []Read) error {
	group, ctx := errgroup.WithContext(ctx)
	queue := make(chan Read)
	var pending sync.WaitGroup
	add := func(reads []Read) {
		pending.Add(len(reads))
		go func() {
			for _, read := range reads {
				queue <- read
			}
		}()
	}
	add(reads)
	for range andyx.ParallelReads {
		go func() {
			for read := range queue {
				switch next, err := read(ctx); {
				case err != nil:
					group.Go(func() error { return err })
				case len(next) > 0:
					add(next)
				}
				pending.Done()
			}
		}()
	}
	pending.Wait()
	close(queue)
	return group.Wait()
}
