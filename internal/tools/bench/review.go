//go:build unix

package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"terraform-provider-andyx/internal/harness"
	"terraform-provider-andyx/internal/sandbox"
)

// benchReview shortens a tenant's retention over topics that are all in the plan. The baseline only reads the
// plan, checks that it is JSON, and repeats the review's requests with a bare client.
func benchReview(ctx context.Context, binary string, rounds int) error {
	dir, err := os.MkdirTemp("", "andyx-bench-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	for _, size := range []int{1000, 10000} {
		if err := reviewTopics(ctx, binary, filepath.Join(dir, fmt.Sprint(size)), size, rounds); err != nil {
			return err
		}
	}
	return nil
}

func reviewTopics(ctx context.Context, binary, dir string, size, rounds int) error {
	node := sandbox.New(sandbox.Options{})
	server := httptest.NewServer(node)
	defer harness.Stop(server)
	file, err := prepareReview(ctx, binary, dir, node, server.URL, size)
	if err != nil {
		return err
	}
	policy := filepath.Join(dir, "policy.hcl")
	if err := writeOwners(policy, size); err != nil {
		return err
	}
	for _, c := range []struct{ name, format, policy string }{
		{"markdown", "markdown", ""}, {"json", "json", ""}, {"json, with an owner and an accept block for each component", "json", policy},
	} {
		var reviews, baselines []sample
		for range rounds {
			node.ResetRequests()
			s, output, err := runMetered(ctx, binary, server.URL, "review", "--format", c.format, "--policy", c.policy, file)
			if err != nil {
				return err
			}
			requests := node.Requests()
			s.Requests = len(requests)
			baseline, err := reviewBaseline(file, server.URL, requests)
			if err := errors.Join(err, checkReview(c.format, output, size, requests)); err != nil {
				return err
			}
			reviews, baselines = append(reviews, s), append(baselines, baseline)
		}
		printRow(size, "review, "+c.name, summarise(reviews), summarise(baselines))
	}
	return nil
}

// writeOwners gives each component an owner, with an accept file of its own. One block has expired, so the review still fails.
func writeOwners(policy string, size int) error {
	var owners strings.Builder
	for i, n := 0, 0; i < size; i, n = i+int(smallComponents), n+1 {
		component, file := path.Dir(smallComponents.topicID(i)), fmt.Sprintf("accept%d.hcl", n)
		fmt.Fprintf(&owners, "owner %q {\n  name = \"@example/team%d\"\n  accept_file = %q\n}\n", component, n, file)
		block := fmt.Sprintf("accept \"retention-shortened\" %q {\n  ttl = \"1m\"\n  expires = \"%d-01-01\"\n  reason = \"Archived.\"\n}\n", component, 2000+1000*min(n, 1))
		if err := os.WriteFile(filepath.Join(filepath.Dir(policy), file), []byte(block), 0o600); err != nil {
			return err
		}
	}
	return os.WriteFile(policy, []byte(owners.String()), 0o600)
}

func reviewBaseline(file, endpoint string, requests []sandbox.Request) (sample, error) {
	began := time.Now()
	if plan, err := os.ReadFile(file); !json.Valid(plan) {
		return sample{}, errors.Join(errors.New("the plan is not JSON"), err)
	}
	err := replay(endpoint, requests)
	return sample{Wall: time.Since(began)}, err
}

// checkReview keeps a review that did less than its job, or read too much, from being timed.
func checkReview(format string, output []byte, size int, requests []sandbox.Request) error {
	if i := slices.IndexFunc(requests, func(r sandbox.Request) bool { return strings.Contains(r.Path, "/topics/") }); i >= 0 {
		return fmt.Errorf("a single topic was read: %s", requests[i].Path)
	}
	if !bytes.Contains(output, []byte("retention-shortened")) {
		return fmt.Errorf("the loss was not found:\n%.500s", output)
	}
	if format != "json" {
		return nil
	}
	var result struct{ Topics []struct{ Address string } }
	if err := json.Unmarshal(output, &result); err != nil {
		return err
	}
	if declared := slices.DeleteFunc(result.Topics, func(t struct{ Address string }) bool { return t.Address == "" }); len(declared) != size {
		return fmt.Errorf("%d topics of the plan are affected, not %d", len(declared), size)
	}
	return nil
}
