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
			printRow(size, command.name, summarise(samples[binary][i]), summarise(samples[""][i]))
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
	self, selfErr := os.Executable()
	if err := errors.Join(err, dirErr, selfErr); err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	w, err := harness.NewWorkspace(dir, harness.Override(dir))
	if err := errors.Join(err, os.Symlink(self, filepath.Join(dir, "terraform-provider-andyx")),
		os.WriteFile(filepath.Join(dir, "main.tf"), fmt.Appendf([]byte(harness.Requirements), topics, size), 0o600)); err != nil {
		return nil, err
	}
	usage := filepath.Join(dir, "usage")
	w.Connect(server.URL, "admin", "admin")
	w.Env = append(w.Env, programEnv+"="+program, usageEnv+"="+usage)

	var samples []sample
	for _, command := range commands {
		node.ResetRequests()
		began := time.Now()
		if output, err := w.Command(ctx, command.args...).CombinedOutput(); err != nil {
			return nil, fmt.Errorf("%s: %w\n%s", command.name, err, output)
		}
		wall := time.Since(began)
		s, err := collect(usage)
		if err != nil {
			return nil, err
		}
		s.Wall, s.Requests = wall, len(node.Requests())
		samples = append(samples, s)
	}
	return samples, nil
}
