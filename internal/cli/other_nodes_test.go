package cli

import (
	"fmt"
	"strings"
	"testing"

	"terraform-provider-andyx/internal/acctest"
	"terraform-provider-andyx/internal/sandbox"
)

func TestProductionsInputIsNotJudgedAgainstStaging(t *testing.T) {
	staging := acctest.StartSandbox(t, sandbox.Recorded)
	staging.Fill("prod/p/c/t")
	staging.SetTTLs("prod", acctest.TTLs{acctest.Hard: 7 * 1440})
	prod := startNode(t)
	cli := team(t, prod, tenantHCL(hardTTL("90d")))
	prod.Fill("prod/p/c/t")
	plan, _ := saveHarmfulPlan(cli.Configure(tenantHCL(hardTTL("7d"))))
	printed(t, 2, "review --format json "+plan, "retention-shortened", fmt.Sprintf(`"fingerprint": %q`, prod.Fingerprint()))
	t.Setenv("ANDYX_ENDPOINT", prod.OtherAddress())
	printed(t, 2, "review "+plan, "retention-shortened", prod.Fingerprint(), "!another node")

	t.Setenv("ANDYX_ENDPOINT", staging.Endpoint)
	for _, command := range []string{"review " + plan, "drift " + stateOf(cli)} {
		printed(t, 1, command, "andyx_tenant.prod", staging.Endpoint, "--other-nodes", prod.Fingerprint(), staging.Fingerprint())
		printed(t, 1, command+" --other-nodes skip", "nothing to check")
		printed(t, 0, command+" --other-nodes include --fail-on none --format json", "as if on this node")
	}
	printed(t, 2, "drift --allow-missing "+stateOf(cli), "90d in the state, 7d on the node")
	staging.SetPeer("second", true)
	for _, command := range []string{"review " + plan, "drift " + stateOf(cli)} {
		printed(t, 1, command, "another node", "--other-nodes include")
	}
}

func TestTwoAliasesAreJudgedEachOnItsOwnNode(t *testing.T) {
	staging, prod := acctest.StartSandbox(t, sandbox.Recorded), startNode(t)
	config := func(prodTTL, stagingTTL string) string {
		return tenantHCL(hardTTL(prodTTL)) + staging.Provider(`alias = "staging"`) +
			strings.Replace(tenantHCL("provider = andyx.staging\n"+hardTTL(stagingTTL)), `"prod"`, `"staging"`, 1)
	}
	cli := team(t, prod, config("90d", "1d"))
	prod.Fill("prod/p/c/t")
	staging.Fill("prod/p/c/t")
	plan, _ := saveHarmfulPlan(cli.Configure(config("7d", "7d")))
	printed(t, 1, "review "+plan, "andyx_tenant.staging", "!andyx_tenant.prod")
	printed(t, 1, "drift "+stateOf(cli), "andyx_tenant.staging", "!state rm")
	printed(t, 2, "review --offline "+plan, "1 danger blocks", "!declared-twice")
	printed(t, 2, "review --other-nodes skip "+plan, "retention-shortened", "Left out: 1 resource", "!declared-twice")
	wantFindings(t, "--other-nodes skip "+stateOf(cli), "undeclared prod/p")
	t.Setenv("ANDYX_ENDPOINT", staging.Endpoint)
	printed(t, 0, "review --other-nodes skip "+plan, "no findings")
	wantFindings(t, "--other-nodes skip "+stateOf(cli), "undeclared prod/p")

	released := strings.ReplaceAll(cli.ReadFile("terraform.tfstate"), "node_fingerprint", "other")
	printed(t, 2, "drift --format json "+writeFile(t, released), "has 2 configurations")
	unmarked := writeFile(t, strings.ReplaceAll(cli.ReadFile("plan.json"), "node_fingerprint", "other"))
	printed(t, 1, "review "+unmarked, "andyx_tenant.prod", "from 90d to 1d")
	printed(t, 2, "review --offline --format json "+unmarked, "has 2 configurations")
}

func TestAPrintedBlockForStagingDoesNotPassProduction(t *testing.T) {
	shortening := func() (*acctest.Node, *acctest.CLI, string) {
		n := startNode(t)
		cli := team(t, n, tenantHCL(hardTTL("30d")))
		n.Fill("prod/p/c/t")
		plan, _ := saveHarmfulPlan(cli.Configure(tenantHCL(hardTTL("1d"))))
		return n, cli, plan
	}
	staging, onStaging, plan := shortening()
	text := printed(t, 2, "review "+plan, fmt.Sprintf("= %q", staging.Fingerprint()))
	policy := writeFile(t, acceptBlocks(text, "Staging only.")[0])
	printed(t, 0, "review --policy "+policy+" "+plan, "Staging only.")
	onStaging.Setenv("ANDYX_POLICY_FILE", policy)
	onStaging.Apply("saved").OK()

	prod, onProd, plan := shortening()
	printed(t, 2, "review --policy "+policy+" "+plan, "retention-shortened", prod.Fingerprint())
	printed(t, 2, "review --offline --policy "+policy+" "+plan, "retention-shortened")
	onProd.Setenv("ANDYX_POLICY_FILE", policy)
	prod.ResetRequests()
	if onProd.Apply("saved").Fails("[retention-shortened]"); prod.Writes() != nil {
		t.Errorf("the apply wrote %q", prod.Writes())
	}
}

func TestAPlanWithAnUnknownEndpointHasTheNodeOfItsState(t *testing.T) {
	staging, prod := acctest.StartSandbox(t, sandbox.Recorded), startNode(t)
	staging.Fill("prod")
	plan, _ := savePlan(team(t, prod, tenantHCL("")).Configure(tenantHCL(""), `resource "andyx_tenant" "new" { name = "new" }`,
		fmt.Sprintf(`resource "terraform_data" "node" { input = %q }`, prod.Endpoint), `provider "andyx" { endpoint = terraform_data.node.output }`))
	printed(t, 0, "review "+plan)
	t.Setenv("ANDYX_ENDPOINT", staging.Endpoint)
	printed(t, 1, "review "+plan, "--other-nodes", prod.Fingerprint(), staging.Fingerprint())
}

// The peer has missed the removal of the tenant's TTL.
func TestAPeerIsRepairedWithTwoAppliesThatAllowAnotherNode(t *testing.T) {
	first, peer := acctest.StartSandbox(t, sandbox.Recorded), startNode(t)
	cli := team(t, first, tenantHCL(""))
	first.SetPeer("second", true)
	peer.SetPeer("first", true)
	peer.Fill("prod")
	peer.SetTTLs("prod", acctest.TTLs{acctest.Hard: 60})
	printed(t, 1, "drift "+stateOf(cli), "--other-nodes include")
	printed(t, 2, "drift --other-nodes include "+stateOf(cli), "1h on the node", "!created_at")

	cli.Setenv("ANDYX_ENDPOINT", peer.Endpoint)
	cli.Plan().Fails("ANDYX_ALLOW_OTHER_NODE")
	cli.Setenv("ANDYX_ALLOW_OTHER_NODE", "true")
	cli.Plan().Fails("[not-replicated]", "ANDYX_WARN_ONLY=true")
	cli.Setenv("ANDYX_WARN_ONLY", "true")
	cli.Apply().OK().Warns("[not-replicated]", "repair the peer before the next change", "ANDYX_ALLOW_OTHER_NODE")
	cli.Setenv("ANDYX_ENDPOINT", first.Endpoint)
	cli.Apply().Plans(nil)
	cli.Setenv("ANDYX_ALLOW_OTHER_NODE", "")
	cli.Plan().Empty()

	printed(t, 0, "drift --other-nodes include "+stateOf(cli), "no drift")
	t.Setenv("ANDYX_ENDPOINT", first.Endpoint)
	printed(t, 0, "drift "+stateOf(cli), "no drift")
}
