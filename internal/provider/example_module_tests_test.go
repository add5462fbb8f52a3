package provider_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"terraform-provider-andyx/internal/acctest"
	"terraform-provider-andyx/internal/sandbox"
)

// testInSandbox runs an example's tests as its README says, after a longer copy of one file. The environment names
// another node, which must stay untouched.
func testInSandbox(t *testing.T, example, file, addition string) string {
	t.Helper()
	acctest.Needs(t, acctest.TestFiles)
	other := acctest.Sandbox(t, sandbox.Recorded)
	cli := acctest.NewCLI(t, other).Load(examples + example)
	cli.Write("tests/again.tftest.hcl", cli.ReadFile("tests/"+file)+addition)
	cli.Run("get").OK()
	cmd := exec.CommandContext(t.Context(), acctest.NewRelease(t).Binary, "sandbox", "--", cli.CLI, "test", "-no-color")
	cmd.Dir, cmd.Env = cli.Dir, cli.Env
	output := cli.Finish(cmd).OK().Output
	equal(t, "requests to the other node", len(other.Requests()), 0)
	return output
}

func TestTwoTestFilesWithTheSameNamesPassQuietlyInTheSandbox(t *testing.T) {
	output := testInSandbox(t, "module-tests", "sandbox.tftest.hcl", "")
	if !strings.Contains(output, "3 passed, 0 failed") || strings.Count(output, "\n") > 15 {
		t.Error(output)
	}
}

func TestTheTeardownOfATestFileWithAProviderBlockFreesItsNames(t *testing.T) {
	output := testInSandbox(t, "module-tests", "sandbox.tftest.hcl", "provider \"andyx\" {}\nrun \"second\" {}\n")
	if !strings.Contains(output, "4 passed, 0 failed") || strings.Contains(output, "was not deleted") {
		t.Error(output)
	}
}

func TestTheMockDefaultsAreValidParentsForEveryKind(t *testing.T) {
	acctest.Needs(t, acctest.TestFiles)
	n := acctest.Sandbox(t, sandbox.Recorded)
	cli := acctest.NewCLI(t, n).Load(examples + "module-tests")
	n.Check(os.Remove(filepath.Join(cli.Dir, "tests/sandbox.tftest.hcl")))
	cli.Write("more.tf", `
		resource "andyx_tenant" "it" { name = "t" }
		resource "andyx_producer" "it" {
			topic_id    = data.andyx_topic.placed.uri
			name        = "p"
			access_mode = "single"
		}
		resource "andyx_subscription" "it" {
			topic_id = andyx_topic.placed.uri
			name     = "s"
			type     = "shared"
		}
		data "andyx_producer" "it" { id = andyx_producer.it.id }
		data "andyx_subscription" "it" { id = andyx_subscription.it.id }
		data "andyx_topic" "each" {
			count = 2
			id    = [data.andyx_producer.it.topic_id, data.andyx_subscription.it.topic_id][count.index]
		}
		data "andyx_component" "it" { id = data.andyx_topic.placed.component_id }
		data "andyx_product" "it" { id = data.andyx_component.it.product_id }
		data "andyx_tenant" "it" { id = data.andyx_product.it.tenant_id }
		resource "andyx_token" "it" {
			count     = 3
			scope_id  = [andyx_tenant.it.id, data.andyx_tenant.it.uri, andyx_component.orders.id][count.index]
			roles     = ["consume"]
			valid_for = "90d"
		}`)
	equal(t, "the run passed", strings.Contains(cli.Run("test", "-no-color").OK().Output, "1 passed, 0 failed"), true)
	equal(t, "requests to the node", len(n.Requests()), 0)
}

func TestAQuietDestroyDropsWarningsAndNoError(t *testing.T) {
	cli := acctest.NewCLI(t, acctest.Sandbox(t, sandbox.Documented)).Load(examples + "module-tests")
	cli.Setenv("ANDYX_QUIET_DESTROY", "true")
	cli.Apply().OK()
	cli.Plan("-destroy").Fails("deletion_protection")
	cli.Apply("-var=deletion_protection=false").OK()
	cli.Plan("-destroy").OK().WarningCount(0)
	cli.Write("policy.hcl", "")
	cli.Setenv("ANDYX_POLICY_FILE", "policy.hcl")
	cli.Plan("-destroy").Fails("[destroyed]")
}
