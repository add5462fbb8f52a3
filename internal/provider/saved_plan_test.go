package provider_test

import (
	"net/http"
	"testing"

	"terraform-provider-andyx/internal/acctest"
	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/sandbox"
)

func TestAnApplyKeepsWhatItsPlanLeftAlone(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	config := func(arguments ...string) string {
		return stack{}.with(andyx.Product, arguments...).downTo(n, andyx.Product)
	}
	cli := applied(t, n, config(hard("1h")))
	cli.Configure(config(hard("1h"), `description = "new"`)).Plan("-out=saved").OK()
	n.OutOfBand(http.MethodPut, stackRoute(n, andyx.Product)+"/settings", `{"isAuthorizationEnabled":true}`)
	cli.Apply("saved").OK().Warns("changed outside Terraform", "authorization_enabled from false to true")
	n.Check(n.Holds(stackRoute(n, andyx.Product), `{"description":"new"}`))

	n.SetTTLs(stackID(n, andyx.Product), acctest.TTLs{acctest.Hard: 600})
	cli.Configure(config(hard("1h"))).Apply("-refresh=false").OK().Warns("retention.hard_ttl from 1h to 10h")
	n.Check(nodeKeeps(n, andyx.Product, acctest.TTLs{acctest.Hard: 600})())
	n.Check(n.Holds(stackRoute(n, andyx.Product)+"/settings", `{"isAuthorizationEnabled":true}`))
	cli.Plan().Plans(acctest.Changes{product: "update"})
}

func TestAnApplyWritesNothingOverAValueThatItsPlanNeverSaw(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	cli := applied(t, n, stack{andyx.Product: hard("1h")}.downTo(n, andyx.Product))
	cli.Configure(stack{}.with(andyx.Product, hard("2h"), `description = "new"`).downTo(n, andyx.Product)).Plan("-out=saved").OK()
	n.SetTTLs(stackID(n, andyx.Product), acctest.TTLs{acctest.Hard: 600})
	n.ResetRequests()
	cli.Apply("saved").Fails("Plan again", "retention.hard_ttl from 1h to 10h")
	equal(t, "writes", len(n.Writes()), 0)
	cli.Apply().OK()
	n.Check(nodeKeeps(n, andyx.Product, acctest.TTLs{acctest.Hard: 120})())
}

func TestAnApplyDoesNotRemoveTheLastTTLWhenItsPlanKeptOne(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	config := func(retention string) string {
		return stack{andyx.Tenant: hard("1h"), andyx.Product: retention}.downTo(n, andyx.Product)
	}
	cli := applied(t, n, config(`retention = { soft_ttl = "7d", hard_ttl = "30d" }`))
	cli.Configure(config(hard("30d"))).Plan("-out=saved").OK()
	n.SetTTLs(stackID(n, andyx.Product), acctest.TTLs{acctest.Soft: 7 * 1440})
	n.ResetRequests()
	cli.Apply("saved").Fails("Plan again", "retention.hard_ttl from 30d to none")
	equal(t, "writes", len(n.Writes()), 0)
}
