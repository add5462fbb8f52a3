package client_test

import (
	"errors"
	"net/http"
	"testing"
	"time"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/client"
	"terraform-provider-andyx/internal/harness"
	"terraform-provider-andyx/internal/sandbox"
)

// The sandbox fails the test if a write follows the failed insert.
func TestAnEmpty500HaltsEveryAliasUntilTheNextRun(t *testing.T) {
	n, node := start(t, client.Options{})
	alias := connect(t, client.Options{Endpoint: n.Endpoint})
	n.Inject(sandbox.Fault{Method: http.MethodPost, Status: 500, Times: 1})
	created, err := node.Create(t.Context(), placed, asIs)
	says(t, err, "500", "two writes arrive at once", "4. Restart the node")
	equal(t, "origin", created.Origin, client.NotCreated)

	for _, c := range []*client.Client{node, alias} {
		_, createErr := c.Create(t.Context(), placed, asIs)
		_, updateErr := update(t.Context(), c, shop, describe("new"))
		_, deleteErr := c.Delete(t.Context(), orders)
		_, issueErr := c.Issue(t.Context(), shop, grant, time.Now)
		for _, err := range []error{createErr, updateErr, deleteErr, issueErr} {
			equal(t, "halted", errors.Is(err, client.ErrHalted), true)
			equal(t, "advice", client.Advice(err), "")
		}
	}
	equal(t, "writes", len(n.Writes()), 1)

	n.Restart()
	_, err = connect(t, client.Options{Endpoint: n.Endpoint}).Create(t.Context(), placed, asIs)
	check(t, err)
}

func TestATokenMadeDespiteAnEmpty500IsNamedAndLeft(t *testing.T) {
	n, node := start(t, client.Options{})
	n.Inject(sandbox.Fault{Method: http.MethodPost, Times: 1, Status: 500, Apply: true})
	_, err := node.Issue(t.Context(), shop, grant, time.Now)
	says(t, err, n.ActiveKeys(shop.ID())[0], "Revoke it after you have restarted the node")
	equal(t, "writes", len(n.Writes()), 1)
}

func TestAKnownQuirkHaltsNothing(t *testing.T) {
	n, node := start(t, client.Options{})
	n.Fill(placed.ID(), "default/broken")
	n.OutOfBand(http.MethodPut, harness.Route("default")+"/deactivate", "")
	n.Inject(sandbox.Fault{Method: http.MethodPost, Times: 1, Status: 500, Apply: true})
	_, err := node.Create(t.Context(), mustPath(andyx.Subscription, placed.ID()+"/billing"), andyx.Patch{andyx.SettingType: andyx.Text(andyx.Shared)})
	check(t, err)
	check(t, n.Damage(sandbox.Product, "default/broken"))
	_, err = node.Delete(t.Context(), mustPath(andyx.Product, "default/broken"))
	check(t, err)
	_, err = update(t.Context(), node, shop, describe("new"))
	check(t, err)
}
