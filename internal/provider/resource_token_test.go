package provider_test

import (
	"archive/zip"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-testing/compare"
	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/knownvalue"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"
	"github.com/hashicorp/terraform-plugin-testing/statecheck"

	"terraform-provider-andyx/internal/acctest"
	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/harness"
	"terraform-provider-andyx/internal/sandbox"
)

const (
	token   = "andyx_token.it"
	produce = `roles = ["produce"]`
)

var newYear = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)

func tokenFor(scope string, arguments ...string) string {
	return fmt.Sprintf("resource \"andyx_token\" \"it\" {\nscope_id = %s\n%s\n}\n", scope, strings.Join(arguments, "\n"))
}

func defaultToken(arguments ...string) string {
	return tokenFor(`"default"`, append(arguments, produce)...)
}

func stateText(t *testing.T, cli *acctest.CLI, attribute string) (text string) {
	t.Helper()
	if err := json.Unmarshal(cli.State()[token].Attributes[attribute], &text); err != nil {
		t.Fatal(err)
	}
	return text
}

// theLiveToken checks that the scope has exactly one token that is not revoked, with these fields.
func theLiveToken(n *acctest.Node, scope, fields string) onNode {
	return func() error {
		live := n.ActiveKeys(scope)
		if len(live) != 1 {
			return fmt.Errorf("%s has the live tokens %v, want one", scope, live)
		}
		return n.Holds(harness.Route(scope)+"/tokens/"+live[0], fields)
	}
}

func TestAccATokenIsIssuedReplacedAndRevoked(t *testing.T) {
	for _, kind := range levelKinds {
		t.Run(kind.String(), func(t *testing.T) {
			n := acctest.AnyNode(t)
			scope, levels := stackID(n, kind), n.Provider()+stack{}.downTo(n, kind)
			config := func(arguments ...string) string {
				return levels + tokenFor(address(kind)+".id", append(arguments, createFirst)...)
			}
			const expiry = `expires_at = "2099-01-01T12:00:00+02:00"`
			fields := `{"roles":["Produce"],"expireDate":"2099-01-01T10:00:00+00:00","description":""}`
			if kind == andyx.Component {
				fields = `{"roles":["Produce"],"issuedFor":""}`
			}
			keys := statecheck.CompareValue(compare.ValuesDiffer())
			runSteps(t, resource.TestStep{
				Config:           config(produce, expiry),
				ConfigPlanChecks: before(plancheck.ExpectSensitiveValue(token, at("secret"))),
				ConfigStateChecks: []statecheck.StateCheck{
					theLiveToken(n, scope, fields), keys.AddStateValue(token, at("key")),
					has(token, "id", knownvalue.StringRegexp(regexp.MustCompile("^"+scope+"/[0-9a-f-]{36}$"))),
					has(token, "secret", knownvalue.StringRegexp(regexp.MustCompile("^.{86}==$"))),
				},
			}, resource.TestStep{
				Config:           config(`roles = ["Produce"]`, `expires_at = "2099-01-01T05:00:00-05:00"`, `description = ""`),
				ConfigPlanChecks: before(plancheck.ExpectEmptyPlan()),
			}, resource.TestStep{
				Config:           config(`roles = ["consume", "produce"]`, expiry, `description = " a&b "`),
				ConfigPlanChecks: plans(plancheck.ResourceActionCreateBeforeDestroy, token),
				ConfigStateChecks: []statecheck.StateCheck{
					theLiveToken(n, scope, `{"roles":["Produce","Consume"],"description":" a&b "}`), keys.AddStateValue(token, at("key")),
				},
			}, resource.TestStep{
				ResourceName: token, ImportState: true, ImportStateVerify: true, ImportStateVerifyIgnore: []string{"secret", "expires_at"},
			}, resource.TestStep{Config: levels})
			equal(t, "live tokens", len(n.ActiveKeys(scope)), 0)
		})
	}
}

func TestOnlyAChangeToWhatWasIssuedReplacesAToken(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	n.Fill("default/shop/a", "default/shop/b")
	const scope, life = `"default/shop/a"`, `valid_for = "30d"`
	cli := acctest.NewCLI(t, n)
	cli.SetClock(newYear)
	cli.Configure(tokenFor(scope, produce, life)).Apply().OK()
	for config, action := range map[string]string{
		tokenFor(`"default/shop/b"`, produce, life):                          "replace",
		tokenFor(scope, `roles = ["consume"]`, life):                         "replace",
		tokenFor(scope, produce, life, `issued_for = "checkout"`):            "replace",
		tokenFor(scope, produce, life, `description = " "`):                  "replace",
		tokenFor(scope, produce, `valid_for = "31d"`):                        "replace",
		tokenFor(scope, produce, `expires_at = "2030-02-01T00:00:00Z"`):      "replace",
		tokenFor(scope, produce, `expires_at = "2030-01-31T01:00:00+01:00"`): "update",
		tokenFor(scope, produce, life, `rotate_before = "1d"`):               "update",
		tokenFor(scope, produce, life, "rotation_triggers = {}"):             "update",
		tokenFor(`"andyx://default/shop/a/"`, produce, `valid_for = "720h"`): "",
	} {
		equal(t, config, cli.Configure(config).ReadOnlyPlan().WarningCount(0).Changes[token], action)
	}
	cli.Configure(tokenFor(`"default/shop/typo"`, produce, life)).ReadOnlyPlan().Warns(`typo" does not exist`, "revoked first")
	cli.Configure(tokenFor(scope, produce)).Plan().Fails("exactly one of expires_at and valid_for")
}

func TestATokenRotatesAsTimePasses(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	cli := acctest.NewCLI(t, n).Configure(defaultToken(`valid_for = "30d"`, `rotate_before = "7d"`, "keep_previous = false", createFirst))
	const day = 24 * time.Hour
	cli.SetClock(newYear)
	cli.Apply().OK()
	first := stateText(t, cli, "key")
	equal(t, "expiry", stateText(t, cli, "expires_at"), "2030-01-31T00:00:00Z")

	cli.SetClock(newYear.Add(23*day - time.Second))
	cli.ReadOnlyPlan().Empty()
	cli.SetClock(newYear.Add(23 * day))
	n.ResetRequests()
	cli.Apply().Plans(acctest.Changes{token: "replace"}).Warns(first, "will be rotated", "within rotate_before (7d)")
	equal(t, "the new one comes first", fmt.Sprint(n.Writes()), "[POST /tenants/default/tokens PUT /tenants/default/tokens/"+first+"/revoke]")
	equal(t, "expiry", stateText(t, cli, "expires_at"), "2030-02-23T00:00:00Z")

	cli.Configure(defaultToken(`valid_for = "30d"`, `rotation_triggers = { leak = "1" }`))
	cli.Apply().Plans(acctest.Changes{token: "replace"}).Warns("rotation_triggers changed")

	cli.Configure(defaultToken(`valid_for = "30d"`, `rotation_triggers = { leak = "1" }`, "lifecycle { ignore_changes = [expires_at] }"))
	// A client has presented it since, so revoking it would answer 500.
	cli.SetClock(newYear.Add(99 * day))
	n.Check(n.PresentExpired(stateText(t, cli, "key")))
	cli.Apply().Plans(acctest.Changes{token: "replace"}).Warns("It expired at 2030-02-23")
	n.Check(theLiveToken(n, "default", `{"expireDate":"2030-05-10T00:00:00+00:00"}`)())
}

func TestASavedUpdateStillAppliesOnceRotationIsDue(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	cli := acctest.NewCLI(t, n)
	cli.SetClock(newYear)
	cli.Configure(defaultToken(`valid_for = "2d"`)).Apply().OK()
	cli.Configure(defaultToken(`valid_for = "2d"`, `rotate_before = "1d"`, "keep_previous = false")).Plan("-out=saved").Plans(acctest.Changes{token: "update"})
	cli.SetClock(newYear.Add(25 * time.Hour))
	cli.Plan().Plans(acctest.Changes{token: "replace"})
	cli.Apply("saved").OK()
	cli.Plan().Plans(acctest.Changes{token: "replace"})
}

func TestAFixedExpiryInThePastStopsOnlyTheIssuing(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	const expiry = `expires_at = "2030-01-01T00:00:00Z"`
	cli := acctest.NewCLI(t, n).Configure(defaultToken(expiry))
	cli.SetClock(newYear)
	cli.Plan().Fails("in the past", "set a later time")
	cli.SetClock(newYear.Add(-time.Hour))
	cli.Apply().OK()

	cli.SetClock(newYear)
	n.Check(n.PresentExpired(stateText(t, cli, "key")))
	cli.Apply().Plans(nil).Warns("has expired", "set expires_at to a later time")
	cli.Configure(defaultToken(expiry, `description = "new"`)).Plan().Fails("in the past")
	cli.Configure(defaultToken(expiry)).Apply("-destroy").Plans(acctest.Changes{token: "delete"})
}

func TestADeadOrMissingTokenPlansANewOneAndCanBeDestroyed(t *testing.T) {
	for _, kind := range levelKinds {
		t.Run(kind.String(), func(t *testing.T) {
			n := acctest.Sandbox(t, sandbox.Recorded)
			scope := stackID(n, kind)
			n.Fill(scope)
			cli := acctest.NewCLI(t, n).Configure(tokenFor(fmt.Sprintf("%q", scope), produce, `valid_for = "1d"`))
			remove := func() { n.Check(n.Remove(sandbox.Kind(kind.String()), scope)) }
			for _, kill := range []func(){
				func() {
					n.OutOfBand(http.MethodPut, harness.Route(scope)+"/tokens/"+stateText(t, cli, "key")+"/revoke", "")
				},
				func() { remove(); n.Fill(scope) },
				remove,
			} {
				cli.Apply().OK()
				kill()
				cli.ReadOnlyPlan().Plans(acctest.Changes{token: "create"})
				cli.Apply("-destroy", "-refresh=false").Plans(acctest.Changes{token: "delete"})
			}
		})
	}
}

func TestAnImportedTokenIsNotReplaced(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	n.Fill("default/shop/a", "default/shop/b")
	key := n.IssueToken("default/shop/a", `{"expireDate":"2030-01-31T02:00:00.5+02:00","roles":["Produce","Produce"],"issuedFor":""}`)
	cli := acctest.NewCLI(t, n)
	cli.SetClock(newYear)
	config := func(scope string, arguments ...string) *acctest.CLI {
		return cli.Configure(tokenFor(`"`+scope+`"`, append(arguments, produce)...), importBlock(token, scope+"/"+key))
	}
	config("default/shop/b", `valid_for = "1d"`).Plan().Fails(`component "default/shop/b" has no token with this key`)
	inPlace := config("default/shop/a", `valid_for = "90d"`, `rotate_before = "60d"`).Plan().WarningCount(0)
	equal(t, "importing within rotate_before", inPlace.Changes[token], "update")
	config("default/shop/a", `expires_at = "2030-01-31T00:00:00Z"`).Apply().WarningCount(0)
	cli.Plan().Empty()

	config("default/shop/a", `valid_for = "90d"`, `rotation_triggers = { v = 1 }`).Apply().Plans(acctest.Changes{token: "update"}).Warns("will not be rotated")
	equal(t, "key", stateText(t, cli, "key"), key)
	equal(t, "secret", cli.State()[token].Attribute("secret"), "null")
	cli.Plan().Empty()
	config("default/shop/a", `valid_for = "90d"`, `rotation_triggers = { v = 2 }`).Plan().Plans(acctest.Changes{token: "replace"})
}

func TestNoTokensSecretIsLogged(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	cli := acctest.NewCLI(t, n).Configure(defaultToken(`valid_for = "1d"`))
	logHoldsNone := traced(t, cli)
	cli.Apply().OK()
	secret := stateText(t, cli, "secret")
	cli.Apply("-destroy").OK()
	logHoldsNone(secret)
}

func TestAnEphemeralTokenLivesForOneRun(t *testing.T) {
	acctest.Needs(t, acctest.Ephemeral)
	n := acctest.Sandbox(t, sandbox.Recorded)
	cli := acctest.NewCLI(t, n).Configure(stack{}.downTo(n, andyx.Tenant), `
		ephemeral "andyx_token" "it" {
			scope_id  = andyx_tenant.it.id
			roles     = ["produce"]
			valid_for = "10m"
		}
		resource "terraform_data" "client" {
			provisioner "local-exec" {
				command     = "printf %s \"$SECRET\" > secret"
				environment = { SECRET = ephemeral.andyx_token.it.secret }
			}
		}`)
	logHoldsNone := traced(t, cli)
	cli.Plan("-out=saved").OK() // the scope does not exist yet
	cli.Apply("saved").OK()
	secret := cli.ReadFile("secret")
	equal(t, "length of the secret", len(secret), 88)
	equal(t, "state holds it", strings.Contains(cli.ReadFile("terraform.tfstate"), secret), false)
	equal(t, "tokens issued", len(acctest.Read[[]struct{}](n, harness.Route(n.Tenant)+"/tokens")), 1)
	equal(t, "live tokens", len(n.ActiveKeys(n.Tenant)), 0)
	logHoldsNone(secret)
	cli.ReadOnlyPlan().Fails("admin role")

	cli.Plan("-out=saved").OK()
	issued := acctest.Read[[]struct{ Key string }](n, harness.Route(n.Tenant)+"/tokens")
	equal(t, "tokens issued after a plan too", len(issued), 2)
	saved := cli.ReadFile("saved")
	archive, err := zip.NewReader(strings.NewReader(saved), int64(len(saved)))
	n.Check(err)
	for _, name := range []string{"tfplan", "tfstate", "tfstate-prev"} {
		content, err := fs.ReadFile(archive, name)
		n.Check(err)
		equal(t, name+" holds the token", strings.Contains(string(content), issued[1].Key), false)
	}

	// The CLI does not close it when what uses it fails.
	cli.Configure(strings.Replace(cli.ReadFile("main.tf"), "> secret", "; exit 1", 1)).Apply("-replace=terraform_data.client").Fails("local-exec")
	equal(t, "live tokens after a failed run", len(n.ActiveKeys(n.Tenant)), 0)
}

func TestTriggersAddedAfterTheImportsOwnApplyRotate(t *testing.T) {
	const triggers = `rotation_triggers = { leak = "1" }`
	for _, expiry := range []string{`expires_at = "2099-01-01T00:00:00Z"`, `valid_for = "90d"`} {
		t.Run(expiry, func(t *testing.T) {
			n := acctest.Sandbox(t, sandbox.Recorded)
			key := n.IssueToken("default", `{"expireDate":"2099-01-01T00:00:00Z","roles":["Produce"]}`)
			acctest.NewCLI(t, n).Configure(defaultToken(expiry, triggers), importBlock(token, "default/"+key)).Apply().OK()
			equal(t, "triggers in the import's own apply keep it", fmt.Sprint(n.ActiveKeys("default")), "["+key+"]")

			cli := applied(t, n, defaultToken(expiry), importBlock(token, "default/"+key))
			cli.Configure(defaultToken(expiry, triggers)).Apply().Plans(acctest.Changes{token: "replace"})
			equal(t, "live keys", fmt.Sprint(n.ActiveKeys("default")), "["+stateText(t, cli, "key")+"]")
		})
	}
}

func TestATokenAboutToExpireIsFoundUnlessThePlanReplacesIt(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	cli := acctest.NewCLI(t, n).Configure(defaultToken(`valid_for = "30d"`))
	cli.SetClock(newYear)
	cli.Apply().OK()
	cli.SetClock(newYear.AddDate(0, 0, 30).Add(-10 * time.Minute))
	cli.ReadOnlyPlan().Plans(nil).WarningCount(1).Warns("expires in 10m [token-expiring]", "rotate_before")
	cli.Configure(defaultToken(`valid_for = "30d"`, `rotate_before = "1d"`)).ReadOnlyPlan().WarningCount(1).Warns("will be rotated")
}
