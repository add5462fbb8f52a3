package review

import (
	"context"
	"fmt"

	"terraform-provider-andyx/internal/andyx"
)

// All changes in one tenant give the same finding, which a reader then sees once.
var peerOffline = register(Rule{
	Name: "peer-offline", Severity: Danger, Modes: Plan | Review,
	Doc: Doc{
		Meaning: "The plan changes an object while another node of the cluster is disconnected. That node never gets the change.",
		Example: "Authorization is turned on during a node's maintenance, so that node's topics stay open.",
		Fix:     "Wait until the node is connected. Or apply the same configuration and state again later, with `endpoint` set to that node.",
	},
	check: func(ctx context.Context, in *input) ([]Finding, error) {
		if !in.writes() || !known(in.path()) {
			return nil, nil
		}
		peers, err := in.Node.OfflinePeers(ctx)
		if len(peers) == 0 {
			return nil, err
		}
		tenant := in.path().Lineage()[0]
		return withPath(tenant, newFinding(fmt.Sprintf("The changes in %s will never reach %s of the cluster: %s", tenant, andyx.Count(len(peers), "node"), andyx.QuoteAll(peers)),
			"A node that is disconnected does not get the changes that are made meanwhile, even after it reconnects. It will "+
				"lack new objects, and if you turn authorization on, its topics stay open.",
			"Wait until it is connected. If you cannot wait, apply the same configuration and state once more when it is back, "+
				"with endpoint set to that node.")), nil
	},
})
