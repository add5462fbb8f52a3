package provider_test

import (
	"testing"

	"terraform-provider-andyx/internal/acctest"
	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/sandbox"
)

func TestADeleteTakesNoOtherObjectWithIt(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Documented)
	cli := applied(t, n, stack{}.downTo(n, andyx.Component))
	foreign := stackID(n, andyx.Component) + "/foreign"
	n.Fill(foreign)
	n.ResetRequests()
	cli.Apply("-replace="+component).Fails("Could not delete", `still holds 1 topic ("foreign")`)
	cli.Apply("-destroy").Fails("Could not delete", `still holds 1 topic ("foreign")`)
	equal(t, "writes", len(n.Writes()), 0)
	equal(t, "resources in state", len(cli.State()), 3)

	n.Check(n.Remove(sandbox.Topic, foreign))
	cli.Apply("-destroy").OK()
	equal(t, "the tenant exists", n.Exists(stackRoute(n, andyx.Tenant)), false)
}
