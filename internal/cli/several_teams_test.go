package cli

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"terraform-provider-andyx/internal/acctest"
	"terraform-provider-andyx/internal/sandbox"
)

const severalTeams = "../../examples/several-teams/"

var updateSeveralTeams = flag.Bool("update-several-teams", false, "rewrite the output that the guide for several teams embeds")

// teamsGuide is the node and the three states of the guide "Several teams on one node".
type teamsGuide struct {
	*testing.T
	node                      *acctest.Node
	platform, orders, billing *acctest.CLI
}

func (g teamsGuide) read(name string) string {
	text, err := os.ReadFile(severalTeams + name)
	g.node.Check(err)
	return string(text)
}

// edit copies a step's files over those of a team.
func (g teamsGuide) edit(cli *acctest.CLI, step string) *acctest.CLI {
	files, err := os.ReadDir(severalTeams + step)
	g.node.Check(err)
	for _, file := range files {
		cli.Write(file.Name(), g.read(step+"/"+file.Name()))
	}
	return cli
}

// expiry is the date of an accept block. The guide has a fixed one, and a run has one in its own future.
var expiry = regexp.MustCompile(`(expires += )"[\d-]+"`)

// policy is the guide's policy file with the blocks that a step adds.
func (g teamsGuide) policy(additions ...string) string {
	text := g.read("andyx-policy.hcl")
	for _, name := range additions {
		text += g.read(name)
	}
	return writeFile(g.T, expiry.ReplaceAllString(text, `$1"9999-01-01"`))
}

func (g teamsGuide) states() string {
	return strings.Join([]string{stateOf(g.platform), stateOf(g.orders), stateOf(g.billing)}, " ")
}

// shows checks that the guide embeds what a command printed, apart from what differs between runs.
func (g teamsGuide) shows(name, output string) {
	g.Helper()
	output = strings.NewReplacer(g.node.Endpoint, "http://127.0.0.1:6540", g.node.Fingerprint(), "5f1c09be73a2").Replace(output)
	output = regexp.MustCompile(`to\s+"[^"]+",\s+with\s+your\s+reason`).ReplaceAllString(output, `to "andyx-policy.hcl", with your reason`)
	output = expiry.ReplaceAllString(output, `$1"2027-01-31"`)
	output = regexp.MustCompile(`[0-9a-f-]{36}, until [\d-]+`).ReplaceAllString(output, "90be6474-ca13-49ad-b0f6-75a0811e1bcd, until 2027-04-17")
	name = "output/" + name
	if *updateSeveralTeams {
		g.node.Check(os.WriteFile(severalTeams+name, []byte(output), 0o600))
	}
	if output != g.read(name) {
		g.Errorf("%s is stale; run this test with -update-several-teams. The command printed:\n%s", name, output)
	}
}

// The steps follow the guide's order, on one node.
func TestTheGuideForSeveralTeamsWorksStepByStep(t *testing.T) {
	n := startNode(t)
	g := teamsGuide{t, n, acctest.NewCLI(t, n), acctest.NewCLI(t, n), acctest.NewCLI(t, n)}
	g.edit(g.platform, "start/platform").Apply().OK()
	g.edit(g.orders, "start/orders").Apply().OK()
	g.edit(g.billing, "start/billing").Apply().OK()
	g.shows("start.txt", printed(t, 0, "drift --policy "+g.policy()+" "+g.states(), "no drift"))

	// A CLI reports to the test that made it, so the steps are not subtests, apart from the check that may skip.
	hasRemoved := false
	t.Run("removed blocks", func(t *testing.T) {
		acctest.Needs(t, acctest.Removed)
		hasRemoved = true
	})
	n.ResetRequests()
	g.handOver(hasRemoved)
	g.handOverOneInstance(hasRemoved)
	if writes := n.Writes(); len(writes) > 0 {
		t.Errorf("handing over wrote to the node: %v", writes)
	}
	g.turnAuthorizationOn()
	g.retireTheShop()
}

func (g teamsGuide) handOver(hasRemoved bool) {
	g.edit(g.billing, "hand-over/billing").Apply().OnlyImports(2)
	wantFindings(g.T, g.states(), "declared-twice prod/orders/refunds", "declared-twice prod/orders/refunds/refunded")
	if hasRemoved {
		plan, _ := savePlan(g.edit(g.orders, "hand-over/orders"))
		printed(g, 0, "review "+plan, "no findings")
		g.orders.Apply("saved").OK()
	} else {
		g.node.Check(os.Remove(filepath.Join(g.orders.Dir, "refunds.tf")))
		g.orders.Run("state", "rm", "andyx_component.refunds", "andyx_topic.refunded").OK()
	}
	wantFindings(g.T, g.states())
}

func (g teamsGuide) handOverOneInstance(hasRemoved bool) {
	const instance = `andyx_component.this["payments"]`
	g.edit(g.billing, "for-each/billing").Apply().OnlyImports(1)
	g.edit(g.orders, "for-each/orders").Plan().Plans(acctest.Changes{instance: "delete"}).Warns("[destroyed]")
	if hasRemoved {
		g.orders.Configure("removed {\nfrom = " + instance + "\nlifecycle { destroy = false }\n}").Plan().Fails("instance")

		// The guide offers two ways, so the state is put back for the second.
		before := g.orders.ReadFile("terraform.tfstate")
		g.edit(g.orders, "for-each/moved").Apply().OK()
		wantFindings(g.T, g.states())
		g.orders.Configure().Write("terraform.tfstate", before)
	}
	g.orders.Run("state", "rm", instance).OK()
	g.orders.Plan().Empty()
	wantFindings(g.T, g.states())
}

func (g teamsGuide) turnAuthorizationOn() {
	g.edit(g.billing, "tokens/billing").Apply().Plans(acctest.Changes{"andyx_token.billing": "create"})
	keys := g.node.ActiveKeys("prod")
	g.node.Check(g.node.SetConnected(sandbox.Subscription, "prod/shop/sales/sold/billing", true))

	plan, _ := savePlan(g.edit(g.platform, "authorization/platform"))
	g.shows("authorization.txt", printed(g, 2, "review --policy "+g.policy()+" "+plan, "clients-locked-out", `"billing"`))
	accepted := g.policy("authorization/accept.hcl")
	printed(g, 0, "review --policy "+accepted+" "+plan, "Accepted:", "Every client was deployed")
	g.platform.Setenv("ANDYX_POLICY_FILE", accepted)
	g.platform.Apply("saved").OK()

	if now := g.node.ActiveKeys("prod"); len(keys) != 1 || len(now) != 1 || now[0] != keys[0] {
		g.Errorf("the live tokens were %v, and are %v", keys, now)
	}
	printed(g, 0, "drift --policy "+writeFile(g.T, `require "prod" { token = true }`)+" "+g.states(), "no drift")
}

func (g teamsGuide) retireTheShop() {
	g.node.Check(os.Remove(filepath.Join(g.orders.Dir, "shop.tf")))
	plan, _ := savePlan(g.orders)
	review := "review --policy " + g.policy() + " " + plan
	danger, _, _ := strings.Cut(printed(g, 2, review, "dependents-left", "billing"), "\nWarning:")
	g.shows("retire.txt", danger)

	g.node.Check(g.node.SetConnected(sandbox.Subscription, "prod/shop/sales/sold/billing", false))
	g.node.Check(os.Remove(filepath.Join(g.billing.Dir, "subscription.tf")))
	leaving, _ := savePlan(g.billing)
	printed(g, 0, review+" "+leaving, "!dependents-left")
	g.billing.Apply("saved").OK()
	printed(g, 0, review, `billing" (marked as deleted)`, "!Danger")
	g.orders.Setenv("ANDYX_POLICY_FILE", g.policy())
	g.orders.Apply("saved").OK()

	wantFindings(g.T, g.states(), "undeclared prod/shop")
	printed(g, 0, "drift --policy "+g.policy("retire/accept.hcl")+" "+g.states())
}
