package provider_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"terraform-provider-andyx/internal/acctest"
	"terraform-provider-andyx/internal/sandbox"
)

// The fixtures are never rewritten: a new schema version gets a directory of its own.
func TestStateOfSchemaVersion0OpensWholeAndPlansClean(t *testing.T) {
	t.Run("from Terraform 1.5.7", func(t *testing.T) { checkStateFixture(t, "without-identity.json") })
	t.Run("from Terraform 1.15.5", func(t *testing.T) {
		acctest.Needs(t, acctest.Identity)
		checkStateFixture(t, "with-identity.json")
	})
}

func checkStateFixture(t *testing.T, file string) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	fixture, err := os.ReadFile("testdata/state-v0/" + file)
	n.Check(err)
	cli := acctest.NewCLI(t, n).Load("testdata/state-v0")
	cli.Write("terraform.tfstate", string(fixture))
	oldKey, written := stateText(t, cli, "key"), cli.State()
	equal(t, "resources in the fixture", len(written), strings.Count(cli.ReadFile("main.tf"), "resource \""))
	expiry, err := time.Parse(time.RFC3339, stateText(t, cli, "expires_at"))
	n.Check(err)
	cli.SetClock(expiry.Add(-90 * 24 * time.Hour))

	// The same configuration fills the node, which picks its own key and times.
	cli.Write("terraform.tfstate", "")
	cli.Apply().OK()
	node := cli.State()
	cli.Write("terraform.tfstate", strings.ReplaceAll(string(fixture), oldKey, stateText(t, cli, "key")))
	want := cli.State()
	for address, instance := range want {
		if address != token {
			instance.Attributes["created_at"] = node[address].Attributes["created_at"]
		}
	}
	cli.Apply().Empty()
	sameState(t, cli.State(), want)
}
