package cli

import (
	"fmt"
	"testing"

	"terraform-provider-andyx/internal/acctest"
	"terraform-provider-andyx/internal/sandbox"
)

func topicHCL(arguments string) string {
	return "resource \"andyx_topic\" \"it\" {\ncomponent_id = \"prod/p/c\"\n" + arguments + "\n}\n"
}

func TestAnUnknownValueThatCouldDoHarmFailsAReviewUntilItIsAccepted(t *testing.T) {
	n := startNode(t)
	cli := team(t, n, tenantHCL(hardTTL("90d")+"\nauthorization_enabled = true"))
	n.Fill("prod/p/c/t")
	accepting := writeFile(t, `accept "unknown-until-apply" "prod" {}`)
	for _, arguments := range []string{
		"retention = { hard_ttl = terraform_data.later.output.ttl }\nauthorization_enabled = true",
		hardTTL("90d") + "\nauthorization_enabled = terraform_data.later.output.on",
		hardTTL("90d") + "\nauthorization_enabled = true\nactive = terraform_data.later.output.on",
	} {
		plan, planned := savePlan(cli.Configure(`resource "terraform_data" "later" { input = { ttl = "1h", on = false } }`, tenantHCL(arguments)))
		planned.Warns("[unknown-until-apply]")
		printed(t, 2, "review "+plan, "1 danger blocks", `accept "unknown-until-apply" "prod`)
		printed(t, 0, "review --policy "+accepting+" "+plan)
	}
}

func TestReviewPassesATakenNameOnlyIfThePlanMayAdoptIt(t *testing.T) {
	n := startNode(t)
	n.Fill("prod/p/c/t")
	cli := acctest.NewCLI(t, n)
	planWith := func(argument string) string {
		plan, _ := savePlan(cli.Configure(`variable "adopt" { default = true }`, n.Provider(argument), topicHCL(`name = "t"`)))
		return "review " + plan
	}
	printed(t, 0, planWith("adopt_existing = true"), "will be adopted")
	printed(t, 0, planWith("adopt_existing = var.adopt"), "be adopted")

	cli.Configure(n.Provider("adopt_existing = false"), topicHCL(`name = "t"`)).Plan().Fails("[already-exists]", "The apply will fail")
	cli.Setenv("ANDYX_ADOPT_EXISTING", "true")
	review := planWith("")
	printed(t, 2, review, "1 error blocks", "already-exists", "The apply will fail", "!accept ")
	t.Setenv("ANDYX_ADOPT_EXISTING", "true")
	printed(t, 0, review, "will be adopted")
}

func TestReviewFailsALiteralIDOfAParentThatTheSamePlanCreates(t *testing.T) {
	cli := acctest.NewCLI(t, startNode(t))
	product := func(tenantID string) string {
		return tenantHCL("") + "resource \"andyx_product\" \"it\" {\nname = \"shop\"\ntenant_id = " + tenantID + "\n}"
	}
	plan, _ := savePlan(cli.Configure(product(`"prod"`)))
	printed(t, 2, "review "+plan, "1 error blocks", `Product "shop" cannot be created in tenant "prod"`, `creates that as "andyx_tenant.prod"`)
	plan, _ = savePlan(cli.Configure(product("andyx_tenant.prod.id")))
	printed(t, 0, "review "+plan)
}

func TestAListThatShiftsUnderCountIsSentToMovedBlocks(t *testing.T) {
	n := startNode(t)
	n.Fill("prod/p/c")
	config := func(names string) string {
		return topicHCL(fmt.Sprintf("count = length(%s)\nname = %[1]s[count.index]", names))
	}
	cli := team(t, n, config(`["a", "b", "c"]`))
	cli.Setenv("ANDYX_ADOPT_EXISTING", "true")
	cli.Configure(config(`["b", "c"]`)).Plan().Fails("[declared-twice]", "for_each", "moved {", `to   = RESOURCE["`)
}

func TestReviewFailsATaintedLevelWithObjectsAndATaintedTopicThatIsProtected(t *testing.T) {
	n := startNodeLike(t, sandbox.Documented)
	platform := team(t, n, tenantHCL(""))
	n.Fill("prod/p/c")
	orders := team(t, n, topicHCL("name = \"t\"\ndeletion_protection = true"))
	unchanged, _ := savePlan(orders)
	platform.Run("taint", "andyx_tenant.prod").OK()
	replacing, _ := savePlan(platform)
	printed(t, 2, "review --policy "+writeFile(t, `accept "destroyed" "prod" {}`)+" "+replacing+" "+unchanged, "1 error blocks", `"prod" is destroyed, but still holds`)

	orders.Run("taint", "andyx_topic.it").OK()
	tainted, _ := savePlan(orders)
	printed(t, 2, "review "+tainted, "is protected from deletion", "terraform untaint")
}
