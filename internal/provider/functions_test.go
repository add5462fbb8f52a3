package provider_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/knownvalue"
	"github.com/hashicorp/terraform-plugin-testing/statecheck"

	"terraform-provider-andyx/internal/acctest"
	"terraform-provider-andyx/internal/sandbox"
)

func outputs(calls []string) (config string) {
	for i, call := range calls {
		config += fmt.Sprintf("output \"o%d\" { value = provider::andyx::%s }\n", i, call)
	}
	return config
}

func TestFunctionsGiveTheirValues(t *testing.T) {
	acctest.Needs(t, acctest.Functions)
	const (
		none = `{"soft_ttl":null,"soft_ttl_minutes":null,"hard_ttl":null,"hard_ttl_minutes":null}`
		week = `{"soft_ttl":"7d","soft_ttl_minutes":10080,"hard_ttl":null,"hard_ttl_minutes":null}`
	)
	var calls, wants []string
	for call, want := range map[string]string{
		`ttl_minutes("1d12h")`: "2160",
		`parse_id("andyx://a/b/")`: `{"id":"a/b","uri":"andyx://a/b","name":"b","parent_id":"a",
			"tenant":"a","product":"b","component":null,"topic":null}`,
		`parse_id("a/b/c/d/e")`: `{"id":"a/b/c/d/e","uri":"andyx://a/b/c/d/e","name":"e","parent_id":"a/b/c/d",
			"tenant":"a","product":"b","component":"c","topic":"d"}`,
		`effective_retention([null, null, null])`:                                                            none,
		`effective_retention({ hard_ttl = "30d" }, { soft_ttl = "1w" }, false ? { soft_ttl = "1m" } : null)`: week,
		`effective_retention([{ hard_ttl = "1d" }, null, { soft_ttl = "168h" }])`:                            week,
		`effective_retention({ soft_ttl = "7d", hard_ttl = null }, {})`:                                      week,
		`effective_retention(tomap({ hard_ttl = "0m" })).hard_ttl_minutes`:                                   "0",
	} {
		calls, wants = append(calls, call), append(wants, want)
	}
	result := acctest.NewCLI(t, acctest.Sandbox(t, sandbox.Recorded)).Configure(outputs(calls)).Apply()
	for i, want := range wants {
		result.HasOutput(fmt.Sprint("o", i), want)
	}
}

func TestFunctionsNameWhatIsWrong(t *testing.T) {
	acctest.Needs(t, acctest.Functions)
	acctest.NewCLI(t, acctest.Sandbox(t, sandbox.Recorded)).Configure(outputs([]string{
		`ttl_minutes("1y")`, `parse_id("a//c")`, `effective_retention([null, { hard_tll = "1d" }])`,
		`effective_retention({ soft_ttl = 60 })`, `effective_retention("7d")`,
	})).Plan().Fails("is not a TTL").Fails("a name is empty").Fails(`level 2: it has "hard_tll"`).Fails("no unit").Fails("not a retention")
}

func TestAccTheNodeReportsItself(t *testing.T) {
	n := acctest.AnyNode(t)
	const node = "data.andyx_node.it"
	cluster := acctest.Read[struct{ Name, Status string }](n, "/clusters")
	runSteps(t, resource.TestStep{
		Config: n.Provider() + `data "andyx_node" "it" {}`,
		ConfigStateChecks: []statecheck.StateCheck{
			has(node, "version", text(acctest.Read[struct{ Version string }](n, "/node/version").Version)),
			has(node, "role", text("admin")),
			has(node, "cluster_name", text(cluster.Name)),
			has(node, "cluster_status", text(cluster.Status)),
			has(node, "nodes", knownvalue.SetPartial([]knownvalue.Check{knownvalue.ObjectPartial(map[string]knownvalue.Check{
				"id": text(acctest.Read[struct{ NodeID string }](n, "/clusters/nodes/current").NodeID), "local": knownvalue.Bool(true),
			})})),
		},
	})
}

func TestTheClustersPasswordsGoNowhere(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	const secret = "clust3r-s3cret"
	cluster := strings.Replace(string(n.OutOfBand(http.MethodGet, "/clusters", "")), `"password":"admin"`, `"password":"`+secret+`"`, 1)
	equal(t, "the answer holds it", strings.Contains(cluster, secret), true)
	cli := acctest.NewCLI(t, n).Configure(`data "andyx_node" "it" {}`)
	logHoldsNone := traced(t, cli)
	n.Inject(sandbox.Fault{Path: "/clusters$", Status: 200, Body: cluster, Times: 1})
	cli.Apply().OK()
	n.Inject(sandbox.Fault{Path: "/clusters$", Status: 200, Body: cluster[strings.Index(cluster, "password"):]})
	output := cli.Plan().Fails("not shown").Output
	equal(t, "state or an error holds it", strings.Contains(cli.ReadFile("terraform.tfstate")+output, secret), false)
	logHoldsNone(secret)
}
