package cli

import (
	"regexp"
	"strconv"
	"strings"
	"testing"

	"terraform-provider-andyx/internal/harness"
	"terraform-provider-andyx/internal/sandbox"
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
	cli.Setenv("ANDYX_POLICY_FILE", acceptOfflinePeer(t, plan))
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

// The old producer has a description that its block leaves out, so the new one does not get it.
func TestTheGateAndReviewNameTheSameSettingsOfAReplacedProducer(t *testing.T) {
	n := startNodeLike(t, sandbox.Documented)
	n.Fill("prod/p/c/t")
	producer := func(argument string) string {
		return "resource \"andyx_producer\" \"app\" {\n topic_id = \"prod/p/c/t\"\n name = \"app\"\n " + argument + "\n}\n"
	}
	cli := team(t, n, producer("access_mode = \"multiple\"\n description = \"old\""))
	n.SetPeer("second", false)
	plan, _ := saveHarmfulPlan(cli.Configure(producer(`access_mode = "single"`)))
	cli.Setenv("ANDYX_POLICY_FILE", acceptOfflinePeer(t, plan))
	cli.Apply().OK()
	cli.Plan().Empty()
}

// The plan cannot see the topic, so it cannot know that the apply resets its description.
func TestThePeerOfflineBlockCoversWhatAnAdoptionWithAnUnknownIDOverwrites(t *testing.T) {
	n := startNode(t)
	n.Fill("prod/p/c")
	team(t, n, `
resource "andyx_topic" "old" {
  component_id = "prod/p/c"
  name         = "t"
  description  = "old"
}`)
	n.Check(n.Holds(harness.Route("prod/p/c/t"), `{"description": "old"}`))
	cli := team(t, n, "")
	n.SetPeer("second", false)
	cli.Setenv("ANDYX_ADOPT_EXISTING", "true")
	t.Setenv("ANDYX_ADOPT_EXISTING", "true")
	plan, _ := saveHarmfulPlan(cli.Configure(`
resource "terraform_data" "parent" { input = "prod/p/c" }
resource "andyx_topic" "t" {
  component_id = terraform_data.parent.output
  name         = "t"
}`))
	cli.Setenv("ANDYX_POLICY_FILE", acceptOfflinePeer(t, plan))
	cli.Apply("saved").OK()
	n.Check(n.Holds(harness.Route("prod/p/c/t"), `{"description": null}`))
	cli.Plan().Empty()
}

// No block can name the tenant, so the apply stops even if every peer-offline finding is accepted.
func TestReviewSaysThatATenantWithAnUnknownNameMayStopAtAnOfflinePeer(t *testing.T) {
	n := startNode(t)
	cli := team(t, n, tenantHCL(""))
	cli.Configure(tenantHCL(""), `
resource "terraform_data" "name" { input = "new" }
resource "andyx_tenant" "new" { name = terraform_data.name.output }`)
	plan, _ := savePlan(cli)
	n.SetPeer("second", true)
	printed(t, 0, "review "+plan)
	n.SetPeer("second", false)
	printed(t, 2, "review "+plan, "unknown-until-apply", "The apply may stop at this tenant", "-target")
}

// acceptOfflinePeer wants review to fail a plan for "prod", and to pass it with the printed blocks. It returns their file.
func acceptOfflinePeer(t *testing.T, plan string) (policy string) {
	t.Helper()
	text := printed(t, 2, "review "+plan, `accept "peer-offline" "prod"`)
	policy = writeFile(t, strings.Join(acceptBlocks(text, "The peer is repaired next."), "\n"))
	printed(t, 0, "review --policy "+policy+" "+plan)
	return policy
}

// acceptBlocks is the blocks that a command has printed, each with this reason.
func acceptBlocks(text, reason string) (blocks []string) {
	for _, block := range regexp.MustCompile(`(?s)accept ".*?\}`).FindAllString(text, -1) {
		blocks = append(blocks, strings.Replace(block, `= ""`, "= "+strconv.Quote(reason), 1))
	}
	return blocks
}
