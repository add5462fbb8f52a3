package provider_test

import (
	"fmt"
	"strings"
	"testing"

	"terraform-provider-andyx/internal/acctest"
	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/sandbox"
)

// refusal is a block whose last argument is wrong, and what its error must say.
type refusal struct{ block, valid, wrong, says string }

// checkRefusals validates all the blocks at once. Each must get one error, on the line of its wrong argument.
func checkRefusals(t *testing.T, refusals []refusal) {
	t.Helper()
	n := acctest.Sandbox(t, sandbox.Recorded)
	var config []string
	for i, r := range refusals {
		config = append(config, fmt.Sprintf("%s \"r%d\" {\n%s\n%s # r%[2]d.\n}", r.block, i, r.valid, r.wrong))
	}
	result := acctest.NewCLI(t, n).Configure(config...).Run("validate", "-json")
	for i, r := range refusals {
		result.Fails(fmt.Sprintf("# r%d.", i), r.says)
	}
	equal(t, "errors", len(result.Errors), len(refusals))
	equal(t, "requests", len(n.Requests()), 0)
}

func TestValidatePointsAtTheAttributeOffline(t *testing.T) {
	const (
		aTenant, aTopic   = `resource "andyx_tenant"`, `resource "andyx_topic"`
		aToken            = `resource "andyx_token"`
		expiring, granted = "valid_for = \"1d\"\n", "scope_id = \"a/b\"\nroles = [\"produce\"]"
		named             = `name = "x"`
		inComponent       = named + "\ncomponent_id = \"a/b/c\""
		inTopic           = named + "\ntopic_id = \"a/b/c/d\""
	)
	long := strings.Repeat("x", 125)
	checkRefusals(t, []refusal{
		{aTenant, named, `retention = { soft_ttl = "1w", hard_ttl = "167h" }`, "soft_ttl (7d) is longer than hard_ttl (6d23h)"},
		{aTenant, named, `retention = { soft_ttl = 60 }`, "no unit"},
		{aTenant, named, `retention = { hard_ttl = "1.5d" }`, "Invalid retention.hard_ttl"},
		{aTenant, named, `retention = { hard_ttl = "0m" }`, "expire immediately"},
		{aTenant, named, `retention = { hard_ttl = "6000w" }`, "100 years"},
		{aTenant, named, `retention = {}`, "set at least one"},
		{aTenant, "", `name = "a;b"`, "stop it from starting again"},
		{aTenant, "", `name = "a:b"`, "wrong topic"},
		{aTenant, "", `name = ".."`, "another route"},
		{aTenant, "", `name = "shop\n"`, "control character"},
		{aTenant, "", `name = "` + long + `1234"`, "129 bytes"},
		{aTopic, `component_id = "` + long + "/" + long + `/c"`, `name = "abc"`, "257 bytes"},
		{aTopic, named, `component_id = "a/b"`, "id of a product"},
		{aTopic, named, `component_id = "a;b/c/d"`, "stop it from starting again"},
		{aTopic, inComponent, `description = "` + strings.Repeat("é", 1200) + `"`, "7200 bytes"},
		{aTopic, inComponent, `storage = { write_buffer_size_bytes = -1 }`, "negative"},
		{aTopic, inComponent, `storage = { max_background_flushes = 257 }`, "would start 257 threads"},
		{aTopic, inComponent, `storage = { max_write_buffer_number = 2147483648 }`, "32-bit"},
		{`resource "andyx_producer"`, inTopic, `access_mode = "exclusive"`, `"single", "multiple"`},
		{`resource "andyx_subscription"`, inTopic, `type = "key_shared"`, `"unique", "failover", "shared"`},
		{`resource "andyx_subscription"`, inTopic + "\ntype = \"shared\"", `mode = "x"`, `"resilient", "non_resilient"`},
		{`resource "andyx_subscription"`, inTopic + "\ntype = \"shared\"", `initial_position = "x"`, `"earliest", "latest"`},
		{aToken, expiring + "scope_id = \"a\"", `roles = []`, "at least one"},
		{aToken, expiring + "scope_id = \"a\"", `roles = ["produce", "admin"]`, `"produce", "consume"`},
		{aToken, expiring + "roles = [\"produce\"]", `scope_id = "a/b/c/d"`, "id of a topic"},
		{aToken, expiring + granted, `issued_for = "checkout"`, "Only a component's token"},
		{aToken, granted + "\nexpires_at = \"2099-01-01T00:00:00Z\"", `valid_for = "1d"`, "exactly one"},
		{aToken, granted, `expires_at = "2099-01-01"`, "RFC 3339"},
		{aToken, granted + "\nexpires_at = \"2099-01-01T00:00:00Z\"", `rotate_before = "1d"`, "needs valid_for"},
		{aToken, expiring + granted, `keep_previous = true`, "needs rotate_before"},
		{aToken, expiring + granted, `rotate_before = "24h"`, "not shorter"},
		{`data "andyx_topic"`, "", `id = "a/b/c/d/e"`, "producer or subscription"},
	})
}

func unknown(value string) string {
	return fmt.Sprintf("resource \"terraform_data\" \"later\" {\ninput = %s\n}\n", value)
}

func TestUnknownValuesPassAndAreCheckedOnceKnown(t *testing.T) {
	for name, c := range map[string]struct {
		kind                      andyx.Kind
		argument, good, bad, says string
	}{
		"name":      {andyx.Topic, "name = %s", `"fine"`, `"a;b"`, "starting again"},
		"one TTL":   {andyx.Product, `retention = { soft_ttl = %s, hard_ttl = "1d" }`, `"1h"`, `"2d"`, "longer than hard_ttl"},
		"retention": {andyx.Product, "retention = %s", `{ hard_ttl = "1d" }`, `{ hard_ttl = "1" }`, "no unit"},
		"storage":   {andyx.Topic, "storage = %s", "{ max_background_flushes = 2 }", "{ max_background_flushes = 999 }", "threads"},
		"enum":      {andyx.Producer, "access_mode = %s", `"Multiple"`, `"many"`, "not allowed"},
	} {
		t.Run(name, func(t *testing.T) {
			n := acctest.Sandbox(t, sandbox.Recorded)
			config := stack{c.kind: fmt.Sprintf(c.argument, "terraform_data.later.output")}.hcl(n)
			cli := acctest.NewCLI(t, n).Configure(config, unknown(c.bad))
			cli.Plan().OK()
			cli.Apply().Fails(c.says)
			cli.Configure(config, unknown(c.good)).Apply().OK()
			cli.Plan().Empty()
		})
	}
}

func TestAnUnknownEndpointPlansWithoutContactingAnything(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	cli := acctest.NewCLI(t, n).Configure(unknown(fmt.Sprintf("%q", n.Endpoint+"/api/v3/")),
		`provider "andyx" { endpoint = terraform_data.later.output }`, everything.hcl(n))
	want := all("create")
	want["terraform_data.later"] = "create"
	cli.Plan().Plans(want)
	equal(t, "requests", len(n.Requests()), 0)
	cli.Apply().OK()
	cli.Plan().Empty()
	cli.Plan("-replace=terraform_data.later").Plans(acctest.Changes{"terraform_data.later": "replace"}).Warns("not refreshed")
}

func TestMissingProviderArgumentsAreNamedWithTheirVariables(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	cli := acctest.NewCLI(t, n).Configure(`provider "andyx" { request_timeout = 30 }`, stack{}.hcl(n))
	cli.Connect("", "admin", "pass:word")
	cli.Plan().Fails("endpoint (or ANDYX_ENDPOINT) is not set").Fails("password", "login can never succeed").Fails("request_timeout", "with its unit")
}
