package provider_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/knownvalue"
	"github.com/hashicorp/terraform-plugin-testing/statecheck"

	"terraform-provider-andyx/internal/acctest"
	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/sandbox"
)

func TestConfigurationGeneratedFromImportsPlansNoChange(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	var imports []string
	seen := map[string]bool{}
	for i, id := range n.FillAsClientsDo() {
		kind := andyx.Kind(strings.Count(id, "/") + 1)
		if seen[id] {
			kind = andyx.Subscription
		}
		seen[id] = true
		imports = append(imports, importBlock(fmt.Sprintf("andyx_%s.r%d", kind, i), strings.ReplaceAll(id, "${", "$${")))
	}
	key := n.IssueToken("default", `{"expireDate":"2099-01-01T00:00:00Z","roles":["Consume"]}`)
	imports = append(imports, importBlock(token, "default/"+key))
	cli := acctest.NewCLI(t, n).Configure(append(imports, `provider "andyx" {}`)...)
	cli.ReadOnlyPlan("-generate-config-out=generated.tf").OK()
	cli.Run("validate").OK()
	cli.ReadOnlyPlan().OnlyImports(len(imports))
}

func listBlock(kind andyx.Kind, scope string) string {
	return fmt.Sprintf("list \"andyx_%s\" \"all\" {\nprovider = andyx\nconfig {\nscope_id = %s\n}\n}\n", kind, scope)
}

func TestConfigurationGeneratedByQueryPlansNoChange(t *testing.T) {
	acctest.Needs(t, acctest.Query)
	n := acctest.Sandbox(t, sandbox.Recorded)
	ids := n.FillAsClientsDo()
	n.Fill("default/shop/orders/broken")
	n.Check(n.Damage(sandbox.Topic, "default/shop/orders/broken"))
	var lists string
	for _, kind := range andyx.Kinds {
		lists += listBlock(kind, `"default"`)
	}
	cli := acctest.NewCLI(t, n).Configure(`provider "andyx" {}`)
	cli.Write("all.tfquery.hcl", lists)
	cli.Run("query", "-json", "-generate-config-out=generated.tf").OK().Warns(`broken" is damaged`)
	cli.Run("validate").OK()
	cli.ReadOnlyPlan().OnlyImports(len(ids))

	cli.Write("all.tfquery.hcl", listBlock(andyx.Tenant, "null"))
	equal(t, "tenants of the whole node", strings.Count(cli.Run("query", "-json").OK().Output, `"type":"list_resource_found"`), 3)
	cli.Write("all.tfquery.hcl", strings.Replace(listBlock(andyx.Tenant, "null"), "config", "limit = 2\nconfig", 1))
	limited := cli.Run("query", "-json").OK().Warns("Only 2 of 3 tenants")
	equal(t, "tenants within the limit", strings.Count(limited.Output, `"type":"list_resource_found"`), 2)
}

func TestAccEveryResourceHasAnIdentityToImportBy(t *testing.T) {
	acctest.Needs(t, acctest.Identity)
	n := acctest.AnyNode(t)
	config := n.Provider() + stack{}.hcl(n) + tokenFor("andyx_tenant.it.id", produce, `expires_at = "2099-01-01T00:00:00Z"`)
	steps := []resource.TestStep{{Config: config, ConfigStateChecks: []statecheck.StateCheck{
		statecheck.ExpectIdentity(topic, map[string]knownvalue.Check{"id": text(stackID(n, andyx.Topic))}),
		statecheck.ExpectIdentityValueMatchesState(token, at("id")),
	}}}
	for _, address := range []string{tenant, product, component, topic, producer, subscription, token} {
		steps = append(steps, resource.TestStep{ResourceName: address, ImportState: true, ImportStateKind: resource.ImportBlockWithResourceIdentity})
	}
	runSteps(t, steps...)
}

func TestStateWithoutIdentityKeepsWorking(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	withToken := func(s stack, arguments ...string) string {
		return s.hcl(n) + tokenFor("andyx_tenant.it.id", append(arguments, produce, `valid_for = "9d"`)...)
	}
	cli := applied(t, n, withToken(stack{}))
	old := regexp.MustCompile(`(?s),\s*"identity": \{.*?\}`).ReplaceAllString(cli.ReadFile("terraform.tfstate"), "")
	equal(t, "an identity is left", strings.Contains(old, `"identity":`), false)

	cli.Write("terraform.tfstate", old)
	cli.Plan().Empty()
	cli.Configure(withToken(stack{andyx.Topic: `description = "new"`}, `rotate_before = "1d"`))
	cli.Apply("-refresh=false").Plans(acctest.Changes{topic: "update", token: "update"})

	cli.Write("terraform.tfstate", old)
	n.Check(n.Remove(sandbox.Tenant, n.Tenant))
	want := all("create")
	want[token] = "create"
	cli.Apply().Plans(want)
}
