package review

import (
	"context"
	"fmt"
	"strings"

	"terraform-provider-andyx/internal/andyx"
)

var _ = register(Rule{
	Name: "peer-offline", Severity: Danger,
	Doc: Doc{
		Meaning: "The plan changes an object while another node of the cluster is disconnected. That node never gets the change.",
		Example: "Authorization is turned on during a node's maintenance, so that node's topics stay open.",
		Fix:     "Wait until the node is connected. Or apply the same configuration and state again later, with `endpoint` set to that node.",
	},
}, ChangeCheck(func(ctx context.Context, in *objectInput) ([]Finding, error) {
	if !in.writes() {
		return nil, nil
	}
	return findOfflinePeers(ctx, in.node, in.subject())
}), TokenCheck(func(ctx context.Context, in *tokenInput) ([]Finding, error) {
	if in.Action == NoOp || in.Action == Update { // an update changes only the state
		return nil, nil
	}
	return findOfflinePeers(ctx, in.node, in.scope())
}))

// findOfflinePeers gives the same finding for all changes in one tenant, which a reader then sees once.
func findOfflinePeers(ctx context.Context, node Node, changed andyx.Path) ([]Finding, error) {
	if !known(changed) {
		return nil, nil
	}
	info, err := node.Info(ctx)
	if len(info.OfflinePeers) == 0 {
		return nil, err
	}
	tenant := changed.Lineage()[0]
	f := newFinding(fmt.Sprintf("The changes in %s will never reach %s of the cluster: %s", tenant, andyx.Count(len(info.OfflinePeers), "node"), andyx.QuoteAll(info.OfflinePeers)),
		"A node that is disconnected does not get the changes that are made meanwhile, even after it reconnects. It will "+
			"lack new objects, and if you turn authorization on, its topics stay open.",
		"Wait until it is connected. If you cannot wait, apply the same configuration and state once more when it is back, "+
			"with endpoint set to that node.")
	f.Path, f.once = tenant, true
	return one(f)
}

var _ = register(Rule{
	Name: "not-replicated", Severity: Danger,
	Doc: Doc{
		Meaning: "A tenant loses a TTL, or its `active` changes, on a v3.0.x node that has peers. The peers never get that change.",
		Example: "A tenant's `retention` is removed. The peers go on deleting by the old TTL.",
		Fix:     "Lengthen the TTL instead of removing it. Or accept the finding, and apply the same configuration and state once for each peer, with `endpoint` set to it.",
	},
}, ChangeCheck(func(ctx context.Context, in *objectInput) ([]Finding, error) {
	if in.Kind != andyx.Tenant || !in.limits.TenantStaysLocal {
		return nil, nil
	}
	var goOn []string
	for _, c := range in.changes() {
		switch {
		case c.To == andyx.OptionalTTL{}:
			goOn = append(goOn, fmt.Sprintf("deleting messages by the tenant's %s of %s", c.Setting, c.From))
		case c.Setting == andyx.SettingActive && in.after.Active:
			goOn = append(goOn, "refusing the tenant's clients")
		case c.Setting == andyx.SettingActive:
			goOn = append(goOn, "serving the tenant's clients")
		}
	}
	if goOn == nil {
		return nil, nil
	}
	info, err := in.node.Info(ctx)
	if len(info.Peers) == 0 || err != nil {
		return nil, err
	}
	f := newFinding(fmt.Sprintf("The change to %s will not reach the other nodes of the cluster", in.path),
		fmt.Sprintf("Andy X %s does not replicate it. These nodes go on %s: %s.", in.version, strings.Join(goOn, ", and "), andyx.QuoteAll(info.Peers)),
		"After this apply, plan and apply the same configuration and state once for each of them, with endpoint or ANDYX_ENDPOINT set to that node.")
	f.Topics, err = in.descendants(ctx, in.path, andyx.Topic)
	return []Finding{f}, err
}))
