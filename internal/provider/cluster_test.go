package provider_test

import (
	"net/http"
	"testing"

	"terraform-provider-andyx/internal/acctest"
	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/sandbox"
)

func TestWithNoSettingAChangeThatAPeerWouldMissFails(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	cli := applied(t, n, stack{andyx.Tenant: hard("1d")}.hcl(n))
	n.SetPeer("second", true)
	cli.Configure(stack{}.hcl(n)).Apply().Fails("[not-replicated]", "ANDYX_WARN_ONLY=true")
	n.Check(nodeKeeps(n, andyx.Tenant, acctest.TTLs{acctest.Hard: 1440})())

	longer := stack{andyx.Tenant: hard("1d"), andyx.Component: hard("30d")}
	for _, config := range []string{longer.hcl(n), stack{andyx.Tenant: hard("1d")}.downTo(n, andyx.Topic)} {
		n.SetPeer("second", true)
		cli.Configure(config).Plan("-out=saved").OK()
		n.SetPeer("second", false)
		n.ResetRequests()
		cli.Apply("saved").Fails("[peer-offline]")
		equal(t, "writes", len(n.Writes()), 0)
	}
	warningOnly(cli).Configure(longer.hcl(n)).Apply().OK().Warns("[peer-offline]", "repair the peer before the next change")
}

func TestAPeerThatLeavesDuringAnApplyStopsTheNextChangeToALevel(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	cli := applied(t, n, stack{andyx.Product: hard("1d")}.hcl(n))
	n.SetPeer("second", true)
	n.Inject(sandbox.Fault{Method: http.MethodPut, Times: 1, Before: func() { n.SetPeer("second", false) }})
	cli.Configure(stack{andyx.Product: hard("2d"), andyx.Component: hard("30d")}.hcl(n)).Apply().Fails("[peer-offline]")
	n.Check(nodeKeeps(n, andyx.Component, nil)())
}

func TestWithNoSettingAChangeFailsIfTheClusterCannotBeRead(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	cli := applied(t, n, stack{}.hcl(n))
	n.Inject(sandbox.Fault{Path: "/clusters$", Status: 401})
	cli.Configure(stack{andyx.Topic: `description = "new"`}.hcl(n)).Plan().Fails("could not be checked")
}

func TestATokenIsRotatedWhileAPeerIsOffline(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	cli := applied(t, n, defaultToken(`valid_for = "2d"`))
	leaked := n.ActiveKeys("default")[0]
	n.SetPeer("second", false)
	cli.Apply("-replace=" + token).OK().Warns("[peer-offline]")
	keys := n.ActiveKeys("default")
	equal(t, "only a new token is live", len(keys) == 1 && keys[0] != leaked, true)
}
