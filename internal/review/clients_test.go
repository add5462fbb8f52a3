package review_test

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"testing"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/inspect"
	"terraform-provider-andyx/internal/policy"
	"terraform-provider-andyx/internal/review"
	. "terraform-provider-andyx/internal/reviewtest"
)

func issuedFor(client string, token andyx.Token) andyx.Token {
	token.IssuedFor = client
	return token
}

func clientsOf(v policy.Verdict) (texts []string) {
	for _, c := range v.Clients {
		texts = append(texts, fmt.Sprint(c.Path.Name(), andyx.IDs(c.MissingTokens)))
	}
	return texts
}

func TestALockOutNamesFirstTheClientsWithoutAToken(t *testing.T) {
	objects, alices := Objects{"t/p/c/x/alice": "", "t/p/c/x/bob": ""}, issuedFor("alice", Token("t/p/c", 1, Day))
	unusable := Token("t/p/c", 2, Day)
	unusable.LacksIssuedFor = true
	for name, c := range map[string]struct {
		held   andyx.Token
		tokens tokenChanges
		want   []string
	}{
		"bob has none":      {alices, nil, []string{"bob[t/p/c]", "alice[]"}},
		"another role":      {onlyFor(andyx.Produce, Token("t/p/c", 2, Day)), nil, []string{"bob[t/p/c]", "alice[]"}},
		"another case":      {issuedFor("Bob", Token("t/p/c", 2, Day)), nil, []string{"bob[t/p/c]", "alice[]"}},
		"it never works ":   {unusable, nil, []string{"bob[t/p/c]", "alice[]"}},
		"one for anybody":   {Token("t/p/c", 2, Day), nil, []string{"alice[]", "bob[]"}},
		"the plan adds one": {alices, tokenChanges{Issue("t/p/c", Day)}, []string{"alice[]", "bob[]"}},
	} {
		result := ReviewTokens(t, objects.Node().Holding(alices, c.held), "", c.tokens, objects.Updates(Objects{"t/p/c": "auth"})...)
		if got := clientsOf(result.Verdicts[0]); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAClientThatIsMarkedAsDeletedCountsInFullIfItIsConnectedOrInAPlan(t *testing.T) {
	node := Closed.Node().Holding(Held)
	for _, name := range []string{"gone", "here"} {
		node.Put(andyx.Object{Path: At("t/p/c/x/" + name), Deleted: true})
	}
	node.Connected = andyx.Connections{At("t/p/c/x"): {Subscriptions: []string{"here"}}}
	verdicts := NewGate(t, node, "").PlanToken(t, HeldChange(review.Delete))
	Expect(t, verdicts, "token-revoked t/p", `subscription "t/p/c/x/here" has no consume token of "t/p"`,
		"may still be in use:\n  subscription \"t/p/c/x/gone\"")
	held := With(Destroy("t/p/c/x/gone"), func(c *review.Change) { c.Action, c.To = review.NoOp, c.From })
	verdicts = ReviewTokens(t, node, "", []*review.TokenChange{HeldChange(review.Delete)}, held).Verdicts
	Expect(t, verdicts, "token-revoked t/p", `subscription "t/p/c/x/gone" has no consume token`, "!marked as deleted")
}

func TestANewClientNeedsATokenOfEachLevel(t *testing.T) {
	node := Objects{"t": "auth", "t/p/c": "auth"}.Node()
	subscribe := func(tokens ...*review.TokenChange) []policy.Verdict {
		return ReviewTokens(t, node, "", tokens, Create("t/p/c/x/s", "latest")).Verdicts
	}
	Expect(t, subscribe(), "no-token t/p/c/x/s", "role consume", `tenant "t"`, `component "t/p/c"`)
	Expect(t, subscribe(Issue("t", Day)), "no-token t/p/c/x/s", `!tenant "t"`)
	Expect(t, subscribe(Issue("t", Day), Issue("t/p/c", Day)), "")
}

// recording notes whose tokens and clients are listed.
type recording struct {
	inspect.Node
	mu   sync.Mutex
	read []string
}

func (r *recording) note(text string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.read = append(r.read, text)
}

func (r *recording) Tokens(ctx context.Context, level andyx.Path) ([]andyx.Token, error) {
	r.note("tokens " + level.ID())
	return r.Node.Tokens(ctx, level)
}

func (r *recording) Names(ctx context.Context, parent andyx.Path, kind andyx.Kind) (map[string]int, error) {
	if kind == andyx.Producer {
		r.note("clients " + parent.ID())
	}
	return r.Node.Names(ctx, parent, kind)
}

func TestTokensAndClientsAreReadOnlyWhereAChangeConcernsThem(t *testing.T) {
	objects := Objects{"t/p": "auth", "t/q/c/y": ""}
	for name, c := range map[string]struct {
		objects Objects
		tokens  tokenChanges
		changes []*review.Change
		want    []string
	}{
		"a retention":              {objects, nil, objects.Updates(Objects{"t": "hard=1d"}), nil},
		"a new token":              {objects, tokenChanges{Issue("t/p", Day)}, nil, nil},
		"a revocation":             {objects, tokenChanges{HeldChange(review.Delete)}, nil, []string{"tokens t/p", "clients t/p/c/x"}},
		"where no token is needed": {Objects{}, tokenChanges{HeldChange(review.Delete)}, nil, nil},
		"a lock-out":               {objects, nil, objects.Updates(Objects{"t/q": "auth"}), []string{"tokens t/q", "clients t/q/c/y"}},
		"a new client":             {objects, nil, []*review.Change{Create("t/p/c/x/s", "latest")}, []string{"tokens t/p"}},
	} {
		node := &recording{Node: c.objects.Node().Holding(Held)}
		if ReviewTokens(t, node, "", c.tokens, c.changes...); !slices.Equal(node.read, c.want) {
			t.Errorf("%s: read %q, want %q", name, node.read, c.want)
		}
	}
}
