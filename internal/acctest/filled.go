package acctest

import (
	"net/http"
	"net/url"

	"terraform-provider-andyx/internal/harness"
	"terraform-provider-andyx/internal/sandbox"
)

// FillAsClientsDo fills the tenant default with what clients and operators leave behind, all of it valid.
// It returns the id of each object at and below that tenant.
func (n *Node) FillAsClientsDo() []string {
	n.t.Helper()
	const orders = "default/shop/orders"
	ids := []string{
		"default", "default/shop", "default/Shop", "default/1 st", orders, orders + "/placed", orders + "/Placed",
		orders + "/9lives", orders + "/a ${b} c", orders + "/a_b_c", orders + "/placed/both",
	}
	n.Fill(ids...)
	n.Check(n.Connect(sandbox.Subscription, orders+"/placed", "both"))
	description := "?description=" + url.QueryEscape("say \"hi\"\nand %{if} ${x} \\ $${y}")
	n.OutOfBand(http.MethodPost, harness.Route(orders+"/zeros")+description, "{}")
	n.OutOfBand(http.MethodPut, harness.Route("default/Shop")+description, "")
	n.OutOfBand(http.MethodPut, harness.Route(orders)+"/settings", `{"isAuthorizationEnabled":true,"enforceSchemaValidation":true}`)
	n.OutOfBand(http.MethodPost, harness.Route("default/shop/json")+"?description="+url.QueryEscape(`{"z": "<a>", "a": [1.0, 2.50, 1e3]}`), "{}")
	n.SetTTLs("default/shop", TTLs{Hard: 43200})
	n.SetTTLs(orders, TTLs{Soft: 90})
	return append(ids, orders+"/placed/both", orders+"/zeros", "default/shop/json")
}
