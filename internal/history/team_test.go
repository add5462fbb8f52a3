package history

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"terraform-provider-andyx/internal/acctest"
	"terraform-provider-andyx/internal/sandbox"
)

// team is a working directory with its own state.
type team struct {
	*acctest.CLI
	t         testing.TB
	id        teamID
	written   string   // the configuration, for the log
	installed []string // the module calls that `get` last saw
}

func newTeam(t testing.TB, node *acctest.Node, id teamID) *team {
	cli := acctest.NewCLI(t, node)
	node.Check(os.CopyFS(filepath.Join(cli.Dir, "catalog"), os.DirFS(acctest.CatalogModule)))
	node.Check(os.Mkdir(filepath.Join(cli.Dir, "data"), 0o700))
	for _, kind := range []sandbox.Kind{sandbox.Tenant, sandbox.Product, sandbox.Component, sandbox.Topic, sandbox.Producer, sandbox.Subscription, token} {
		node.Check(os.Mkdir(filepath.Join(cli.Dir, string(kind)), 0o700))
		cli.Write(filepath.Join(string(kind), "main.tf"), moduleSource(kind))
	}
	return &team{CLI: cli, t: t, id: id}
}

// write runs `get` only when there is a new module call.
func (t *team) write(e estate, c configuration, blocks string) {
	t.Configure(c.hcl, blocks)
	t.Write("data/catalog.yaml", c.yaml)
	t.written = c.hcl + blocks + c.yaml

	var calls []string
	for _, o := range e.of(t.id) {
		switch o.form {
		case module:
			calls = append(calls, o.label)
		case catalog:
			calls = append(calls, "catalog")
		}
	}
	if slices.ContainsFunc(calls, func(call string) bool { return !slices.Contains(t.installed, call) }) {
		t.Run("get").OK()
		t.installed = calls
	}
}

func (t *team) runWith(env []string, args ...string) acctest.Result {
	cmd := t.Command(t.t.Context(), args...)
	cmd.Env = append(cmd.Environ(), env...)
	return t.Finish(cmd)
}
