package provider_test

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"terraform-provider-andyx/internal/acctest"
	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/sandbox"
)

const createFirst = "lifecycle { create_before_destroy = true }"

var refuseRetention = sandbox.Fault{Method: http.MethodPost, Path: "/retentions$", Status: http.StatusBadRequest, Body: `"refused"`}

func sameState(t *testing.T, got, want map[string]acctest.Instance) {
	t.Helper()
	equal(t, "resources in state", len(got), len(want))
	for address, instance := range want {
		for name := range instance.Attributes {
			equal(t, address+"."+name, got[address].Attribute(name), instance.Attribute(name))
		}
	}
}

func deletes(n *acctest.Node) int {
	return len(slices.DeleteFunc(n.Writes(), func(write string) bool { return !strings.HasPrefix(write, "DELETE") }))
}

func TestAFaultDuringRefreshIsAnErrorAndKeepsState(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	cli := applied(t, n, everything.hcl(n))
	want := cli.State()
	cli.Setenv("ANDYX_REQUEST_TIMEOUT", "1s")
	cli.Setenv("ANDYX_MAX_RETRIES", "0")
	for says, fault := range map[string]sandbox.Fault{
		"password is wrong":       {Status: 401},
		"neither role":            {Status: 403},
		`503 with "busy"`:         {Status: 503, Body: "busy"},
		"timed out":               {Delay: time.Hour},
		"switched off":            {Status: 404},
		"wrong path":              {Status: 404, Body: "<html>Not Found</html>"},
		"login page":              {Status: 200, Body: "<html>Log in</html>"},
		"truncates its responses": {Truncate: true},
	} {
		fault.Path = "/topics/placed"
		n.ClearFaults()
		n.Inject(fault)
		cli.Apply().Fails("Could not read topic", "GET "+n.Endpoint, says)
		sameState(t, cli.State(), want)
	}
}

func TestAHalfMadeObjectIsKeptAndThenFinished(t *testing.T) {
	for _, behavior := range []sandbox.Behavior{sandbox.Recorded, sandbox.Documented} {
		t.Run(string(behavior), func(t *testing.T) {
			n := acctest.Sandbox(t, behavior)
			cli := acctest.NewCLI(t, n).Configure(stack{andyx.Product: "retention = { hard_ttl = \"1h\" }\ndeletion_protection = true"}.hcl(n))
			n.Inject(refuseRetention)
			for range 2 { // the second time it is the replacement that fails
				cli.Apply().Fails("Could not finish creating product", "refused")
				half := cli.State()[product]
				equal(t, "status", half.Status, "tainted")
				equal(t, "retention", half.Attribute("retention"), "null")
				equal(t, "protection", half.Attribute("deletion_protection"), "false")
			}
			n.ClearFaults()
			result := cli.Apply().OK()
			if behavior == sandbox.Recorded {
				result.Warns("reused", "messages are still there")
			}
			n.Check(nodeKeeps(n, andyx.Product, acctest.TTLs{acctest.Hard: 60})())
			equal(t, "protection", cli.State()[product].Attribute("deletion_protection"), "true")
			cli.Plan().Empty()
		})
	}
}

func TestAnObjectThatAFailedApplyLeftDeposedIsAdopted(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	cli := applied(t, n, stack{andyx.Tenant: createFirst}.downTo(n, andyx.Tenant))
	cli.Run("taint", tenant).OK()
	cli.Plan("-refresh=false").OK()
	cli.Apply().Fails("exists already", "ANDYX_ADOPT_EXISTING=true")
	cli.Plan().Fails("deposed", "terraform state rm")
	cli.Run("state", "rm", tenant).OK()
	cli.Setenv("ANDYX_ADOPT_EXISTING", "true")
	cli.Apply().OK()
	cli.Plan().Empty()
	equal(t, "it was sent a delete", n.Deleted(sandbox.Tenant, n.Tenant), false)
}

func TestCreateBeforeDestroyPointsToUntaint(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	cli := acctest.NewCLI(t, n).Configure(stack{andyx.Tenant: "retention = { hard_ttl = \"1h\" }\n" + createFirst}.downTo(n, andyx.Tenant))
	n.Inject(refuseRetention)
	cli.Apply().Fails("refused")
	n.ClearFaults()
	cli.Plan().Warns("exists already", "create_before_destroy", "terraform untaint")
	cli.Run("untaint", tenant).OK()
	cli.Apply().Plans(acctest.Changes{tenant: "update"})
	n.Check(nodeKeeps(n, andyx.Tenant, acctest.TTLs{acctest.Hard: 60})())
}

func TestARunNeverDeletesWhatItHasJustAdopted(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Documented)
	cli := applied(t, n, n.Provider(adopt), stack{andyx.Topic: createFirst}.downTo(n, andyx.Topic))
	cli.Apply("-replace=" + topic).OK().Warns("was not deleted")
	equal(t, "deletes", deletes(n), 0)
	cli.Plan().Empty()
}

func TestAnUpdateThatFailsHalfwayRecordsWhatHappened(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	cli := warningOnly(applied(t, n, stack{}.hcl(n)))
	fault := refuseRetention
	fault.Skip = 1
	n.Inject(fault)
	cli.Configure(stack{andyx.Product: "description = \"new\"\nretention = { soft_ttl = \"60m\", hard_ttl = \"2h\" }"}.hcl(n))
	cli.Apply().Fails("Could not update product", "refused")
	equal(t, "description", cli.State()[product].Attribute("description"), `"new"`)
	equal(t, "retention", cli.State()[product].Attribute("retention"), `{"hard_ttl":null,"soft_ttl":"60m"}`)
	n.ClearFaults()
	cli.Apply("-refresh=false").Plans(acctest.Changes{product: "update"})
	cli.Plan().Empty()
}

func TestAnObjectCreatedBetweenPlanAndApplyIsReported(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	cli := applied(t, n, stack{}.downTo(n, andyx.Component))
	cli.Configure(stack{andyx.Topic: `description = "mine"`}.downTo(n, andyx.Topic)).Plan("-out=saved").OK()
	n.Fill(stackID(n, andyx.Topic))
	n.ResetRequests()
	cli.Apply("saved").Fails(`placed" exists already`)
	equal(t, "writes", len(n.Writes()), 0)
}

func TestADamagedObjectIsNamedWithItsRepair(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	damaged := []string{"damaged", "two writes reached the node at once", "will not start again", "DELETE FROM Topics"}
	config := everything.downTo(n, andyx.Topic)
	cli := acctest.NewCLI(t, n).Configure(config)
	n.Inject(sandbox.Fault{Method: http.MethodPost, Path: "/placed$", Times: 1, Status: 500, Apply: true, Damage: true})
	cli.Apply().Fails(damaged...)
	acctest.NewCLI(t, n).Configure(
		fmt.Sprintf("resource \"andyx_topic\" \"it\" {\ncomponent_id = %q\nname = \"placed\"\n}", stackID(n, andyx.Component)),
		importBlock(topic, stackID(n, andyx.Topic))).Plan().Fails(append(damaged, "Could not import")...)

	n.Check(n.Remove(sandbox.Topic, stackID(n, andyx.Topic))) // the repair
	cli.Apply().Plans(acctest.Changes{topic: "create"})

	want := cli.State()
	n.Check(n.Damage(sandbox.Component, stackID(n, andyx.Component)))
	cli.Apply().Plans(nil).Warns(damaged...)
	sameState(t, cli.State(), want)
	cli.Apply("-destroy").OK().Warns("damaged, and stays on the node")
}

func TestCtrlCKeepsWhatWasWritten(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	cli := acctest.NewCLI(t, n).Configure(everything.hcl(n))
	apply := cli.Command(t.Context(), "apply", "-json", "-auto-approve")
	started := make(chan *os.Process, 1)
	n.Inject(sandbox.Fault{
		Method: http.MethodPost, Path: "/retentions$", Status: 429, Header: http.Header{"Retry-After": {"100"}}, Times: 1,
		Before: func() { _ = (<-started).Signal(os.Interrupt) },
	})
	n.Check(apply.Start())
	started <- apply.Process
	equal(t, "the apply failed", apply.Wait() != nil, true)
	equal(t, "status", cli.State()[tenant].Status, "tainted")
	equal(t, "writes", len(n.Writes()), 2)
	cli.Apply().OK()
	cli.Plan().Empty()
}

// traced makes the CLI and the provider log everything, and returns a check that no secret was logged.
func traced(t *testing.T, cli *acctest.CLI) func(secrets ...string) {
	cli.Setenv("TF_LOG", "TRACE")
	cli.Setenv("TF_LOG_PATH", filepath.Join(cli.Dir, "trace.log"))
	return func(secrets ...string) {
		t.Helper()
		log := cli.ReadFile("trace.log")
		equal(t, "requests were logged", strings.Contains(log, "Andy X answered"), true)
		for _, secret := range secrets {
			equal(t, "the log holds "+secret, strings.Contains(log, secret), false)
		}
	}
}

func TestNoSecretReachesALogOrAnError(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	const password, key = "p4ss&w0rd", "g4tew4y-k3y"
	basic := func(password string) string { return base64.StdEncoding.EncodeToString([]byte("admin:" + password)) }
	secrets := []string{"p4ss", key, basic(password), basic("admin")}
	cli := acctest.NewCLI(t, n).Configure(`provider "andyx" { headers = { X-Key = "Bearer `+key+`" } }`, everything.hcl(n))
	logHoldsNone := traced(t, cli)
	cli.Apply().OK()

	cli.Connect(n.Endpoint, "admin", password)
	n.Inject(sandbox.Fault{Status: 400, Body: fmt.Sprintf("refused Basic %s, p4ss&amp;w0rd, %s and %s", basic(password), password, key)})
	output := cli.Plan().Fails("refused Basic ***").Output
	for _, secret := range secrets {
		equal(t, "the output holds "+secret, strings.Contains(output, secret), false)
	}
	logHoldsNone(secrets...)
}

func TestAGatewayThatFindsNothingEmptiesNoState(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	cli := applied(t, n, stack{}.hcl(n), defaultToken(`valid_for = "9d"`))
	want := cli.State()
	n.Inject(sandbox.Fault{Status: 404, Body: `"Not Found"`})
	cli.Apply("-refresh-only").Fails("a request that every Andy X node serves", "gateway")
	cli.Apply("-destroy", "-refresh=false").Fails("a request that every Andy X node serves")
	sameState(t, cli.State(), want)
}

func notFound(path string, times int) sandbox.Fault {
	return sandbox.Fault{Method: http.MethodGet, Path: path, Times: times, Status: http.StatusNotFound, Body: `"Not Found"`}
}

func TestAFalse404DropsNothingFromTheState(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	cli := applied(t, n, stack{}.downTo(n, andyx.Topic), defaultToken(`valid_for = "9d"`))
	want := cli.State()
	for _, route := range []string{"/placed$", "/placed/settings$", "/orders/retentions$", "/tokens/."} {
		n.Inject(notFound(route, 1))
		cli.Apply("-refresh-only").OK()
		sameState(t, cli.State(), want)
		n.Inject(notFound(route, 0))
		cli.Apply("-refresh-only").Fails("Could not read", "still lists it")
		sameState(t, cli.State(), want)
		n.ClearFaults()
	}
}

func TestAFalse404LeavesNoDestroyedTokenLive(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	cli := applied(t, n, defaultToken(`valid_for = "9d"`))
	want := cli.State()
	n.Inject(notFound("/tokens/.", 0))
	cli.Apply("-destroy", "-refresh=false").Fails("still lists it")
	sameState(t, cli.State(), want)
	n.ClearFaults()
	n.Inject(notFound("/tokens/.", 1))
	cli.Apply("-destroy", "-refresh=false").OK()
	equal(t, "live tokens", len(n.ActiveKeys("default")), 0)
}

func TestTheWayOutForAProtectedDeposedObjectWorks(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	config := func(name string) string {
		return stack{}.with(andyx.Product, "deletion_protection = true", createFirst, `name = "`+name+`"`).downTo(n, andyx.Product)
	}
	cli := applied(t, n, config("old"))
	cli.Run("taint", product).OK()
	wayOut := []string{"deposed", "terraform state rm ADDRESS", "terraform import ADDRESS NEW_ID"}
	cli.Configure(config("new")).Apply().Fails(wayOut...)
	cli.Apply().Fails(wayOut...)
	cli.Run("state", "rm", product).OK()
	cli.Run("import", product, n.Tenant+"/new").OK()
	cli.Apply().OK()
	cli.Plan().Empty()
}

func TestOneFailedListFailsOneResource(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	n.Fill("default/shop/orders")
	n.Inject(sandbox.Fault{Path: "/topics$", Times: 1, Status: 403})
	result := acctest.NewCLI(t, n).Configure(topicsNamed("a", "b", "c")).Plan("-parallelism=1").Fails("403")
	equal(t, "errors", len(result.Errors), 1)
}

func TestNoMessageQuotesADescription(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	described := func(kind andyx.Kind, text string) string {
		return stack{kind: fmt.Sprintf("description = sensitive(base64decode(%q))", base64.StdEncoding.EncodeToString([]byte(text)))}.downTo(n, andyx.Component)
	}
	cli := applied(t, n, described(andyx.Component, "s3cret one"))
	output := cli.Configure(described(andyx.Component, "s3cret two")).Plan().Fails("description differs").Output
	output += acctest.NewCLI(t, n).Configure(n.Provider("adopt_existing = true"), described(andyx.Component, "s3cret two")).Plan().Warns("cannot change description").Output
	n.Inject(sandbox.Fault{Method: http.MethodPut, Status: 400, Body: "refused ?description=s3cret%20three"})
	output += cli.Configure(described(andyx.Product, "s3cret three")).Apply().Fails("refused").Output
	n.Inject(sandbox.Fault{Path: "/orders$", Truncate: true})
	output += cli.Plan().Fails("not shown").Output
	equal(t, "a description is quoted in "+output, strings.Contains(output, "s3cret"), false)
}
