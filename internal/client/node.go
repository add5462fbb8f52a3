package client

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"

	"golang.org/x/sync/errgroup"

	"terraform-provider-andyx/internal/andyx"
)

// Version reads the version that the node reports. It proves no login.
func (c *Client) Version(ctx context.Context) (andyx.Version, error) {
	type about struct {
		Version string `json:"version"`
	}
	node, err := readJSON(ctx, c, routeVersion, func(a about) string { return a.Version })
	return andyx.Version(node.Version), err
}

// Role reads the caller's role.
func (c *Client) Role(ctx context.Context) (string, error) {
	return readJSON(ctx, c, routeRole, func(role string) string { return role })
}

// Cluster is what the node knows of its cluster. The answer also holds each node's credentials, which
// have no field here, and so go no further.
type Cluster struct {
	Name   string `json:"name"`
	Status string `json:"status"`
	Shards []struct {
		Replicas []Replica `json:"replicas"`
	} `json:"shards"`
}

// Replica is one node of a cluster.
type Replica struct {
	ID             string `json:"nodeId"`
	Host           string `json:"host"`
	Port           string `json:"port"`
	ConnectionType string `json:"connectionType"`
	Type           string `json:"type"`
	Connected      bool   `json:"isConnected"`
	Local          bool   `json:"isLocal"`
}

// Cluster reads the cluster.
func (c *Client) Cluster(ctx context.Context) (Cluster, error) {
	return readJSON(ctx, c, routeCluster, func(cluster Cluster) string { return cluster.Status })
}

// Fingerprint identifies the node. It stays the same for the run, also if the run deletes the oldest tenant.
func (c *Client) Fingerprint(ctx context.Context) (andyx.Fingerprint, error) {
	if known := c.fingerprint.Load(); known != nil {
		return *known, nil
	}
	var tenants []listedName // the oldest first
	if err := read(ctx, c, c.cached, target{subroute: listRoute(andyx.Tenant)}, &tenants, decodeList); err != nil {
		return "", err
	}
	for _, name := range tenants {
		p, err := andyx.Path{}.Child(andyx.Tenant, string(name))
		if err != nil { // it has no URL
			continue
		}
		oldest := andyx.Object{Path: p}
		if err := c.readHead(ctx, c.cached, &oldest); err != nil {
			return "", err
		}
		c.fingerprint.CompareAndSwap(nil, new(andyx.NewFingerprint(oldest.CreatedAt)))
		return *c.fingerprint.Load(), nil
	}
	return "", nil
}

// Info names the node and its peers. It judges each peer by its own flag, because the cluster's status lags behind.
func (c *Client) Info(ctx context.Context) (andyx.NodeInfo, error) {
	info := andyx.NodeInfo{Endpoint: c.Endpoint()}
	var identify errgroup.Group
	identify.Go(func() (err error) {
		info.Fingerprint, err = c.Fingerprint(ctx)
		return err
	})
	cluster, err := c.Cluster(ctx)
	err = cmp.Or(err, identify.Wait())
	for _, replica := range cluster.Replicas() {
		if replica.Local {
			info.ID = replica.ID
			continue
		}
		info.Peers = append(info.Peers, replica.ID)
		if !replica.Connected {
			info.OfflinePeers = append(info.OfflinePeers, replica.ID)
		}
	}
	slices.Sort(info.Peers)
	return info, err
}

// Replicas lists the cluster's nodes, shard by shard.
func (c Cluster) Replicas() (replicas []Replica) {
	for _, shard := range c.Shards {
		replicas = append(replicas, shard.Replicas...)
	}
	return replicas
}

// readJSON reads a route of the node itself. The answer is the node's only if proof finds something in it.
func readJSON[T any](ctx context.Context, c *Client, f subroute, proof func(T) string) (T, error) {
	var value T
	err := read(ctx, c, c.cached, target{subroute: f}, &value, func(body []byte, into *T) error {
		if json.Unmarshal(body, into) != nil || proof(*into) == "" {
			return errors.New("it does not have the expected form")
		}
		return nil
	})
	return value, err
}
