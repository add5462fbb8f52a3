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
  for_each     = var.topics
  component_id = dirname(each.key)
  name         = basename(each.key)
  depends_on   = [andyx_tenant.prod]
}

variable "topics" { type = set(string) }
`

// topicNames puts ten topics in each component, and ten components in each product.
func topicNames(i int) (product, component, topic string) {
	return fmt.Sprintf("product-%03d", i/100), fmt.Sprintf("component-%d", i/10%10), fmt.Sprintf("topic-%d", i%10)
}

// prepareReview fills the node, and returns the file of a plan that shortens the tenant's hard TTL. The CLI
// would take minutes for all topics, so it plans the first, and the others are copies of what it wrote.
func prepareReview(ctx context.Context, binary, dir string, node *sandbox.Node, endpoint string, size int) (string, error) {
	if err := os.Mkdir(dir, 0o700); err != nil {
		return "", err
	}
	w, err := harness.NewWorkspace(dir, harness.Override(dir))
	if err := errors.Join(err, os.Symlink(binary, filepath.Join(dir, "terraform-provider-andyx")),
		os.WriteFile(filepath.Join(dir, "main.tf"), []byte(harness.Requirements+reviewedConfig), 0o600)); err != nil {
		return "", err
	}
	for i := range size {
		product, component, topic := topicNames(i)
		if err := errors.Join(node.Connect(sandbox.Tenant, "", "prod"), node.Connect(sandbox.Product, "prod", product),
			node.Connect(sandbox.Component, "prod/"+product, component),
			node.Connect(sandbox.Topic, "prod/"+product+"/"+component, topic)); err != nil {
			return "", err
		}
	}
	w.Connect(endpoint, "admin", "admin")
	product, component, topic := topicNames(0)
	w.Env = append(w.Env, "ANDYX_ADOPT_EXISTING=true")
	first := fmt.Sprintf(`-var=topics=["prod/%s/%s/%s"]`, product, component, topic)
	var plan []byte
	for _, args := range [][]string{
		{"apply", "-auto-approve", "-var=ttl=90d", first}, {"plan", "-out=tfplan", "-var=ttl=7d", first}, {"show", "-json", "tfplan"},
	} {
		cmd := w.Command(ctx, args...)
		cmd.Stderr = os.Stderr
		if plan, err = cmd.Output(); err != nil {
			return "", fmt.Errorf("%s: %w", args[0], err)
		}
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
	firstProduct, firstComponent, firstTopic := topicNames(0)
	var replacements []string
	for _, raw := range slices.Concat(lists.Changes, lists.Planned.Root.Resources, lists.Prior.Values.Root.Resources) {
		entry := string(raw)
		if !strings.Contains(entry, `"type":"andyx_topic"`) {
			continue
		}
		copies := make([]string, size)
		for i := range copies {
			product, component, topic := topicNames(i)
			copies[i] = strings.NewReplacer(firstProduct, product, firstComponent, component, firstTopic, topic).Replace(entry)
		}
		replacements = append(replacements, entry, strings.Join(copies, ","))
	}
	if len(replacements) != 2*3 {
		return "", fmt.Errorf("the plan holds the topic in %d lists, not 3", len(replacements)/2)
	}
	return strings.NewReplacer(replacements...).Replace(string(plan)), nil
}
