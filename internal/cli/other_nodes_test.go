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
	printed(t, 1, "review "+plan, "depends on the node", "--other-nodes include")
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
	printed(t, 2, "review --format json "+writeFile(t, strings.ReplaceAll(cli.ReadFile("plan.json"), "node_fingerprint", "other")), "has 2 configurations")
}
