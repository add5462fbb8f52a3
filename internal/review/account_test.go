package review_test

import (
	"testing"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/review"
	. "terraform-provider-andyx/internal/reviewtest"
)

func TestTheAccountSaysWhatEachChangeComesTo(t *testing.T) {
	node := Objects{"t": "hard=90d auth", "t/p": "hard=30d"}
	hidden := With(node.Updates(Objects{"t/p": "hard=61d"})[0], func(c *review.Change) { c.Sensitive = []andyx.Setting{andyx.SettingRetention} })
	for name, c := range map[string]struct {
		changes []*review.Change
		tokens  tokenChanges
		says    Says
	}{
		"a topic":          {[]*review.Change{Create("t/p/c/y", "")}, nil, Says{`add topic: hard 30d, from "t/p"; needs a token of "t"`}},
		"a longer TTL":     {append(node.Updates(Objects{"t/p": "hard=60d"}), Create("t/p/c/y", "")), nil, Says{"change product: hard TTL 30d → 60d, for 1 topic", "add topic: hard 60d"}},
		"an override goes": {node.Updates(Objects{"t/p": ""}), nil, Says{`it then has: hard 90d, from "t"`}},
		"a sensitive TTL":  {[]*review.Change{hidden, Create("t/p/c/y", "")}, nil, Says{"hard TTL (sensitive)", "a sensitive retention", "!61d"}},
		"an unknown TTL":   {[]*review.Change{Unknown(node.Updates(Objects{"t/p": "hard=30d"})[0], andyx.SettingRetention), Create("t/p/c/y", "")}, nil, Says{"add topic: retention not known"}},
		"a rename":         {[]*review.Change{ReplaceTopic("t/p/c/y")}, nil, Says{`replace topic: in place of "t/p/c/x"`}},
		"a token":          {nil, tokenChanges{Issue("t/p/c", 10*Day)}, Says{"add token: produce and consume, until 2030-01-11. On this node it opens every component"}},
		"a rotation":       {nil, tokenChanges{HeldChange(review.Replace)}, Says{"rotate token: the current token is revoked at once"}},
		"keep_previous": {nil, tokenChanges{With(HeldChange(review.Replace), func(c *review.TokenChange) { c.Planned.PreviousKey = Held.Key })},
			Says{"rotate token: the current token works until 2030-01-31", "!revoked"}},
		"a second keep_previous": {nil, tokenChanges{With(HeldChange(review.Replace), func(c *review.TokenChange) { c.Prior.PreviousKey, c.Planned.PreviousKey = "older", Held.Key })},
			Says{"the one before it is revoked"}},
	} {
		t.Run(name, func(t *testing.T) {
			var text string
			for _, p := range ReviewTokens(t, node.Node(), "", c.tokens, c.changes...).Changes {
				text += p.Action + " " + p.Kind + ": " + p.Applies + "\n"
			}
			Holds(t, text, c.says...)
		})
	}
}
