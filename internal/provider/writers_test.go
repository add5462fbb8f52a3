package provider_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"terraform-provider-andyx/internal/acctest"
	"terraform-provider-andyx/internal/harness"
	"terraform-provider-andyx/internal/sandbox"
)

// The sandbox fails the test if two writes overlap.
func TestTwoAliasesInEachOfTwoRunsNeverOverlap(t *testing.T) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	n.Fill("default/shop/orders")
	var runs sync.WaitGroup
	for _, name := range []string{"first", "second"} {
		var config []string
		for alias, endpoint := range map[string]string{"a": n.Endpoint, "b": strings.Replace(n.Endpoint, "127.0.0.1", "localhost", 1) + "/api/v3"} {
			config = append(config, fmt.Sprintf(`provider "andyx" {
				alias = %q
				endpoint = %q
			}
			resource "andyx_topic" %[1]q {
				provider = andyx.%[1]s
				count = 25
				component_id = "default/shop/orders"
				name = "%[3]s-%[1]s-${count.index}"
			}`, alias, endpoint, name))
		}
		cli := acctest.NewCLI(t, n).Configure(config...)
		cli.Setenv("TMPDIR", t.TempDir())
		runs.Go(func() {
			if result := cli.Apply(); result.Code != 0 {
				t.Error(result.Errors)
			}
		})
	}
	runs.Wait()
	equal(t, "topics", len(acctest.Read[[]string](n, harness.Route("default/shop/orders")+"/topics")), 100)
}
