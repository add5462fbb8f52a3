package provider_test

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"testing"
	"time"

	"terraform-provider-andyx/internal/acctest"
	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/harness"
	"terraform-provider-andyx/internal/sandbox"
)

func keepingToken(arguments ...string) string {
	return defaultToken(append(arguments, `valid_for = "30d"`, `rotate_before = "20d"`, "keep_previous = true")...)
}

// rotated is a CLI whose token has rotated once, on day 11. It returns the two keys, the older first.
func rotated(t *testing.T, n *acctest.Node) (*acctest.CLI, []string) {
	cli := acctest.NewCLI(t, n).Configure(keepingToken())
	cli.SetClock(newYear)
	cli.Apply().OK()
	equal(t, "previous_key of a new token", cli.State()[token].Attribute("previous_key"), "null")
	first, secret := stateText(t, cli, "key"), stateText(t, cli, "secret")
	cli.SetClock(newYear.AddDate(0, 0, 11))
	cli.Plan("-out=saved").Plans(acctest.Changes{token: "update"}).WarningCount(1).Warns("will be rotated", "due 10d after this one", "before it expires")
	cli.Apply("saved").OK()
	equal(t, "previous_key", stateText(t, cli, "previous_key"), first)
	equal(t, "the secret is new", stateText(t, cli, "secret") != secret, true)
	keys := []string{first, stateText(t, cli, "key")}
	equal(t, "live keys", fmt.Sprint(n.ActiveKeys("default")), fmt.Sprint(keys))
	cli.Plan().Empty()
	return cli, keys
}

func TestKeepPreviousLeavesOneOlderTokenValid(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	cli, keys := rotated(t, n)
	cli.SetClock(newYear.AddDate(0, 0, 22))
	cli.Apply().Plans(acctest.Changes{token: "update"}).Warns("The token before that one is revoked")
	equal(t, "live keys", fmt.Sprint(n.ActiveKeys("default")), fmt.Sprint([]string{keys[1], stateText(t, cli, "key")}))
	cli.Apply("-destroy").OK()
	equal(t, "live tokens after a destroy", len(n.ActiveKeys("default")), 0)
}

func TestARotationPromisesTheOldTokenItsWholeLifeIfTheNextOneIsLater(t *testing.T) {
	cli := acctest.NewCLI(t, acctest.Sandbox(t, sandbox.Recorded))
	cli.Configure(defaultToken(`valid_for = "30d"`, `rotate_before = "15d"`, "keep_previous = true")).SetClock(newYear)
	cli.Apply().OK()
	cli.SetClock(newYear.AddDate(0, 0, 15))
	cli.Plan().WarningCount(1).Warns("will be rotated", "stays valid until it expires")
}

func TestAReplacementRevokesThePreviousTokenToo(t *testing.T) {
	for _, argument := range []string{`rotation_triggers = { leak = "1" }`, "description = \"new\"\n" + createFirst} {
		t.Run(argument, func(t *testing.T) {
			n := acctest.Sandbox(t, sandbox.Recorded)
			cli, _ := rotated(t, n)
			cli.Configure(keepingToken(argument)).Apply().Plans(acctest.Changes{token: "replace"})
			equal(t, "live keys", fmt.Sprint(n.ActiveKeys("default")), "["+stateText(t, cli, "key")+"]")
			equal(t, "previous_key", cli.State()[token].Attribute("previous_key"), "null")
		})
	}
}

func TestNoFaultInARotationLeavesALiveTokenUnknown(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	cli, _ := rotated(t, n)
	now := newYear.AddDate(0, 0, 11)
	for _, fault := range []sandbox.Fault{
		{Method: http.MethodPut, Status: 403},
		{Method: http.MethodPost, Status: 403},
		{Method: http.MethodPost, Times: 1, Drop: true, Apply: true},
		{Method: http.MethodPost, Before: func() { n.Inject(sandbox.Fault{Status: 401}) }},
	} {
		now = now.Add(10*24*time.Hour + time.Hour)
		cli.SetClock(now)
		n.Inject(fault)
		cli.Apply()
		n.ClearFaults()
		known := []string{stateText(t, cli, "key"), stateText(t, cli, "previous_key")}
		for _, key := range n.ActiveKeys("default") {
			equal(t, fmt.Sprintf("after %+v the state knows %s", fault, key), slices.Contains(known, key), true)
		}
		cli.Apply().OK()
	}
	n.OutOfBand(http.MethodPut, harness.Route("default")+"/tokens/"+stateText(t, cli, "key")+"/revoke", "")
	cli.Plan().Plans(acctest.Changes{token: "create"}).Warns(stateText(t, cli, "previous_key"), "is still valid, and is removed from the state")
}

func TestARotationSaysWhenThePreviousTokenCannotBeKept(t *testing.T) {
	cli, _ := rotated(t, acctest.Sandbox(t, sandbox.Recorded))
	cli.SetClock(newYear.AddDate(1, 0, 0))
	cli.Plan().Plans(acctest.Changes{token: "update"}).Warns("It expired", "clients fail until")
	cli.Configure(unknown("true"), defaultToken(`valid_for = "30d"`, `rotate_before = "20d"`, "keep_previous = terraform_data.later.output"))
	cli.Plan().Fails("keep_previous must be known")
}

func TestAScheduledRotationOfAnOldStateKeepsThePreviousTokenUnlessToldOtherwise(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	config := func(arguments ...string) string {
		return stack{andyx.Tenant: closed}.downTo(n, andyx.Topic) + tokenFor(tenant+".id", append(arguments, produce, `valid_for = "30d"`, `rotate_before = "7d"`)...)
	}
	cli := enforce(acctest.NewCLI(t, n), "").Configure(config())
	cli.SetClock(newYear)
	cli.Apply().OK()
	first := stateText(t, cli, "key")
	// Version 0.3.0 stored null for an argument that was left out.
	cli.Write("terraform.tfstate", regexp.MustCompile(`("keep_previous": *)\w+`).ReplaceAllString(cli.ReadFile("terraform.tfstate"), "${1}null"))
	cli.Plan().Empty()

	cli.SetClock(newYear.AddDate(0, 0, 24))
	cli.Configure(config("keep_previous = false")).Plan().Fails("[token-revoked]")
	cli.Configure(config()).Apply().Plans(acctest.Changes{token: "update"}).Warns("The old token stays valid")
	equal(t, "live keys", fmt.Sprint(n.ActiveKeys(n.Tenant)), fmt.Sprint([]string{first, stateText(t, cli, "key")}))
}
