package review

import (
	"fmt"
	"strings"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/group"
)

const repairPeer = "If you apply this anyway, repair the peer before the next change. A plan reads only one node, so the next one " +
	"can look safe, and still delete messages or open topics on the peer. To repair it, apply the same configuration and state with " +
	"ANDYX_ALLOW_OTHER_NODE=true: once with endpoint set to that node, and once more with the usual one."

var peerOffline = &finding.Rule{
	Name: "peer-offline", Severity: finding.Danger, Arguments: []finding.Argument{finding.Settings},
	Doc: finding.Doc{
		Meaning: "The plan changes an object while another node of the cluster is disconnected. That node never gets the change.",
		Example: "Authorization is turned on during a node's maintenance, so that node's topics stay open.",
		Fix:     "Wait until the node is connected. Or accept the finding, and [repair that node](node-limits.md#clusters) before the next change.",
	},
}

func needCluster(p *pass) needs { return needs{cluster: p.writesAny()} }

// findPeerOffline has one finding for all the changes in a tenant.
func findPeerOffline(p *pass) (findings []finding.Finding) {
	if !p.writesAny() || len(p.info().OfflinePeers) == 0 {
		return nil
	}
	var missed []write
	for _, w := range p.writes() {
		for _, place := range p.placesIn(w.place) {
			missed = append(missed, write{w.Resource, place.Lineage()[0], w.settings})
		}
	}
	for _, inTenant := range group.By(missed, func(w write) andyx.Path { return w.place }) {
		var settings []andyx.Setting
		for _, w := range inTenant {
			settings = append(settings, w.settings...)
		}
		tenant, peers := finding.Object(inTenant[0].Resource, inTenant[0].place), p.info().OfflinePeers
		findings = append(findings, finding.New(tenant,
			fmt.Sprintf("The changes in %s will never reach %s of the cluster: %s", tenant.Path, andyx.Count(len(peers), "node"), andyx.QuoteAll(peers)),
			"A node that is disconnected does not get the changes that are made meanwhile, even after it reconnects. So new "+
				"objects, tokens, revocations and a change of authorization will not reach it.",
			"Wait until it is connected. "+repairPeer).Concerning(settings...))
	}
	return findings
}

var notReplicated = &finding.Rule{
	Name: "not-replicated", Severity: finding.Danger, Arguments: []finding.Argument{finding.Settings},
	Doc: finding.Doc{
		Meaning: "A tenant loses a TTL, or its `active` changes, on a v3.0.x node that has peers. The peers never get that change.",
		Example: "A tenant's `retention` is removed. The peers go on deleting by the old TTL.",
		Fix:     "Lengthen the TTL instead of removing it. Or accept the finding, and [repair each peer](node-limits.md#clusters).",
	},
}

func findNotReplicated(p *pass) (findings []finding.Finding) {
	for _, c := range p.writing() {
		goOn, settings := whatPeersGoOnDoing(c)
		if c.target.Kind() != andyx.Tenant || goOn == nil || !p.keepsFromPeers() {
			continue
		}
		f := finding.New(c.subject(), fmt.Sprintf("The change to %s will not reach the other nodes of the cluster", c.target),
			fmt.Sprintf("Andy X %s does not replicate it. The other nodes were not read: %s. One that has the old value goes on %s.",
				p.version, andyx.QuoteAll(p.info().Peers), strings.Join(goOn, ", and ")),
			repairPeer+" The plan for the peer has this finding too, so let it pass in the same way. Then check each node with `drift --other-nodes include`.")
		f.Topics = p.topicsIn(c.target)
		findings = append(findings, f.Concerning(settings...))
	}
	return findings
}

// keepsFromPeers reports whether the node has peers that miss some changes to a tenant.
func (p *pass) keepsFromPeers() bool { return len(p.info().Peers) > 0 && p.limits.TenantStaysLocal }

func whatPeersGoOnDoing(tenant *Change) (texts []string, settings []andyx.Setting) {
	for _, c := range tenant.changes() {
		switch {
		case c.To == andyx.OptionalTTL{}:
			texts = append(texts, fmt.Sprintf("deleting messages by the tenant's %s of %s", c.Setting, c.From))
		case c.Setting == andyx.SettingActive && tenant.after.Active:
			texts = append(texts, "refusing the tenant's clients")
		case c.Setting == andyx.SettingActive:
			texts = append(texts, "serving the tenant's clients")
		default:
			continue
		}
		settings = append(settings, c.Setting)
	}
	return texts, settings
}
