package cli

import (
	"net/http"
	"strings"
	"testing"

	"terraform-provider-andyx/internal/acctest"
	"terraform-provider-andyx/internal/harness"
	"terraform-provider-andyx/internal/sandbox"
)

// printedBlocks is the accept blocks that a failing review prints, each with a reason.
func printedBlocks(t *testing.T, args string) (blocks string) {
	t.Helper()
	for _, f := range decode(t, printed(t, 2, "review --format json "+args)).Findings {
		blocks += strings.Join(f.AcceptBlocks, "\n") + "\n"
	}
	return strings.ReplaceAll(blocks, `= ""`, `= "agreed"`)
}

func TestABlockForASoftTTLAcceptsNoHardOne(t *testing.T) {
	n := startNode(t)
	cli := team(t, n, tenantHCL(hardTTL("30d")))
	n.Fill("prod/p/c/t")
	plan, _ := saveHarmfulPlan(cli.Configure(tenantHCL(`retention = { hard_ttl = "30d", soft_ttl = "1d" }`)))
	policy := writeFile(t, printedBlocks(t, plan))
	printed(t, 0, "review --policy "+policy+" "+plan)

	plan, _ = saveHarmfulPlan(cli.Configure(tenantHCL(hardTTL("1d"))))
	printed(t, 2, "review --policy "+policy+" "+plan, "retention-shortened", "!soft_ttl =")
	cli.Setenv("ANDYX_POLICY_FILE", policy)
	cli.Plan().Fails("[retention-shortened]")
}

func TestAUsedBlockDoesNotUndoAnEmergencyFix(t *testing.T) {
	for name, c := range map[string]struct {
		before, after, rule string
		fix                 func(*acctest.Node)
	}{
		"a TTL": {hardTTL("30d"), hardTTL("14d"), "[retention-shortened]", func(n *acctest.Node) { n.SetTTLs("prod", acctest.TTLs{acctest.Hard: 30 * 1440}) }},
		"a token": {"authorization_enabled = true", "", "[topics-opened]", func(n *acctest.Node) {
			n.OutOfBand(http.MethodPut, harness.Route("prod")+"/settings", `{"isProductAutomaticCreationAllowed":true,"isEncryptionEnabled":false,"isAuthorizationEnabled":true}`)
		}},
	} {
		t.Run(name, func(t *testing.T) {
			n := startNode(t)
			cli := team(t, n, tenantHCL(c.before))
			n.Fill("prod/p/c/t")
			plan, _ := saveHarmfulPlan(cli.Configure(tenantHCL(c.after)))
			blocks := printedBlocks(t, plan)
			policy := writeFile(t, blocks)
			cli.Setenv("ANDYX_POLICY_FILE", policy)
			cli.Apply().OK()

			c.fix(n)
			for range 2 { // a state that has taken in the fix still knows that it was made by hand
				cli.Setenv("ANDYX_POLICY_FILE", "")
				plan, _ = saveHarmfulPlan(cli)
				printed(t, 2, "review --policy "+policy+" "+plan, "outside Terraform", "reverts_drift = true")
				cli.Setenv("ANDYX_POLICY_FILE", policy)
				cli.Plan().Fails(c.rule, "reverts_drift = true")
				cli.Apply("saved").Fails(c.rule, "reverts_drift = true")
				cli.Apply("-refresh-only").OK()
			}

			policy = writeFile(t, blocks+printedBlocks(t, "--policy "+policy+" "+plan))
			printed(t, 0, "review --policy "+policy+" "+plan)
			cli.Setenv("ANDYX_POLICY_FILE", policy)
			cli.Apply().OK()
			cli.Plan().Empty()
			wantFindings(t, stateOf(cli), "undeclared prod/p")
		})
	}
}

func TestAnApprovalOfAccessLastsAsLongAsItsClient(t *testing.T) {
	n := startNodeLike(t, sandbox.Documented)
	n.Fill("prod/p/c/t")
	cli := acctest.NewCLI(t, n).Configure("resource \"andyx_producer\" \"it\" {\ntopic_id = \"prod/p/c/t\"\nname = \"shipping\"\naccess_mode = \"multiple\"\n}")
	policyWith := func(blocks string) string {
		cli.Write("accept.hcl", blocks)
		cli.Write("policy.hcl", "owner \"prod\" {\nname = \"shop\"\naccept_file = \"accept.hcl\"\n}")
		return "--policy " + cli.Dir + "/policy.hcl "
	}
	plan, _ := savePlan(cli)
	blocks := printedBlocks(t, policyWith("")+plan)
	if !strings.Contains(blocks, `accept "access-granted"`) || strings.Contains(blocks, "expires") {
		t.Fatalf("got the blocks\n%s", blocks)
	}
	printed(t, 0, "review "+policyWith(blocks)+plan)
	cli.Apply().OK()
	printed(t, 2, "drift "+policyWith(blocks)+stateOf(cli), "!accept.hcl\" line")
	cli.Configure("resource \"andyx_topic\" \"it\" {\ncomponent_id = \"prod/p/c\"\nname = \"other\"\n}").Apply().OK()
	printed(t, 2, "drift "+policyWith(blocks)+stateOf(cli), "accept.hcl\" line", "delete")
}

func TestADeleteThatMayComeBeforeItsChildsFailsAReview(t *testing.T) {
	n := startNodeLike(t, sandbox.Documented)
	n.Fill("prod/p")
	accepting := "review --policy " + writeFile(t, `accept "destroyed" "prod" {}`) + " "
	const component = "resource \"andyx_component\" \"it\" {\nproduct_id = \"prod/p\"\nname = \"c\"\n}"
	cli := team(t, n, component)
	cli.Configure(component, topicHCL(`name = "t"`)).Apply().OK()
	plan, _ := savePlan(cli, "-destroy")
	printed(t, 2, accepting+plan, "dependents-left", `"andyx_topic.it"`)

	cli.Configure(component, topicHCL("name = \"t\"\ndepends_on = [andyx_component.it]")).Apply().OK()
	plan, _ = savePlan(cli, "-destroy")
	printed(t, 0, accepting+plan)
	cli.Run("apply", "saved").OK()
}

func TestALevelIsReplacedOnlyTogetherWithItsTokens(t *testing.T) {
	n := startNodeLike(t, sandbox.Documented)
	cli := team(t, n, tenantHCL("")+"resource \"andyx_token\" \"it\" {\nscope_id = andyx_tenant.prod.id\nroles = [\"produce\"]\nvalid_for = \"9d\"\n}")
	accepting := "review --policy " + writeFile(t, `accept "destroyed" "prod" {}`) + " "
	plan, _ := savePlan(cli, "-replace=andyx_tenant.prod")
	printed(t, 2, accepting+plan, "missing-parent", "stays in the configuration")

	plan, _ = savePlan(cli, "-replace=andyx_tenant.prod", "-replace=andyx_token.it")
	printed(t, 0, accepting+plan)
	cli.Run("apply", "saved").OK()
	cli.Plan().Empty()
}

func TestOnlyAHarmThatComesFromUndoingAChangeByHandIsSaidToUndoOne(t *testing.T) {
	n := startNode(t)
	cli := team(t, n, tenantHCL(hardTTL("30d")))
	n.Fill("prod/p/c/t")
	review := func(arguments string, fragments ...string) {
		t.Helper()
		plan, _ := saveHarmfulPlan(cli.Configure(tenantHCL(arguments)))
		printed(t, 2, "review "+plan, fragments...)
	}
	n.SetTTLs("prod", acctest.TTLs{acctest.Hard: 60 * 1440})
	review(hardTTL("14d"), "reverts_drift")
	review(`retention = { hard_ttl = "60d", soft_ttl = "1d" }`, "!reverts_drift")

	// An update that leaves the fix in place does not forget it.
	cli.Configure(tenantHCL(hardTTL("30d") + "\nencryption_enabled = true\nlifecycle { ignore_changes = [retention] }")).Apply().OK()
	review(hardTTL("30d"), "reverts_drift")

	cli.Configure(tenantHCL(hardTTL("60d"))).Apply().OK()
	cli.Plan().Empty()
	review(hardTTL("14d"), "!reverts_drift")

	n.SetTTLs("prod", acctest.TTLs{acctest.Hard: 30 * 1440})
	cli.Apply("-refresh-only").OK()
	if stored := cli.State()["andyx_tenant.prod"].Attributes["drifted_arguments"]; string(stored) != "null" {
		t.Errorf("the node has the applied value again, and the state has %s", stored)
	}
}

func TestATaintedLevelDoesNotUndoAnEmergencyFixEither(t *testing.T) {
	n := startNode(t)
	cli := team(t, n, tenantHCL(hardTTL("14d")))
	n.Fill("prod/p/c/t")
	n.SetTTLs("prod", acctest.TTLs{acctest.Hard: 30 * 1440})
	cli.Run("taint", "andyx_tenant.prod").OK()
	cli.Setenv("ANDYX_POLICY_FILE", writeFile(t, "accept \"retention-shortened\" \"prod\" { ttl = \"14d\" }\naccept \"already-exists\" \"prod\" {}"))
	cli.Plan().Fails("[retention-shortened]", "reverts_drift = true")
}
