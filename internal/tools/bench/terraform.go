//go:build unix

package main

import (
	"context"
	"errors"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"time"

	"terraform-provider-andyx/internal/harness"
	"terraform-provider-andyx/internal/sandbox"
)

const topics = `
resource "andyx_topic" "many" {
  for_each     = { for i in range(%d) : "t${i}" => true }
  component_id = "default/shop/orders"
  name         = each.key
}
`

var commands = []struct {
	name string
	args []string
}{
	{"apply", []string{"apply", "-auto-approve"}},
	{"no-change plan", []string{"plan", "-detailed-exitcode"}},
}

func benchTerraform(ctx context.Context, binary string, rounds int) error {
	for _, size := range []int{100, 1000} {
		// Each round runs both, so that a slow spell of the machine hits them alike.
		samples := map[string][][]sample{binary: make([][]sample, len(commands)), "": make([][]sample, len(commands))}
		for range rounds {
			for _, program := range []string{binary, ""} {
				round, err := measure(ctx, program, size)
				if err != nil {
					return err
				}
				for i, s := range round {
					samples[program][i] = append(samples[program][i], s)
				}
			}
		}
		for i, command := range commands {
			printRounds(size, command.name, samples[binary][i], samples[""][i])
		}
	}
	return nil
}

// startNode serves a sandbox that holds default/shop/orders.
func startNode() (*sandbox.Node, *httptest.Server, error) {
	node := sandbox.New(sandbox.Options{})
	err := errors.Join(node.Connect(sandbox.Product, "default", "shop"), node.Connect(sandbox.Component, "default/shop", "orders"))
	return node, httptest.NewServer(node), err
}

// measure runs the commands in order on a new node and a new state.
func measure(ctx context.Context, program string, size int) ([]sample, error) {
	node, server, err := startNode()
	defer harness.Stop(server)
	dir, dirErr := os.MkdirTemp("", "andyx-bench-")
	if err := errors.Join(err, dirErr); err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	w, err := newWorkspace(dir, program, server.URL, fmt.Sprintf(topics, size))
	if err != nil {
		return nil, err
	}
	var samples []sample
	for _, command := range commands {
		s, err := timeCLI(ctx, w, node, command.args...)
		if err != nil {
			return nil, err
		}
		samples = append(samples, s)
	}
	return samples, nil
}

// newWorkspace holds a configuration, and runs a program as its metered provider.
func newWorkspace(dir, program, endpoint, config string) (*harness.Workspace, error) {
	self, err := os.Executable()
	if err := errors.Join(err, os.MkdirAll(dir, 0o700)); err != nil {
		return nil, err
	}
	w, err := harness.NewWorkspace(dir, harness.Override(dir))
	if err := errors.Join(err, os.Symlink(self, filepath.Join(dir, "terraform-provider-andyx")),
		os.WriteFile(filepath.Join(dir, "main.tf"), []byte(harness.Requirements+config), 0o600)); err != nil {
		return nil, err
	}
	w.Connect(endpoint, "admin", "admin")
	w.Env = append(w.Env, programEnv+"="+program, usageEnv+"="+filepath.Join(dir, "usage"))
	return w, nil
}

func timeCLI(ctx context.Context, w *harness.Workspace, node *sandbox.Node, args ...string) (sample, error) {
	node.ResetRequests()
	began := time.Now()
	if output, err := w.Command(ctx, args...).CombinedOutput(); err != nil {
		return sample{}, fmt.Errorf("%s: %w\n%s", args[0], err, output)
	}
	wall := time.Since(began)
	s, err := collect(filepath.Join(w.Dir, "usage"))
	s.Wall, s.Requests = wall, len(node.Requests())
	return s, err
}
