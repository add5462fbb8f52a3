package cli

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"terraform-provider-andyx/internal/acctest"
)

func TestReviewListsWhatIsImportedMovedAndForgotten(t *testing.T) {
	acctest.Needs(t, acctest.Removed)
	n := startNode(t)
	n.Fill("prod/p/c/found")
	labelled := func(label, name string) string {
		return strings.Replace(topicHCL(fmt.Sprintf("name = %q", name)), `"it"`, strconv.Quote(label), 1)
	}
	cli := team(t, n, labelled("old", "kept")+labelled("left", "left"))
	plan, _ := savePlan(cli.Configure(labelled("new", "kept"), labelled("found", "found"), `
		import {
			to = andyx_topic.found
			id = "prod/p/c/found"
		}
		moved {
			from = andyx_topic.old
			to   = andyx_topic.new
		}
		removed {
			from = andyx_topic.left
			lifecycle { destroy = false }
		}`))
	printed(t, 0, "review "+plan, "!no changes", `import  topic "prod/p/c/found"`, `forget  topic "prod/p/c/left"`,
		`move    topic "prod/p/c/kept": from "andyx_topic.old" to "andyx_topic.new"`)
}

func TestAnAdoptionThroughANullArgumentIsKnownInThePlan(t *testing.T) {
	n := startNode(t)
	n.Fill("prod/p/c/t/found")
	cli := acctest.NewCLI(t, n).Configure(n.Provider("adopt_existing = true"), `locals { none = null }`, topicHCL("name = \"t\"\nstorage = local.none"), `
		resource "andyx_producer" "it" {
			for_each    = { found = "", new = "" }
			topic_id    = andyx_topic.it.id
			name        = each.key
			access_mode = "multiple"
			description = local.none
		}
		output "descriptions" { value = [for p in andyx_producer.it : p.description] }`)
	plan, _ := savePlan(cli)
	printed(t, 0, "review "+plan, "will be adopted", "!unknown-until-apply", "!not known")
	cli.Apply("saved").HasOutput("descriptions", `["Created automatically with the client request", ""]`)
}
