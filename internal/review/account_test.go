package review

import (
	"testing"

	"terraform-provider-andyx/internal/andyx"
)

func TestTheAccountSaysWhatEachChangeComesTo(t *testing.T) {
	node := objects{"t": "hard=90d auth", "t/p": "hard=30d"}
	hidden := with(node.updates(objects{"t/p": "hard=61d"})[0], func(c *Change) { c.Block = &Block{Sensitive: []andyx.Setting{andyx.SettingRetention}} })
	for name, c := range map[string]struct {
		changes []*Change
		tokens  tokenChanges
		says    says
	}{
		"a topic":          {[]*Change{create("t/p/c/y", "")}, nil, says{`add topic: hard 30d, from "t/p"; needs a token of "t"`}},
		"a longer TTL":     {append(node.updates(objects{"t/p": "hard=60d"}), create("t/p/c/y", "")), nil, says{"change product: hard TTL 30d → 60d, for 1 topic", "add topic: hard 60d"}},
		"an override goes": {node.updates(objects{"t/p": ""}), nil, says{`it then has: hard 90d, from "t"`}},
		"a sensitive TTL":  {[]*Change{hidden, create("t/p/c/y", "")}, nil, says{"hard TTL (sensitive)", "a sensitive retention", "!61d"}},
		"an unknown TTL":   {[]*Change{unknown(node.updates(objects{"t/p": "hard=30d"})[0], andyx.SettingRetention), create("t/p/c/y", "")}, nil, says{"add topic: retention not known"}},
		"a rename":         {[]*Change{replaceTopic("t/p/c/y")}, nil, says{`replace topic: in place of "t/p/c/x"`}},
		"a token":          {nil, tokenChanges{issue("t/p/c", 10*day)}, says{"add token: produce and consume, until 2030-01-11. On this node it opens every component"}},
		"a rotation":       {nil, tokenChanges{heldChange(Replace, "key")}, says{"rotate token: the previous one is revoked at once"}},
		"keep_previous": {nil, tokenChanges{heldChange(Replace, "key").with(func(c *TokenChange) { c.Planned.PreviousKey = held.Key })},
			says{"rotate token: the previous one works until 2030-01-31", "!revoked"}},
		"a second keep_previous": {nil, tokenChanges{heldChange(Replace, "key").with(func(c *TokenChange) { c.Prior.PreviousKey, c.Planned.PreviousKey = "older", held.Key })},
			says{"the one before it is revoked"}},
	} {
		t.Run(name, func(t *testing.T) {
			var text string
			for _, p := range reviewTokens(t, node.node(), "", c.tokens, c.changes...).Changes {
				text += p.Action + " " + p.Kind + ": " + p.Applies + "\n"
			}
			holds(t, text, c.says...)
		})
	}
}
