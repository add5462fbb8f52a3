package cli

import (
	"regexp"
	"strings"
	"testing"
)

func TestATokenWhoseScopeIsUnknownDoesNotPassAnOfflinePeer(t *testing.T) {
	n := startNode(t)
	cli := team(t, n, tenantHCL(""))
	n.SetPeer("second", false)
	plan, _ := savePlan(cli.Configure(tenantHCL(""), `
resource "terraform_data" "scope" { input = "prod" }
resource "andyx_token" "app" {
  scope_id  = terraform_data.scope.output
  roles     = ["produce"]
  valid_for = "30d"
}`))
	text := printed(t, 2, "review "+plan, `accept "peer-offline" "prod"`)
	blocks := strings.Join(regexp.MustCompile(`(?s)accept ".*?\}`).FindAllString(text, -1), "\n")
	policy := writeFile(t, strings.ReplaceAll(blocks, `= ""`, `= "The peer is repaired next."`))
	printed(t, 0, "review --policy "+policy+" "+plan)

	cli.Setenv("ANDYX_POLICY_FILE", policy)
	cli.Apply("saved").OK()
	if keys := n.ActiveKeys("prod"); len(keys) != 1 {
		t.Errorf("the tenant has the tokens %q, want one", keys)
	}
	cli.Plan().Empty()
	cli.Configure(tenantHCL("")).Apply().OK()
	if keys := n.ActiveKeys("prod"); len(keys) != 0 {
		t.Errorf("the tenant still has the tokens %q", keys)
	}
}
