package provider_test

import (
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"terraform-provider-andyx/internal/acctest"
	"terraform-provider-andyx/internal/sandbox"
)

// The fixtures are never rewritten: each release gets a directory of its own. state-v0 is from 0.1.0.
func TestTheStateOfEveryReleaseOpensWholeAndPlansClean(t *testing.T) {
	for _, dir := range []string{"testdata/state-v0", "testdata/state-0.2.0", "testdata/state-0.3.0", "testdata/state-0.4.0", "testdata/state-0.5.0"} {
		t.Run(dir+" from Terraform 1.5.7", func(t *testing.T) { checkStateFixture(t, dir, "without-identity.json") })
		t.Run(dir+" from Terraform 1.15.5", func(t *testing.T) {
			acctest.Needs(t, acctest.Identity)
			checkStateFixture(t, dir, "with-identity.json")
		})
	}
}

// Terraform 1.5.7 does not record that the secret is sensitive. Without a refresh, a later CLI plans an update to record it.
var unmarkedSecret = regexp.MustCompile(`("secret": [^}]*\},\s*"sensitive_attributes": )\[\]`)

var storedFingerprint = regexp.MustCompile(`("node_fingerprint": ")\w+`)

func checkStateFixture(t *testing.T, dir, file string) {
	n := acctest.Sandbox(t, sandbox.Recorded)
	fixture, err := os.ReadFile(dir + "/" + file)
	n.Check(err)
	cli := acctest.NewCLI(t, n).Load(dir)
	cli.Write("terraform.tfstate", string(fixture))
	oldKey, written := stateText(t, cli, "key"), cli.State()
	equal(t, "resources in the fixture", len(written), strings.Count(cli.ReadFile("main.tf"), "resource \""))
	expiry, err := time.Parse(time.RFC3339, stateText(t, cli, "expires_at"))
	n.Check(err)
	cli.SetClock(expiry.Add(-90 * 24 * time.Hour))

	// The same configuration fills the node, which picks its own key, fingerprint and times.
	cli.Write("terraform.tfstate", "")
	cli.Apply().OK()
	node := cli.State()
	fixture = unmarkedSecret.ReplaceAll(fixture, append([]byte("${1}"), node[token].Sensitive...))
	fixture = storedFingerprint.ReplaceAll(fixture, []byte("${1}"+stateText(t, cli, "node_fingerprint")))
	cli.Write("terraform.tfstate", strings.ReplaceAll(string(fixture), oldKey, stateText(t, cli, "key")))
	want := cli.State()
	for address, instance := range want {
		if address != token {
			instance.Attributes["created_at"] = node[address].Attributes["created_at"]
		}
	}
	cli.Plan("-refresh=false").Empty()
	original := cli.ReadFile("main.tf")
	respelt := strings.NewReplacer(`"168h"`, `"7d"`, `"2w"`, `"14d"`, `"90d"`, `"2160h"`, `"Multiple"`, `"multiple"`, "andyx_tenant.it.uri", "andyx_tenant.it.id")
	cli.Configure(respelt.Replace(original)).Plan("-refresh=false").Empty()
	cli.Configure(original).Apply().Empty()
	sameState(t, cli.State(), want)
	allOn(t, cli, n)
}
