package provider_test

import (
	"io/fs"
	"os"
	"path"
	"strings"
	"testing"

	"terraform-provider-andyx/internal/acctest"
	"terraform-provider-andyx/internal/sandbox"
)

const examples = "../../examples/"

func TestThePreconditionExampleStopsBadChangesInThePlan(t *testing.T) {
	acctest.Needs(t, acctest.Functions)
	cli := acctest.NewCLI(t, acctest.Sandbox(t, sandbox.Recorded)).Load(examples + "policy-preconditions")
	cli.Apply().OK()
	for component, says := range map[string]string{
		`{retention={hard_ttl="31d"}}`:  "orders needs a hard TTL of at most 30 days",
		`{retention={soft_ttl="1d"}}`:   "orders needs a hard TTL of at most 30 days",
		`{authorization_enabled=false}`: "would be open to any client",
	} {
		cli.ReadOnlyPlan("-var=components={orders=" + component + "}").Fails(says)
	}
	cli.ReadOnlyPlan(`-var=components={orders={retention={hard_ttl="720h"}}}`).OK()
}

func TestTheAuthorizationExampleIssuesExactlyTheRequiredTokens(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	cli := acctest.NewCLI(t, n).Load(examples + "authorization")
	cli.Apply().OK()
	for scope, want := range map[string]int{"retail": 1, "retail/shop": 0, "retail/shop/orders": 1} {
		equal(t, "live tokens of "+scope, len(n.ActiveKeys(scope)), want)
	}
	cli.ReadOnlyPlan().Empty()

	cli.Configure(strings.Replace(cli.ReadFile("main.tf"), closed, "", 1)).Apply().OK()
	equal(t, "live tokens of the opened tenant", len(n.ActiveKeys("retail")), 0)
}

// Every file of every example is validated, and a directory that declares the provider is applied too.
func TestEveryExampleIsValidAndEachCompleteOneApplies(t *testing.T) {
	needs := map[string]acctest.Feature{
		"functions/": acctest.Functions, "catalog": acctest.Functions, "policy-preconditions": acctest.Functions, "ephemeral-resources/": acctest.Ephemeral,
		"import-by-identity": acctest.Identity, "list-resources/": acctest.Query,
	}
	var names []string
	for _, pattern := range []string{"*/main.tf", "provider/*.tf", "*/*/*.tf", "*/*/*.tfquery.hcl"} {
		found, _ := fs.Glob(os.DirFS(examples), pattern)
		equal(t, "some example matches "+pattern, len(found) > 0, true)
		names = append(names, found...)
	}
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			for fragment, feature := range needs {
				if strings.Contains(name, fragment) {
					acctest.Needs(t, feature)
				}
			}
			n := acctest.Sandbox(t, sandbox.Recorded)
			cli, dir := acctest.NewCLI(t, n), examples+path.Dir(name)
			read := func(file string) string {
				content, err := os.ReadFile(path.Join(dir, file))
				n.Check(err)
				return string(content)
			}
			switch file := path.Base(name); file {
			case "main.tf", "provider.tf":
				cli.Load(dir).Run("get").OK()
			case "import-by-identity.tf":
				cli.Configure(read(file), read("resource.tf"))
			case "list-resource.tfquery.hcl":
				cli.Configure(`provider "andyx" {}`).Write(file, read(file))
				n.Fill("default/shop/orders")
				cli.Run("query").OK()
			default:
				cli.Configure(read(file))
			}
			cli.Run("validate", "-json").WarningCount(0)
			if path.Dir(name) == "data-mesh" {
				cli.Write("terraform.tfvars", `tenant = { id = "default", authorization_enabled = true }
					product = { name = "p", components = { c = { topics = { t = { producers = { a = {} }, subscriptions = { a = {} } } } } } }`)
			}
			if path.Dir(name) == "catalog" {
				cli.Write("terraform.tfvars", `directory = "sample"`)
			}
			if path.Base(name) == "main.tf" {
				cli.Apply().OK()
				cli.ReadOnlyPlan().Plans(nil)
			}
		})
	}
}
