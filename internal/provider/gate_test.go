package provider_test

import (
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"terraform-provider-andyx/internal/acctest"
	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/sandbox"
)

const warnOnly = "warn_only = true"

// warningOnly lets the commands that follow delete messages sooner and open topics.
func warningOnly(cli *acctest.CLI) *acctest.CLI {
	cli.Setenv("ANDYX_WARN_ONLY", "true")
	return cli
}

// enforce gives the commands that follow a policy file.
func enforce(cli *acctest.CLI, policy string) *acctest.CLI {
	cli.Write("policy.hcl", policy)
	cli.Setenv("ANDYX_POLICY_FILE", "policy.hcl")
	return cli
}

func noWrites(t *testing.T, n *acctest.Node) {
	t.Helper()
	equal(t, "writes", fmt.Sprint(n.Writes()), "[]")
}

func TestWithNoSettingALossOrAnOpeningFailsBeforeItsWrite(t *testing.T) {
	const wayOn = "ANDYX_WARN_ONLY=true terraform apply"
	n := acctest.Sandbox(t, sandbox.Recorded)
	cli := applied(t, n, stack{}.with(andyx.Tenant, hard("90d"), closed).downTo(n, andyx.Tenant))
	n.Fill(n.Tenant + "/billing/c/t")
	n.ResetRequests()
	cli.Configure(stack{andyx.Tenant: hard("1h")}.downTo(n, andyx.Tenant)).Apply().
		Fails("[retention-shortened]", `billing/c": 1 topic`, "After: hard 1h", wayOn, "policy_file").
		Fails("[topics-opened]", wayOn, "policy_file")

	// A pipeline has the variable on its plan step alone.
	warningOnly(cli).Plan("-out=saved").OK().Warns("[retention-shortened]").Warns("[topics-opened]")
	cli.Setenv("ANDYX_WARN_ONLY", "")
	cli.Apply("saved").Fails("[retention-shortened]", wayOn).Fails("[topics-opened]")
	noWrites(t, n)

	warningOnly(cli).Apply().OK().Warns("[retention-shortened]")
	n.Check(nodeKeeps(n, andyx.Tenant, acctest.TTLs{acctest.Hard: 60})())
	n.Check(n.Holds(stackRoute(n, andyx.Tenant)+"/settings", `{"isAuthorizationEnabled":false}`))
}

func TestWarnOnlyHasNoEffectOnAPolicyFile(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	cli := applied(t, n, stack{}.downTo(n, andyx.Topic))
	cli.Configure(n.Provider(warnOnly), stack{andyx.Tenant: hard("1h")}.downTo(n, andyx.Topic)).Plan().OK().Warns("[retention-shortened]")
	failed := enforce(cli, "").Plan().Fails("[retention-shortened]", `"policy.hcl" stops this change`)
	equal(t, "the error advises the variable", strings.Contains(failed.Output, "ANDYX_WARN_ONLY"), false)
}

func TestOrdinaryWorkNeedsNoSetting(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Documented)
	config := func(generation string, arguments ...string) string {
		return stack{andyx.Component: hard("1d")}.with(andyx.Product, arguments...).hcl(n) +
			tokenFor(product+".id", produce, `valid_for = "9d"`, "rotation_triggers = { n = "+generation+" }")
	}
	cli := applied(t, n, config("1", hard("30d")))
	cli.Configure(config("2", hard("90d"), closed)).Apply().Plans(acctest.Changes{product: "update", token: "replace"})
	cli.Apply("-destroy").OK()
	equal(t, "the tenant exists", n.Exists(stackRoute(n, andyx.Tenant)), false)
}

func TestAValueThatTurnsOutHarmfulStopsTheApplyWithNoSetting(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	cli := applied(t, n, stack{andyx.Tenant: hard("90d")}.downTo(n, andyx.Topic))
	cli.Configure(unknown(`"1h"`), stack{andyx.Tenant: "retention = { hard_ttl = terraform_data.later.output }"}.downTo(n, andyx.Topic))
	n.ResetRequests()
	cli.Apply().Warns("[unknown-until-apply]").Fails("[retention-shortened]", "After: hard 1h")
	noWrites(t, n)
}

func TestAnUnknownProviderArgumentLeavesTheRulesToTheApply(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	cli := applied(t, n, stack{andyx.Tenant: hard("90d")}.downTo(n, andyx.Topic))
	cli.Configure(unknown("1"), n.Provider("max_retries = terraform_data.later.output"), stack{andyx.Tenant: hard("1h")}.downTo(n, andyx.Topic))
	n.ResetRequests()
	cli.Plan("-out=saved").OK().Warns("No Andy X rule was checked", "not known until apply")
	cli.Apply("saved").Fails("[retention-shortened]")
	noWrites(t, n)
}

func TestTwoAliasesOfOneNodeCannotLoseDataTogether(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	config := func(tenantTTL, productRetention string) string {
		return n.Provider() + n.Provider(`alias = "orders"`) + stack{andyx.Tenant: hard(tenantTTL)}.
			with(andyx.Product, "provider = andyx.orders", fmt.Sprintf("tenant_id = %q", n.Tenant), productRetention).downTo(n, andyx.Product)
	}
	cli := acctest.NewCLI(t, n).Configure(config("90d", hard("30d")))
	cli.Apply("-target=" + tenant).OK() // nothing makes the product wait for it
	cli.Apply().OK()
	n.Fill(stackID(n, andyx.Topic))
	cli.Configure(config("7d", "")).Plan("-out=saved").Plans(acctest.Changes{tenant: "update", product: "update"})

	// The first write is slow, so the other alias has made its check by the time it gets the lock.
	for _, method := range []string{http.MethodPost, http.MethodPut, http.MethodDelete} {
		n.Inject(sandbox.Fault{Method: method, Delay: time.Second})
	}
	n.ResetRequests()
	cli.Apply("saved").Fails("[retention-shortened]", "After: hard 7d")
	equal(t, "writes", len(n.Writes()), 1)
}

func TestARevocationIsJudgedAfterTheWriteThatItWaitedFor(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	platform := applied(t, n, stack{}.downTo(n, andyx.Topic))
	orders := enforce(applied(t, n, tokenFor(fmt.Sprintf("%q", n.Tenant), produce, `valid_for = "9d"`)), "")
	orders.Plan("-destroy", "-out=saved").OK()

	writing := make(chan struct{})
	n.Inject(sandbox.Fault{Method: http.MethodPut, Times: 1, Before: func() { close(writing) }, Delay: 2 * time.Second})
	closing := make(chan acctest.Result, 1)
	platform.Configure(stack{andyx.Tenant: closed}.downTo(n, andyx.Topic))
	go func() { closing <- platform.Apply() }()
	select {
	case <-writing:
	case early := <-closing:
		t.Fatalf("the apply ended before its write:\n%s", early.Output)
	}
	revoking := orders.Apply("saved")
	(<-closing).OK()
	revoking.Fails("[token-revoked]")
	equal(t, "live tokens", len(n.ActiveKeys(n.Tenant)), 1)
}

func TestAnApplyWithAPolicyStopsTheRevocationsOfAPlanSavedWithoutIt(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	levels := stack{andyx.Product: closed}.downTo(n, andyx.Topic)
	tokenNamed := func(name string, arguments ...string) string {
		return strings.Replace(tokenFor(product+".id", append(arguments, produce, `valid_for = "9d"`)...), `"it"`, `"`+name+`"`, 1)
	}
	cli := applied(t, n, levels, tokenNamed("destroyed"), tokenNamed("replaced"), tokenNamed("rotated"))
	before := cli.State()
	cli.Configure(levels, tokenNamed("replaced", `description = "new"`), tokenNamed("rotated", "rotation_triggers = { leak = 1 }"))
	cli.Plan("-out=saved").OK().Warns("[token-revoked]")

	n.ResetRequests()
	failed := enforce(cli, "").Apply("saved").Fails("[token-revoked]", `"policy.hcl" stops this change`)
	equal(t, "errors, one for each token", len(failed.Errors), 3)
	noWrites(t, n)
	sameState(t, cli.State(), before)

	enforce(cli, fmt.Sprintf(`accept "token-revoked" %q {}`, stackID(n, andyx.Product))).Apply().OK()
	equal(t, "live tokens", len(n.ActiveKeys(stackID(n, andyx.Product))), 2)
}

func TestAnApplyWithAPolicyStopsTheDeletesOfAPlanSavedWithoutIt(t *testing.T) {
	for name, c := range map[string]struct {
		from, to stack
		tainted  bool
		last     andyx.Kind
	}{
		"a destroy":       {last: andyx.Component},
		"a rename":        {to: stack{andyx.Topic: `name = "new"`}, last: andyx.Topic},
		"a tainted topic": {tainted: true, last: andyx.Topic},
	} {
		t.Run(name, func(t *testing.T) {
			n := acctest.Sandbox(t, sandbox.Documented)
			cli := applied(t, n, c.from.downTo(n, andyx.Topic))
			if c.tainted {
				cli.Run("taint", topic).OK()
			}
			cli.Configure(c.to.downTo(n, c.last)).Plan("-out=saved").OK()
			n.ResetRequests()
			enforce(cli, "").Apply("saved").Fails("[destroyed]", `"policy.hcl" stops this change`)
			noWrites(t, n)
		})
	}
}

func TestARenameThatThePolicyAcceptsApplies(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Documented)
	cli := applied(t, n, stack{}.downTo(n, andyx.Topic))
	enforce(cli, fmt.Sprintf(`accept "renamed" %q {}`, stackID(n, andyx.Topic)))
	cli.Configure(stack{andyx.Topic: `name = "new"`}.downTo(n, andyx.Topic)).Apply().Plans(acctest.Changes{topic: "replace"})
	equal(t, "topics", fmt.Sprint(acctest.Read[[]string](n, stackRoute(n, andyx.Component)+"/topics")), "[new]")
}

func TestAnEphemeralTokenObeysMaxTokenLife(t *testing.T) {
	acctest.Needs(t, acctest.Ephemeral)
	n := acctest.Sandbox(t, sandbox.Recorded)
	cli := enforce(acctest.NewCLI(t, n), `require "default" { max_token_life = "1h" }`)
	validFor := func(life string) string {
		return strings.Replace(defaultToken(fmt.Sprintf("valid_for = %q", life)), "resource", "ephemeral", 1) + `
			resource "terraform_data" "client" { depends_on = [ephemeral.andyx_token.it] }`
	}
	cli.Configure(validFor("61m")).Plan().Fails("[max-token-life]", `max_token_life = "1h"`)
	noWrites(t, n)
	cli.Configure(validFor("1h")).Plan().OK()
	equal(t, "writes, to issue and to revoke", len(n.Writes()), 2)
}

func TestARelativePolicyPathThatIsNotFoundNamesTheDirectory(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	cli := acctest.NewCLI(t, n).Configure(n.Provider(withPolicy), stack{}.downTo(n, andyx.Tenant))
	dir, err := filepath.EvalSymlinks(cli.Dir)
	n.Check(err)
	cli.Plan().Fails("Invalid policy file", "policy.hcl", dir)
}
