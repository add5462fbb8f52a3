package provider_test

import (
	"strings"
	"testing"
	"time"

	"terraform-provider-andyx/internal/acctest"
	"terraform-provider-andyx/internal/sandbox"
)

// meshProduct uses only the inputs of 0.1.0, and leaves initial_position out.
const meshProduct = `tenant = { id = "default", authorization_enabled = false }
product = { name = "p", components = { c = { topics = { t = { producers = { a = {} }, subscriptions = { b = {} } } } } } }
`

func dataMesh(t *testing.T, n *acctest.Node) *acctest.CLI {
	t.Helper()
	cli := acctest.NewCLI(t, n).Load(examples + "data-mesh")
	cli.Write("terraform.tfvars", meshProduct)
	cli.Run("get").OK()
	return cli
}

func TestTheDataMeshModulePassesItsOwnTests(t *testing.T) {
	output := testInSandbox(t, "data-mesh", "product.tftest.hcl", "")
	if !strings.Contains(output, "13 passed, 0 failed") || strings.Contains(output, "[destroyed]") || strings.Contains(output, "[token-revoked]") {
		t.Error(output)
	}
}

func TestTheDataMeshModuleKeepsItsReleasedAddressesAndValues(t *testing.T) {
	cli := dataMesh(t, acctest.Sandbox(t, sandbox.Recorded))
	cli.Apply().Plans(acctest.Changes{
		`andyx_product.this`:                               "create",
		`andyx_component.this["c"]`:                        "create",
		`andyx_topic.this["c/t"]`:                          "create",
		`andyx_producer.this["c/t/a"]`:                     "create",
		`andyx_subscription.this["c/t/b"]`:                 "create",
		`andyx_token.this["producer:c/t/a:component"]`:     "create",
		`andyx_token.this["subscription:c/t/b:component"]`: "create",
	}).HasOutput("topics", `{"c/t": "andyx://default/p/c/t"}`).HasOutput("connections", `{
		"producer:c/t/a": {"tenant": "default", "product": "p", "component": "c", "topic": "t", "name": "a", "access_mode": "single"},
		"subscription:c/t/b": {"tenant": "default", "product": "p", "component": "c", "topic": "t", "name": "b",
			"type": "failover", "mode": "resilient", "initial_position": "earliest"}}`)
	token := cli.State()["andyx_token.this"]
	equal(t, "description", token.Attribute("description"), `"p producer:c/t/a"`)
	equal(t, "keep_previous", token.Attribute("keep_previous"), "null")
}

func TestTheDataMeshModuleCanKeepThePreviousTokens(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	cli := dataMesh(t, n)
	cli.Write("terraform.tfvars", meshProduct+`tokens = { keep_previous = true }`)
	cli.Apply().OK()
	cli.SetClock(time.Now().AddDate(0, 0, 80))
	cli.Apply().OK()
	equal(t, "live tokens of two clients after a rotation", len(n.ActiveKeys("default/p/c")), 4)
}

func TestTheDataMeshModuleSubscribesToATopicOfAnotherState(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	n.Fill("retail/shop/orders/placed")
	cli := dataMesh(t, n)
	cli.Write("terraform.tfvars", meshProduct+`external_topics = { "retail/shop/orders/placed" = {
		required_tokens = ["retail", "retail/shop/orders"], subscriptions = { b = { initial_position = "latest" } } } }`)
	cli.Apply().OK()
	for scope, want := range map[string]int{"default": 0, "retail": 1, "retail/shop": 0, "retail/shop/orders": 1} {
		equal(t, "live tokens of "+scope, len(n.ActiveKeys(scope)), want)
	}
	cli.ReadOnlyPlan().Plans(nil)
}

func TestTheDataMeshModuleRefusesBadInput(t *testing.T) {
	cli := dataMesh(t, acctest.Sandbox(t, sandbox.Recorded))
	external := func(topic, tokens string) string {
		return `external_topics={"` + topic + `"={required_tokens=[` + tokens + `],subscriptions={s={initial_position="latest"}}}}`
	}
	for input, says := range map[string]string{
		`tokens={always_issue=["topic"]}`:                     "tokens.always_issue may hold only",
		external("orders/placed", ""):                         "must be a topic's full id",
		external("default/shop/orders/placed", `"default/s"`): "required_tokens may hold only",
		external("default/p/c/t", ""):                         "belongs to this product",
	} {
		cli.ReadOnlyPlan("-var=" + input).Fails(says)
	}
}
