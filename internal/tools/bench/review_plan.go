//go:build unix

package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"terraform-provider-andyx/internal/harness"
	"terraform-provider-andyx/internal/sandbox"
)

const reviewedConfig = `
variable "ttl" {}

resource "andyx_tenant" "prod" {
  name      = "prod"
  retention = { hard_ttl = var.ttl }
}

resource "andyx_topic" "many" {
  for_each     = { for id in var.topics : id => true }
  component_id = dirname(each.key)
  name         = basename(each.key)
  depends_on   = [andyx_tenant.prod]
}

variable "topics" { type = set(string) }
`

// layout is the number of topics in each component. Each product has ten components.
type layout int

const smallComponents, largeComponents layout = 10, 100

func (l layout) topicNames(i int) (product, component, topic string) {
	n := i / int(l)
	return fmt.Sprintf("product-%03d", n/10), fmt.Sprintf("component-%d", n%10), fmt.Sprintf("topic-%d", i%int(l))
}

// topicID is the id of the topic that topicNames names.
func (l layout) topicID(i int) string {
	product, component, topic := l.topicNames(i)
	return "prod/" + product + "/" + component + "/" + topic
}

// asTopic turns what the CLI wrote about the first topic into the same about another.
func (l layout) asTopic(entry string, i int) string {
	firstProduct, firstComponent, firstTopic := l.topicNames(0)
	product, component, topic := l.topicNames(i)
	return strings.NewReplacer(firstProduct, product, firstComponent, component, firstTopic, topic).Replace(entry)
}

var onlyFirstTopic = fmt.Sprintf("-var=topics=[%q]", smallComponents.topicID(0))

// applyFirstTopic fills the node, and returns a workspace whose state holds the tenant and the first topic.
// The CLI would take minutes for all topics, so callers copy what it wrote about this one.
func (l layout) applyFirstTopic(ctx context.Context, binary, dir string, node *sandbox.Node, endpoint string, size int) (*harness.Workspace, error) {
	if err := os.Mkdir(dir, 0o700); err != nil {
		return nil, err
	}
	w, err := harness.NewWorkspace(dir, harness.Override(dir))
	if err := errors.Join(err, os.Symlink(binary, filepath.Join(dir, "terraform-provider-andyx")),
		os.WriteFile(filepath.Join(dir, "main.tf"), []byte(harness.Requirements+reviewedConfig), 0o600)); err != nil {
		return nil, err
	}
	for i := range size {
		product, component, topic := l.topicNames(i)
		if err := errors.Join(node.Connect(sandbox.Tenant, "", "prod"), node.Connect(sandbox.Product, "prod", product),
			node.Connect(sandbox.Component, "prod/"+product, component),
			node.Connect(sandbox.Topic, "prod/"+product+"/"+component, topic)); err != nil {
			return nil, err
		}
	}
	w.Connect(endpoint, "admin", "admin")
	w.Env = append(w.Env, "ANDYX_ADOPT_EXISTING=true", "ANDYX_WARN_ONLY=true")
	_, err = runCLI(ctx, w, "apply", "-auto-approve", "-var=ttl=90d", onlyFirstTopic)
	return w, err
}

func runCLI(ctx context.Context, w *harness.Workspace, args ...string) ([]byte, error) {
	cmd := w.Command(ctx, args...)
	cmd.Stderr = os.Stderr
	output, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w\n%s", args[0], err, output[max(0, len(output)-2000):])
	}
	return output, nil
}

// prepareReview fills the node, and returns the file of a plan that shortens the tenant's hard TTL.
func prepareReview(ctx context.Context, binary, dir string, node *sandbox.Node, endpoint string, size int) (string, error) {
	w, err := smallComponents.applyFirstTopic(ctx, binary, dir, node, endpoint, size)
	if err != nil {
		return "", err
	}
	if _, err := runCLI(ctx, w, "plan", "-out=tfplan", "-var=ttl=7d", onlyFirstTopic); err != nil {
		return "", err
	}
	plan, err := runCLI(ctx, w, "show", "-json", "tfplan")
	if err != nil {
		return "", err
	}
	grown, err := copyTopic(plan, size)
	file := filepath.Join(dir, "plan.json")
	return file, errors.Join(err, os.WriteFile(file, []byte(grown), 0o600))
}

// copyTopic repeats the plan's one topic in each of the three lists that hold it.
func copyTopic(plan []byte, size int) (string, error) {
	type values struct {
		Root struct{ Resources []json.RawMessage } `json:"root_module"`
	}
	var lists struct {
		Changes []json.RawMessage       `json:"resource_changes"`
		Planned values                  `json:"planned_values"`
		Prior   struct{ Values values } `json:"prior_state"`
	}
	if err := json.Unmarshal(plan, &lists); err != nil {
		return "", err
	}
	var replacements []string
	for _, raw := range slices.Concat(lists.Changes, lists.Planned.Root.Resources, lists.Prior.Values.Root.Resources) {
		entry := string(raw)
		if !strings.Contains(entry, `"type":"andyx_topic"`) {
			continue
		}
		copies := make([]string, size)
		for i := range copies {
			copies[i] = smallComponents.asTopic(entry, i)
		}
		replacements = append(replacements, entry, strings.Join(copies, ","))
	}
	if len(replacements) != 2*3 {
		return "", fmt.Errorf("the plan holds the topic in %d lists, not 3", len(replacements)/2)
	}
	return strings.NewReplacer(replacements...).Replace(string(plan)), nil
}
