package provider_test

import (
	"fmt"
	"strings"
	"testing"

	"terraform-provider-andyx/internal/acctest"
	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/sandbox"
)

func TestARenameSaysStillServedOnceInThePlanAndOnceInTheApply(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	shop := stack{andyx.Subscription: `initial_position = "latest"`}
	cli := applied(t, n, shop.hcl(n)).Configure(shop.with(andyx.Product, `name = "store"`).hcl(n))
	for _, result := range []acctest.Result{cli.Plan("-out=saved"), cli.Apply("saved")} {
		result.WarningCount(1).Warns(`/shop"`, "still served")
		equal(t, "mentions", strings.Count(result.Warnings[0].String(), "still served"), 1)
	}
}

func TestGoingBackToATakenNameFailsInThePlanAndThenTakesOneApply(t *testing.T) {
	keyed := func(name string) string {
		return fmt.Sprintf(`resource "andyx_product" "keyed" {
			for_each  = { %s = "" }
			tenant_id = "default"
			name      = each.key
		}`, name)
	}
	for name, configs := range map[string]func(*acctest.Node) (first, second string){
		"a rename": func(n *acctest.Node) (string, string) {
			return stack{}.hcl(n), stack{andyx.Product: `name = "store"`}.hcl(n)
		},
		"a new key": func(*acctest.Node) (string, string) { return keyed("shop"), keyed("store") },
		"a destroy": func(n *acctest.Node) (string, string) { return stack{}.hcl(n), stack{}.downTo(n, andyx.Component) },
	} {
		t.Run(name, func(t *testing.T) {
			n := acctest.Sandbox(t, sandbox.Recorded)
			first, second := configs(n)
			cli := applied(t, n, first)
			cli.Configure(second).Apply().OK()
			n.ResetRequests()
			warningOnly(cli).Configure(first).Apply().Fails("[already-exists]", "ANDYX_ADOPT_EXISTING=true terraform apply")
			equal(t, "writes", len(n.Writes()), 0)
			cli.Setenv("ANDYX_ADOPT_EXISTING", "true")
			cli.Apply().OK()
			cli.Setenv("ANDYX_ADOPT_EXISTING", "false")
			cli.Plan().Empty()
		})
	}
}

func TestANewLabelWithoutAMovedBlockFailsInThePlan(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	config := stack{}.hcl(n) + defaultToken(`expires_at = "2099-01-01T00:00:00Z"`)
	cli := applied(t, n, config)
	relabel := func(address string) string {
		kind := strings.TrimSuffix(address, ".it")
		return strings.Replace(config, kind+`" "it"`, kind+`" "new"`, 1)
	}
	n.ResetRequests()
	for _, address := range []string{subscription, token} {
		to := strings.Replace(address, ".it", ".new", 1)
		imports := fmt.Sprintf("import {\nto = %s\nid = %s\n}", to, cli.State()[address].Attribute("id"))
		for range 3 { // Terraform plans the two resources in either order
			cli.Configure(relabel(address), imports).Apply().Fails("[declared-twice]", "moved {")
		}
		cli.Configure(relabel(address), fmt.Sprintf("moved {\nfrom = %s\nto = %s\n}", address, to)).Plan().Plans(acctest.Changes{to: "move"})
	}
	for _, adopts := range []string{"false", "true"} {
		cli.Configure(n.Provider("adopt_existing = "+adopts), relabel(subscription)).Apply().Fails("moved {")
	}
	for _, address := range []string{subscription, token} {
		to := strings.Replace(address, ".it", ".new", 1)
		id := strings.Trim(cli.State()[address].Attribute("id"), `"`)
		cli.Configure(relabel(address)).Run("import", to, id).OK()
		cli.Apply().Fails("[declared-twice]", "terraform state rm")
		cli.Run("state", "rm", to).OK()
	}
	equal(t, "writes", len(n.Writes()), 0)
}

func TestATokenLeavesTheStateQuiet(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	cli := acctest.NewCLI(t, n)
	key := n.IssueToken("public", `{"roles":["Consume"],"expireDate":"2099-01-01T00:00:00Z","description":""}`)
	cli.Configure(defaultToken(`valid_for = "10d"`, `rotate_before = "2d"`), fmt.Sprintf(`
		resource "andyx_token" "imported" {
			scope_id   = "public"
			roles      = ["consume"]
			expires_at = "2099-01-01T00:00:00Z"
		}
		import {
			to = andyx_token.imported
			id = "public/%s"
		}`, key))
	for _, day := range []int{0, 9} { // the second apply rotates
		cli.SetClock(newYear.AddDate(0, 0, day))
		cli.Apply().OK()
		state := cli.ReadFile("terraform.tfstate")
		cli.SetClock(newYear.AddDate(0, 0, day+1))
		cli.Plan("-refresh-only", "-detailed-exitcode").OK()
		cli.Apply().OK()
		equal(t, "the state", cli.ReadFile("terraform.tfstate"), state)
	}
}

func TestALongerRotateBeforeRotatesInTheSameApply(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	cli := acctest.NewCLI(t, n)
	cli.SetClock(newYear)
	cli.Configure(defaultToken(`valid_for = "10d"`)).Apply().OK()
	cli.SetClock(newYear.AddDate(0, 0, 9))
	cli.Configure(defaultToken(`valid_for = "10d"`, `rotate_before = "2d"`)).Apply().OK().Warns("will be rotated")
	cli.Plan().Empty()
	equal(t, "live tokens", len(n.ActiveKeys("default")), 2)
}

func TestNewTriggersRotateAnImportedTokenWithoutARefresh(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	key := n.IssueToken("default", `{"roles":["Produce"],"expireDate":"2099-01-01T00:00:00Z","description":""}`)
	config := `resource "andyx_token" "it" {
		scope_id  = "default"
		roles     = ["produce"]
		valid_for = "30d"
	`
	cli := applied(t, n, config, "}", fmt.Sprintf("import {\nto = andyx_token.it\nid = \"default/%s\"\n}", key))
	cli.Configure(config, `rotation_triggers = { leak = "1" }`, "}").Plan("-refresh=false").Plans(acctest.Changes{token: "replace"})
}
