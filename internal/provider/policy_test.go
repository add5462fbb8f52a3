package provider_test

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"terraform-provider-andyx/internal/acctest"
	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/sandbox"
)

const withPolicy = `policy_file = "policy.hcl"`

func TestThePolicyStopsALossUntilItsBlockIsPasted(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	cli := applied(t, n, stack{andyx.Tenant: hard("90d")}.downTo(n, andyx.Topic))
	cli.Configure(n.Provider(withPolicy), stack{andyx.Tenant: hard("7d")}.downTo(n, andyx.Topic))
	cli.Plan().Fails("Invalid policy file", "policy.hcl")
	cli.Write("policy.hcl", "\nfail_on = [\"dnager\"]")
	cli.Plan().Fails("policy.hcl line 2", `did you mean "danger"`)

	cli.Write("policy.hcl", fmt.Sprintf("owner %q {\nname = \"@team\"\naccept_file = \"team.hcl\"\n}", n.Tenant))
	cli.Write("team.hcl", "")
	failed := cli.Apply().Fails("[retention-shortened]", `"team.hcl"`, `owned by "@team"`, fmt.Sprintf(`accept "retention-shortened" %q`, stackID(n, andyx.Component)))
	n.Check(nodeKeeps(n, andyx.Tenant, acctest.TTLs{acctest.Hard: 90 * 1440})())
	block := regexp.MustCompile(`(?s)accept ".*\}`).FindString(failed.Errors[0].Detail)
	cli.Write("team.hcl", strings.Replace(block, `= ""`, `= "Archived."`, 1))
	cli.SetClock(time.Now().AddDate(0, 0, 16))
	cli.Plan().Fails("[retention-shortened]", `"team.hcl" line 1`, "expired")
	cli.SetClock(time.Now().AddDate(0, 0, 13))
	cli.Apply().OK().Warns("The policy accepts this", "Archived.")
	n.Check(nodeKeeps(n, andyx.Tenant, acctest.TTLs{acctest.Hard: 7 * 1440})())
}

func TestTheSecondOfTwoSavedPlansThatLoseDataTogetherFailsBeforeItsWrite(t *testing.T) {
	for first, name := range []string{"platform first", "orders first"} {
		t.Run(name, func(t *testing.T) {
			n := acctest.Sandbox(t, sandbox.Recorded)
			tenantWith := func(ttl string) string { return stack{andyx.Tenant: hard(ttl)}.downTo(n, andyx.Tenant) }
			ordersWith := func(retention string) string {
				return fmt.Sprintf("resource \"andyx_product\" \"it\" {\ntenant_id = %q\nname = \"orders\"\n%s\n}", n.Tenant, retention)
			}
			teams := []*acctest.CLI{applied(t, n, tenantWith("90d")), applied(t, n, ordersWith(hard("30d")))}
			n.Fill(n.Tenant+"/orders/c/t", n.Tenant+"/billing/c/t")
			teams[0].Write("policy.hcl", fmt.Sprintf(`accept "retention-shortened" "%s/billing" { ttl = "7d" }`, n.Tenant))
			for i, config := range []string{tenantWith("7d"), ordersWith("")} {
				teams[i].Setenv("ANDYX_POLICY_FILE", filepath.Join(teams[0].Dir, "policy.hcl"))
				teams[i].Configure(config).Plan("-out=saved").OK()
			}
			teams[first].Apply("saved").OK()
			n.ResetRequests()
			teams[1-first].Apply("saved").Fails("[retention-shortened]", `orders/c": 1 topic`, "After: hard 7d")
			equal(t, "writes", len(n.Writes()), 0)
		})
	}
}

func TestAPlanThatPassedThePolicyApplies(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	cli := applied(t, n, stack{andyx.Tenant: hard("90d")}.downTo(n, andyx.Topic))
	cli.Write("policy.hcl", fmt.Sprintf("fail_on = [\"warning\"]\nrequire %q { max_hard_ttl = \"100d\" }\naccept \"max-hard-ttl\" %[1]q {}", n.Tenant))
	cli.Configure(n.Provider(withPolicy), stack{andyx.Tenant: hard("200d"), andyx.Product: hard("100d")}.downTo(n, andyx.Topic))
	cli.Plan("-out=saved").OK()
	cli.Apply("saved").OK()
	n.Check(nodeKeeps(n, andyx.Product, acctest.TTLs{acctest.Hard: 100 * 1440})())

	n.ResetRequests()
	cli.ReadOnlyPlan().Empty()
	const levels, topics = 3, 1
	equal(t, "requests of a plan without changes", len(n.Requests()), 3*levels+2*topics+fingerprintReads)
	cli.Plan("-replace=" + topic).Fails("[destroyed]")
}

func TestALaxPolicyFileDoesNotSwitchOffThePipelines(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	cli := applied(t, n, stack{andyx.Tenant: hard("90d")}.downTo(n, andyx.Tenant))
	n.Fill(stackID(n, andyx.Topic))
	cli.Write("policy.hcl", "fail_on = []")
	cli.Write("pipeline.hcl", "")
	cli.Setenv("ANDYX_POLICY_FILE", "pipeline.hcl")
	cli.Configure(n.Provider(withPolicy), `resource "terraform_data" "ttl" { input = "1m" }`,
		stack{andyx.Tenant: "retention = { hard_ttl = terraform_data.ttl.output }"}.downTo(n, andyx.Tenant))
	cli.Apply().Warns("[unknown-until-apply]").Fails("[retention-shortened]", `"pipeline.hcl" stops this change`)
	n.Check(nodeKeeps(n, andyx.Tenant, acctest.TTLs{acctest.Hard: 90 * 1440})())
}

func TestAFailedReadStopsALossThatThePolicyAcceptsOnlyInPart(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	cli := applied(t, n, stack{andyx.Tenant: hard("90d")}.downTo(n, andyx.Tenant))
	n.Fill(n.Tenant+"/billing/c/t", n.Tenant+"/orders/c/t")
	cli.Write("policy.hcl", fmt.Sprintf(`accept "retention-shortened" "%s/billing" { ttl = "7d" }`, n.Tenant))
	cli.Configure(n.Provider(withPolicy, "max_retries = 0"), stack{andyx.Tenant: hard("7d")}.downTo(n, andyx.Tenant))
	n.Inject(sandbox.Fault{Method: "GET", Path: "/orders/components/c/topics$", Status: 503, Delay: 200 * time.Millisecond})
	cli.Apply().Fails("could not be checked", "503")
	n.Check(nodeKeeps(n, andyx.Tenant, acctest.TTLs{acctest.Hard: 90 * 1440})())
}
