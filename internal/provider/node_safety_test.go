package provider_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"terraform-provider-andyx/internal/acctest"
	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/sandbox"
)

// topicsNamed declares topics in default/shop/orders.
func topicsNamed(names ...string) (config string) {
	for i, name := range names {
		config += fmt.Sprintf("resource \"andyx_topic\" \"t%d\" {\ncomponent_id = \"default/shop/orders\"\nname = %q\n}\n", i, name)
	}
	return config
}

func TestANewTopicIsNeverNamedTokens(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	cli := acctest.NewCLI(t, n)
	cli.Configure(stack{andyx.Topic: `name = "Tokens"`}.hcl(n)).Plan().Fails(`cannot be named "Tokens"`, "another name")
	cli.Configure(stack{andyx.Component: `name = "tokens"`}.hcl(n)).Apply().OK()
	cli.Configure(stack{andyx.Component: `name = "tokens"`, andyx.Topic: `name = "tokens"`}.hcl(n)).Plan().Fails(`cannot be named "tokens"`)
}

func TestATopicNamedTokensThatExistsCanBeManaged(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	id := stackID(n, andyx.Component) + "/tokens"
	n.Fill(id)
	repair := []string{"data/store/" + id, "mkdir -p logs messages"}
	named := stack{andyx.Topic: `name = "tokens"`}
	cli := acctest.NewCLI(t, n).Configure(n.Provider(adopt), named.hcl(n), importBlock(topic, id))
	cli.Apply().OK().Warns(repair...)
	cli.Configure(named.with(andyx.Topic, `name = "tokens"`, `description = "new"`).hcl(n)).Apply().Plans(acctest.Changes{topic: "update"}).Warns(repair...)
	cli.Apply("-destroy").Plans(all("delete")).Warns(repair...)
}

func TestANameThatDiffersOnlyInCaseGetsAWarning(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	n.Fill("default/shop/orders/placed")
	acctest.NewCLI(t, n).Configure(topicsNamed("Placed", "paid", "PAID", "other")).Plan().WarningCount(2).
		Warns(`Placed" differs from "placed" only in letter case`).Warns(`paid"`, `PAID"`, "only in letter case")
}

// The sandbox fails the test if a write follows the failed insert.
func TestAnEmpty500EndsTheRunsWritesAndGivesTheStepsOnce(t *testing.T) {
	for _, stored := range []bool{false, true} {
		t.Run(fmt.Sprint("stored ", stored), func(t *testing.T) {
			n := acctest.Sandbox(t, sandbox.Recorded)
			n.Fill("default/shop/orders")
			n.Inject(sandbox.Fault{Method: http.MethodPost, Times: 1, Status: 500, Apply: stored})
			cli := acctest.NewCLI(t, n).Configure(topicsNamed("a", "b", "c"))
			result := cli.Apply().Fails("Skipped", "no more writes")
			equal(t, "writes", len(n.Writes()), 1)
			equal(t, "times that the steps are given", strings.Count(result.Output, "4. Restart the node"), 1)
			if stored {
				result.Warns("but stored the change", "1. Stop every writer")
				equal(t, "resources in state", len(cli.State()), 1)
			} else {
				result.Fails("Could not create topic", "1. Stop every writer")
			}
			n.Restart()
			cli.Apply().OK()
			cli.Plan().Empty()
		})
	}
}
