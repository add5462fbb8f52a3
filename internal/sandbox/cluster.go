package sandbox

import (
	"net/http"
	"strings"
)

const documentedVersion = "v3.1.0"

type versionView struct {
	Name      string `json:"name"`
	ShortName string `json:"shortName"`
	Version   string `json:"version"`
}

type clusterView struct {
	InThroughput        int         `json:"inThroughputInMB"`
	OutThroughput       int         `json:"outThroughputInMB"`
	ActiveIngestions    int         `json:"activeDataIngestions"`
	ActiveSubscriptions int         `json:"activeSubscriptions"`
	Name                string      `json:"name"`
	Distribution        string      `json:"shardDistributionType"`
	Status              string      `json:"status"`
	Shards              []shardView `json:"shards"`
}

type shardView struct {
	Distribution string        `json:"replicaDistributionType"`
	Replicas     []replicaView `json:"replicas"`
}

type replicaView struct {
	NodeID              string  `json:"nodeId"`
	Host                string  `json:"host"`
	Port                string  `json:"port"`
	ConnectionType      string  `json:"connectionType"`
	Username            string  `json:"username"`
	Password            string  `json:"password"`
	Type                string  `json:"type"`
	IsConnected         bool    `json:"isConnected"`
	IsLocal             bool    `json:"isLocal"`
	CertificateFile     *string `json:"x509CertificateFile"`
	CertificatePassword *string `json:"x509CertificatePassword"`
}

// standalone is the shipped configuration, which the node reports wherever it really listens.
var standalone = replicaView{
	NodeID: "andyx_standalone", Host: "localhost", Port: "6540", ConnectionType: "NON_SSL",
	Username: admin, Password: admin, Type: "Main", IsConnected: true, IsLocal: true,
}

func (n *Node) getVersion(*call) *answer {
	version := string(Recorded)
	if n.documented {
		version = documentedVersion
	}
	return ok(versionView{"Buildersoft Andy X", "Andy X", version})
}

// getRole is the one route that negotiates. ASP.NET ignores an Accept header that holds */*.
func (*Node) getRole(c *call) *answer {
	if accept := c.header.Get("Accept"); strings.Contains(accept, "application/json") && !strings.Contains(accept, "*/*") {
		return ok(c.role)
	}
	return content(http.StatusOK, "text/plain; charset=utf-8", []byte(c.role))
}

// SetPeer gives the cluster a second shard, with one node that is connected or not.
func (n *Node) SetPeer(id string, connected bool) {
	n.mu.Lock()
	defer n.mu.Unlock()
	peer := standalone
	peer.NodeID, peer.Host, peer.IsConnected, peer.IsLocal = id, id, connected, false
	n.peers = []shardView{{Distribution: "Async", Replicas: []replicaView{peer}}}
}

// getCluster says Online whatever the peers do, as a real node does just after one has stopped.
func (n *Node) getCluster(*call) *answer {
	return ok(clusterView{
		Name: "standalone_cluster", Distribution: "Async", Status: "Online",
		Shards: append([]shardView{{Distribution: "Async", Replicas: []replicaView{standalone}}}, n.peers...),
	})
}

func (*Node) getCurrentNode(*call) *answer { return ok(standalone) }
