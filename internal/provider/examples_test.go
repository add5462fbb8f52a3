package provider_test

import (
	"net/http"
	"testing"

	"terraform-provider-andyx/internal/acctest"
	"terraform-provider-andyx/internal/harness"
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

func TestTheCheckExampleReportsWhatTheNodeHolds(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	n.Fill("production/shop/orders/placed")
	cli := acctest.NewCLI(t, n).Load(examples + "policy-checks")
	cli.ReadOnlyPlan().Fails("production/shop/orders/placed is open")
	n.ByHand(http.MethodPut, harness.Route("production")+"/settings", `{"isAuthorizationEnabled":true}`)
	cli.ReadOnlyPlan().WarningCount(1).Warns("No hard TTL of at most 30 days: production/shop/orders.")
	n.SetPolicies("production/shop", acctest.Policies{acctest.Hard: 30 * 24 * 60})
	cli.ReadOnlyPlan().Empty()
}

func TestTheAuthorizationExampleIssuesExactlyTheRequiredTokens(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	cli := acctest.NewCLI(t, n).Load(examples + "authorization")
	cli.Apply().OK()
	for scope, want := range map[string]int{"retail": 1, "retail/shop": 0, "retail/shop/orders": 1} {
		equal(t, "live tokens of "+scope, len(n.ActiveKeys(scope)), want)
	}
	cli.ReadOnlyPlan().Empty()
}
