//go:build unix

package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"terraform-provider-andyx/internal/harness"
)

const (
	catalogTopics = 1000
	readTopics    = 100000
	catalogModule = "examples/catalog" // make runs the benchmark at the top of the repository
	catalogCall   = `
module "catalog" {
  source    = "./module"
  directory = "catalog"
}
`
	// With a variable, the CLI does not call the function a second time to validate it.
	countTopics = `
variable "directory" { default = "catalog" }
output "topics" { value = length(%s.topics) }
`
	// The CLI evaluates for_each again for every instance, so a map that is built in place would flatter the catalog.
	plainTopics = `
locals {
  topics = { for i in range(%d) : "t${i}" => true }
}

resource "andyx_topic" "many" {
  for_each     = local.topics
  component_id = "default/shop/orders"
  name         = each.key
}
`
)

// benchCatalog sets a catalog's plan beside that of the same topics under a plain for_each, both with the real provider.
func benchCatalog(ctx context.Context, binary string, rounds int) error {
	node, server, err := startNode()
	defer harness.Stop(server)
	dir, dirErr := os.MkdirTemp("", "andyx-bench-")
	if err := errors.Join(err, dirErr); err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()

	plain, err := newWorkspace(filepath.Join(dir, "plain"), binary, server.URL, fmt.Sprintf(plainTopics, catalogTopics))
	if err != nil {
		return err
	}
	catalog, err := newWorkspace(filepath.Join(dir, "catalog"), binary, server.URL, catalogCall)
	if err != nil {
		return err
	}
	if err := writeCatalog(ctx, catalog); err != nil {
		return err
	}
	// Both states hold the same topics, so the second apply takes them over.
	catalog.Env = append(catalog.Env, "ANDYX_ADOPT_EXISTING=true")

	samples := map[*harness.Workspace][]sample{}
	for _, w := range []*harness.Workspace{plain, catalog} {
		if _, err := timeCLI(ctx, w, node, "apply", "-auto-approve"); err != nil {
			return err
		}
	}
	for range rounds {
		for _, w := range []*harness.Workspace{plain, catalog} {
			s, err := timeCLI(ctx, w, node, "plan", "-detailed-exitcode")
			if err != nil {
				return err
			}
			samples[w] = append(samples[w], s)
		}
	}
	printRounds(catalogTopics, "no-change plan of a catalog, beside a plain for_each", samples[catalog], samples[plain])
	return nil
}

// benchReading sets a plan that only reads a large catalog beside one that only decodes its file. The function's
// own cost is the provider's CPU and memory.
func benchReading(ctx context.Context, binary string, rounds int) error {
	node, server, err := startNode()
	defer harness.Stop(server)
	dir, dirErr := os.MkdirTemp("", "andyx-bench-")
	if err := errors.Join(err, dirErr); err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	var results []sample
	for i, call := range []string{`provider::andyx::read_catalog(var.directory, null, null)`, `yamldecode(file("${var.directory}/topics.yaml"))`} {
		w, err := newWorkspace(filepath.Join(dir, fmt.Sprint(i)), binary, server.URL, fmt.Sprintf(countTopics, call))
		if err == nil {
			err = writeTopics(w, readTopics)
		}
		var samples []sample
		for len(samples) < rounds && err == nil {
			var s sample
			s, err = timeCLI(ctx, w, node, "plan")
			samples = append(samples, s)
		}
		if err != nil {
			return err
		}
		results = append(results, summarise(samples))
	}
	printRow(readTopics, "read_catalog, beside yamldecode", results[0], results[1])
	return nil
}

func writeCatalog(ctx context.Context, w *harness.Workspace) error {
	return errors.Join(writeTopics(w, catalogTopics), os.CopyFS(filepath.Join(w.Dir, "module"), os.DirFS(catalogModule)), w.Command(ctx, "get").Run())
}

func writeTopics(w *harness.Workspace, count int) error {
	var text strings.Builder
	text.WriteString("topics:\n")
	for i := range count {
		fmt.Fprintf(&text, "  default/shop/orders/t%d:\n", i)
	}
	dir := filepath.Join(w.Dir, "catalog")
	return errors.Join(os.Mkdir(dir, 0o700), os.WriteFile(filepath.Join(dir, "topics.yaml"), []byte(text.String()), 0o600))
}
