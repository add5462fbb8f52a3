package review

import (
	"fmt"
	"slices"
	"strings"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
)

const repairPeer = "If you apply this anyway, repair the peer before the next change. A plan reads only one node, so the next one " +
	"can look safe, and still delete messages or open topics on the peer. To repair it, apply the same configuration and state with " +
	"ANDYX_ALLOW_OTHER_NODE=true: once with endpoint set to that node, and once more with the usual one."

var peerOffline = &finding.Rule{
	Name: "peer-offline", Severity: finding.Danger,
	Doc: finding.Doc{
		Meaning: "The plan changes an object while another node of the cluster is disconnected. That node never gets the change.",
		Example: "Authorization is turned on during a node's maintenance, so that node's topics stay open.",
		Fix:     "Wait until the node is connected. Or repair that node before the next change: apply with `ANDYX_ALLOW_OTHER_NODE=true` against it, and then against the usual node. Without a policy file, this fails the provider's plan unless `warn_only` is set, or only tokens change.",
	},
}

func needCluster(p *pass) needs {
	return needs{cluster: slices.ContainsFunc(p.objects, (*Change).writes) || slices.ContainsFunc(p.tokens, (*TokenChange).writes)}
}

// findPeerOffline has one finding for all the changes in a tenant.
func findPeerOffline(p *pass) (findings []finding.Finding) {
	seen := map[andyx.Path]bool{}
	add := func(resource finding.Resource, changed andyx.Path) {
		if !changed.IsObject() || seen[changed.Lineage()[0]] || len(p.info().OfflinePeers) == 0 {
			return
		}
		tenant := changed.Lineage()[0]
		seen[tenant] = true
		findings = append(findings, finding.New(finding.Object(resource, tenant),
			fmt.Sprintf("The changes in %s will never reach %s of the cluster: %s", tenant, andyx.Count(len(p.info().OfflinePeers), "node"), andyx.QuoteAll(p.info().OfflinePeers)),
			"A node that is disconnected does not get the changes that are made meanwhile, even after it reconnects. So new "+
				"objects, tokens, revocations and a change of authorization will not reach it.",
			"Wait until it is connected. "+repairPeer))
	}
	for _, c := range p.writing() {
		add(c.Resource, c.To)
		add(c.Resource, c.From)
		if c.UnknownID != "" {
			for _, place := range p.placesIn(c.Parent) {
				add(c.Resource, place)
			}
		}
	}
	for _, c := range p.tokens {
		if c.writes() {
			add(c.Resource, c.Planned.Scope)
			add(c.Resource, c.Prior.Scope)
		}
	}
	return findings
}

var notReplicated = &finding.Rule{
	Name: "not-replicated", Severity: finding.Danger,
	Doc: finding.Doc{
		Meaning: "A tenant loses a TTL, or its `active` changes, on a v3.0.x node that has peers. The peers never get that change.",
		Example: "A tenant's `retention` is removed. The peers go on deleting by the old TTL.",
		Fix:     "Lengthen the TTL instead of removing it. Or accept the finding, and apply with `ANDYX_ALLOW_OTHER_NODE=true` against each peer, and then against the usual node. Without a policy file, this fails the provider's plan unless `warn_only` is set.",
	},
}

func findNotReplicated(p *pass) (findings []finding.Finding) {
	for _, c := range p.writing() {
		goOn := whatPeersGoOnDoing(c)
		if c.target.Kind() != andyx.Tenant || goOn == nil || !p.keepsFromPeers() {
			continue
		}
		f := finding.New(c.subject(), fmt.Sprintf("The change to %s will not reach the other nodes of the cluster", c.target),
			fmt.Sprintf("Andy X %s does not replicate it. The other nodes were not read: %s. One that has the old value goes on %s.",
				p.version, andyx.QuoteAll(p.info().Peers), strings.Join(goOn, ", and ")),
			repairPeer+" The plan for the peer has this finding too, so let it pass in the same way. Then check each node with `drift --other-nodes include`.")
		f.Topics = p.topicsIn(c.target)
		findings = append(findings, f)
	}
	return findings
}

// keepsFromPeers reports whether the node has peers that miss some changes to a tenant.
func (p *pass) keepsFromPeers() bool { return len(p.info().Peers) > 0 && p.limits.TenantStaysLocal }

func whatPeersGoOnDoing(tenant *Change) (texts []string) {
	for _, c := range tenant.changes() {
		switch {
		case c.To == andyx.OptionalTTL{}:
			texts = append(texts, fmt.Sprintf("deleting messages by the tenant's %s of %s", c.Setting, c.From))
		case c.Setting == andyx.SettingActive && tenant.after.Active:
			texts = append(texts, "refusing the tenant's clients")
		case c.Setting == andyx.SettingActive:
			texts = append(texts, "serving the tenant's clients")
		}
	}
	return texts
}
