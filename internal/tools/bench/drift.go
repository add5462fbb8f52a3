//go:build unix

package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"terraform-provider-andyx/internal/harness"
	"terraform-provider-andyx/internal/sandbox"
)

// driftCase is one way to run drift, and what it is set beside.
type driftCase struct {
	name     string
	topics   int
	layout   layout
	latency  time.Duration
	flags    []string
	baseline func(ctx context.Context, w *harness.Workspace, endpoint string, requests []sandbox.Request) error
}

// realLatency makes the sandbox answer about as many reads a second as a real node.
const realLatency = 20 * time.Millisecond

var driftCases = []driftCase{
	{"drift --quick, 10 components, beside a refresh", 1000, largeComponents, realLatency, []string{"--quick"}, refreshOnly},
	{"drift --quick, 100 components", 1000, smallComponents, realLatency, []string{"--quick"}, bareClient},
	{"drift", 10000, smallComponents, 0, nil, bareClient},
}

func bareClient(_ context.Context, _ *harness.Workspace, endpoint string, requests []sandbox.Request) error {
	return replay(endpoint, requests)
}

func refreshOnly(ctx context.Context, w *harness.Workspace, _ string, _ []sandbox.Request) error {
	output, err := runCLI(ctx, w, "plan", "-refresh-only", "-no-color")
	if err == nil && !bytes.Contains(output, []byte("No changes.")) {
		return errors.New("plan -refresh-only found drift where there should be none")
	}
	return err
}

// benchDrift compares a node with a state that holds all of its topics.
func benchDrift(ctx context.Context, binary string, rounds int) error {
	dir, err := os.MkdirTemp("", "andyx-bench-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	for i, c := range driftCases {
		if err := c.measure(ctx, binary, filepath.Join(dir, fmt.Sprint(i)), rounds); err != nil {
			return err
		}
	}
	return nil
}

func (c driftCase) measure(ctx context.Context, binary, dir string, rounds int) error {
	node := sandbox.New(sandbox.Options{Latency: c.latency})
	server := httptest.NewServer(node)
	defer harness.Stop(server)
	w, err := c.layout.applyFirstTopic(ctx, binary, dir, node, server.URL, c.topics)
	if err != nil {
		return err
	}
	state := filepath.Join(dir, "terraform.tfstate")
	created, err := c.layout.creationTimes(server.URL, c.topics)
	if err != nil {
		return err
	}
	if err := c.layout.declareAllTopics(state, created); err != nil {
		return err
	}
	var drifts, baselines []sample
	for range rounds {
		node.ResetRequests()
		s, output, err := runMetered(ctx, binary, server.URL, slices.Concat([]string{"drift", "--scope", "prod"}, c.flags, []string{state})...)
		if err != nil {
			return err
		}
		if s.Fails {
			return fmt.Errorf("the state and the node differ:\n%.500s", output)
		}
		requests := node.Requests()
		s.Requests = len(requests)
		began := time.Now()
		if err := c.baseline(ctx, w, server.URL, requests); err != nil {
			return err
		}
		drifts, baselines = append(drifts, s), append(baselines, sample{Wall: time.Since(began)})
	}
	printRow(c.topics, c.name, summarise(drifts), summarise(baselines))
	return nil
}

// creationTimes reads each topic's created_at, because another one in the state would be drift.
func (l layout) creationTimes(endpoint string, size int) ([]string, error) {
	const atOnce = 32
	raw := harness.RawClient{
		Endpoint: endpoint, Username: "readonly", Password: "readonly",
		Client: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: atOnce}},
	}
	defer raw.Client.CloseIdleConnections()
	created := make([]string, size)
	var group errgroup.Group
	group.SetLimit(atOnce)
	for i := range size {
		group.Go(func() error {
			var topic struct{ CreatedDate time.Time }
			answer, err := raw.Must(http.MethodGet, harness.Route(l.topicID(i)), "")
			err = errors.Join(err, json.Unmarshal(answer, &topic))
			created[i] = topic.CreatedDate.UTC().Format(time.RFC3339)
			return err
		})
	}
	return created, group.Wait()
}

// declareAllTopics repeats the state's one topic, and writes the variables that match the new state.
func (l layout) declareAllTopics(file string, created []string) error {
	size := len(created)
	var state struct {
		Resources []struct {
			Type      string
			Instances []json.RawMessage
		}
	}
	text, err := os.ReadFile(file)
	if err := errors.Join(err, json.Unmarshal(text, &state)); err != nil {
		return err
	}
	for _, r := range state.Resources {
		if r.Type != "andyx_topic" || len(r.Instances) != 1 {
			continue
		}
		copies, ids := make([]string, size), make([]string, size)
		for i := range size {
			copies[i] = strings.Replace(l.asTopic(string(r.Instances[0]), i), created[0], created[i], 1)
			ids[i] = fmt.Sprintf("%q", l.topicID(i))
		}
		variables := fmt.Appendf(nil, "ttl = \"90d\"\ntopics = [%s]\n", strings.Join(ids, ","))
		return errors.Join(
			os.WriteFile(file, bytes.Replace(text, r.Instances[0], []byte(strings.Join(copies, ",")), 1), 0o600),
			os.WriteFile(filepath.Join(filepath.Dir(file), "terraform.tfvars"), variables, 0o600))
	}
	return errors.New("the state does not hold exactly one topic")
}
