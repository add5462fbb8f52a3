//go:build unix

package main

import (
	"fmt"
	"slices"
)

var growthCases = []growthCase{
	{"topics", "review, a tenant's TTL over them", 100_000, reviewTenantOverTopics, "retention-shortened"},
	{"topics", "review, new ones beside as many existing", 50_000, reviewNewTopics, ""},
	{"topics", "drift", 100_000, driftTopics, ""},
	{"topics", "drift --quick, all undeclared", 100_000, driftUndeclaredTopics, "undeclared"},
	{"components", "review, a TTL on each", 10_000, reviewLevels(componentIDs, "/topic"), "retention-shortened"},
	{"components", "drift --quick", 10_000, driftComponents, ""},
	{"tenants", "review, a TTL on each", 10_000, reviewLevels(tenantIDs, "/shop/orders/topic"), "retention-shortened"},
	{"tenants", "drift --quick", 10_000, driftTenants, ""},
	{"tenants", "drift --quick, a --scope for each", 10_000, driftScopes, ""},
	{"tokens", "review, all of one level destroyed", 10_000, reviewDestroyedTokens, "token-revoked"},
	{"tokens", "review, a tenant's revoked over 1,000 components", 2_000, revokeMoreTokens, "token-revoked"},
	{"components", "review, 200 tokens of their tenant revoked", 10_000, revokeOverMoreComponents, "token-revoked"},
	{"tokens and components", "review, a tenant's revoked over five times as many components", 2_000, revokeMoreOfBoth, "token-revoked"},
	{"tokens", "drift, all of one level", 10_000, driftTokens, ""},
	{"plans", "review, a TTL over ten topics in each", 10_000, reviewPlans, "retention-shortened"},
	{"states", "drift --quick, ten topics in each", 10_000, driftStates, ""},
	{"policy blocks", "review, accept blocks with unknown ids", 10_000, reviewUnknownIDs, "unknown-policy-id"},
	{"policy blocks", "review, owner, require and accept for each component", 10_000, reviewAccepted, ""},
}

// The ids of a case have one parent where they can, because a long list of siblings is the costly shape.
const (
	tenantIDs    = "tenant-%d"
	componentIDs = "prod/shop/component-%d"
	topicIDs     = "prod/shop/orders/topic-%d"
)

func numbered(format string, count int) []string {
	ids := make([]string, count)
	for i := range ids {
		ids[i] = fmt.Sprintf(format, i)
	}
	return ids
}

func each[In, Out any](items []In, convert func(In) Out) []Out {
	converted := make([]Out, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// existing puts objects on the node, and returns their resources.
func existing(f *fixture, ids ...string) []instance {
	f.fill(ids...)
	return each(ids, unchanged)
}

func reviewTenantOverTopics(f *fixture, size int) []string {
	topics := existing(f, numbered(topicIDs, size)...)
	return []string{"review", "--format", "json", f.plan(append(topics, shortened("prod"))...)}
}

func reviewNewTopics(f *fixture, size int) []string {
	topics := existing(f, numbered(topicIDs, size)...)
	added := each(numbered("prod/shop/orders/added-%d", size), created)
	return []string{"review", f.plan(append(topics, added...)...)}
}

func driftTopics(f *fixture, size int) []string {
	return []string{"drift", f.state(existing(f, numbered(topicIDs, size)...)...)}
}

func driftUndeclaredTopics(f *fixture, size int) []string {
	f.fill(numbered(topicIDs, size)...)
	return []string{"drift", "--quick", "--format", "json", f.state(unchanged("prod/shop/orders"))}
}

// reviewLevels shortens the TTL of many levels, each of which has one topic.
func reviewLevels(levelIDs, topic string) func(*fixture, int) []string {
	return func(f *fixture, size int) []string {
		f.fill(numbered(levelIDs+topic, size)...)
		return []string{"review", "--format", "markdown", f.plan(each(numbered(levelIDs, size), shortened)...)}
	}
}

func driftComponents(f *fixture, size int) []string {
	return []string{"drift", "--quick", f.state(existing(f, numbered(componentIDs, size)...)...)}
}

func driftTenants(f *fixture, size int) []string {
	return []string{"drift", "--quick", f.state(existing(f, numbered(tenantIDs, size)...)...)}
}

func driftScopes(f *fixture, size int) []string {
	return slices.Insert(driftTenants(f, size), 1, numbered("--scope="+tenantIDs, size)...)
}

func reviewDestroyedTokens(f *fixture, size int) []string {
	f.fill("prod/shop/orders/placed")
	f.requireToken("prod")
	return []string{"review", f.plan(each(f.issueTokens("prod", size), destroyed)...)}
}

// reviewRevocations asks for text, because the JSON lists every topic for each token.
func reviewRevocations(f *fixture, tokens, components int) []string {
	f.fill(numbered(componentIDs+"/topic", components)...)
	f.requireToken("prod")
	return []string{"review", f.plan(each(f.issueTokens("prod", tokens), destroyed)...)}
}

func revokeMoreTokens(f *fixture, size int) []string { return reviewRevocations(f, size, 1_000) }

func revokeOverMoreComponents(f *fixture, size int) []string { return reviewRevocations(f, 200, size) }

func revokeMoreOfBoth(f *fixture, size int) []string { return reviewRevocations(f, size, 5*size) }

func driftTokens(f *fixture, size int) []string {
	tenant := existing(f, "prod")
	return []string{"drift", f.state(append(tenant, f.issueTokens("prod", size)...)...)}
}

func reviewPlans(f *fixture, size int) []string {
	args := []string{"review"}
	for _, component := range numbered(componentIDs, size) {
		topics := existing(f, numbered(component+"/topic-%d", 10)...)
		args = append(args, f.plan(append(topics, shortened(component))...))
	}
	return args
}

func driftStates(f *fixture, size int) []string {
	args := []string{"drift", "--quick"}
	for _, component := range numbered(componentIDs, size) {
		topics := existing(f, numbered(component+"/topic-%d", 10)...)
		args = append(args, f.state(append(topics, unchanged(component))...))
	}
	return args
}

func acceptBlock(id string) string {
	return fmt.Sprintf("accept \"retention-shortened\" %q {\n  ttl = \"7d\"\n}", id)
}

// reviewUnknownIDs names as many absent components as their product has others.
func reviewUnknownIDs(f *fixture, size int) []string {
	f.fill(numbered(componentIDs+"/topic", size)...)
	policy := f.policy(each(numbered("prod/shop/absent-%d", size), acceptBlock))
	return []string{"review", "--policy", policy, f.plan(unchanged("prod"))}
}

func reviewAccepted(f *fixture, size int) []string {
	f.fill(numbered(componentIDs+"/topic", size)...)
	var blocks []string
	for i, id := range numbered(componentIDs, size) {
		owner := fmt.Sprintf("owner %q {\n  name = \"@example/team-%d\"\n}", id, i)
		require := fmt.Sprintf("require %q {\n  min_ttl = \"1d\"\n}", id)
		blocks = append(blocks, owner, require, acceptBlock(id))
	}
	return []string{"review", "--policy", f.policy(blocks), f.plan(shortened("prod"))}
}
