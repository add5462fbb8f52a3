//go:build unix

package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"time"

	"terraform-provider-andyx/internal/harness"
	"terraform-provider-andyx/internal/sandbox"
)

const exportedTopics = 10000

// benchExport sets the export beside a bare client that only repeats its requests.
func benchExport(ctx context.Context, binary string, rounds int) error {
	node, server, err := startNode()
	defer harness.Stop(server)
	for i := 0; i < exportedTopics && err == nil; i++ {
		err = node.Connect(sandbox.Topic, "default/shop/orders", fmt.Sprint("t", i))
	}
	if err != nil {
		return err
	}
	var exports, replays []sample
	for range rounds {
		node.ResetRequests()
		s, err := export(ctx, binary, server.URL)
		requests := node.Requests()
		began := time.Now()
		if err := errors.Join(err, replay(server.URL, requests)); err != nil {
			return err
		}
		s.Requests = len(requests)
		exports, replays = append(exports, s), append(replays, sample{Wall: time.Since(began)})
	}
	printRow(exportedTopics, "export", summarise(exports), summarise(replays))
	return nil
}

func export(ctx context.Context, binary, endpoint string) (sample, error) {
	s, output, err := runMetered(ctx, binary, endpoint, "export", "default/shop/orders")
	if got := bytes.Count(output, []byte(`resource "andyx_topic"`)); got != exportedTopics {
		return sample{}, errors.Join(fmt.Errorf("the export has %d topics", got), err)
	}
	return s, err
}
