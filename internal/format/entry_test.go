package format_test

import (
	"slices"
	"strings"
	"testing"

	"terraform-provider-andyx/internal/format"
	. "terraform-provider-andyx/internal/reviewtest"
)

func TestAComponentWithoutTopicsIsNotCountedAsAnAcceptedTopic(t *testing.T) {
	node := Objects{"t": "hard=90d", "t/p/d/x": "", "t/p/empty": ""}
	const policyText = "require \"t\" { max_hard_ttl = \"90d\" }\naccept \"max-hard-ttl\" \"t/p/empty\" {}\naccept \"max-hard-ttl\" \"t/p/d\" {}"
	v := NewGate(t, node.Node(), policyText).Plan(t, node.Updates(Objects{"t": "hard=91d"})...)[0]
	if got := Acceptance(v); got != "The policy accepts this for only 1 of the affected topics." {
		t.Errorf("got %q", got)
	}
}

func TestALossWithTwoCausesIsOneEntryThatNamesBoth(t *testing.T) {
	node := Objects{"t": "hard=90d", "t/p": "hard=30d"}
	changes := slices.Concat(InFile("a", node.Updates(Objects{"t": "hard=7d"})...), InFile("b", node.Updates(Objects{"t/p": ""})...))
	text := string(format.Review(Review(t, node.Node(), "", changes...), format.Style{Format: format.Text, Width: 200}))
	Holds(t, text, "1 danger blocks", "1 topic is affected", "retention-shortened, the.t, the.p", "2 levels cause this together", `tenant "t", the.t`, `product "t/p", the.p`)
	if entries, rows := strings.Count(text, "Danger:"), strings.Count(text, "t/p/c  1 topic"); entries != 1 || rows != 1 {
		t.Errorf("got %d entries and %d rows:\n%s", entries, rows, text)
	}
}
