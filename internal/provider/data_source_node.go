package provider

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-andyx/internal/andyx"
)

type nodeDataSource struct{ dataSourceBase }

var _ datasource.DataSourceWithConfigure = (*nodeDataSource)(nil)

type nodeModel struct {
	Version       string         `tfsdk:"version"`
	Fingerprint   types.String   `tfsdk:"fingerprint"`
	Role          string         `tfsdk:"role"`
	ClusterName   string         `tfsdk:"cluster_name"`
	ClusterStatus string         `tfsdk:"cluster_status"`
	Nodes         []replicaModel `tfsdk:"nodes"`
}

type replicaModel struct {
	ID             string `tfsdk:"id"`
	Host           string `tfsdk:"host"`
	Port           string `tfsdk:"port"`
	ConnectionType string `tfsdk:"connection_type"`
	Type           string `tfsdk:"type"`
	Connected      bool   `tfsdk:"connected"`
	Local          bool   `tfsdk:"local"`
}

func (d *nodeDataSource) Metadata(_ context.Context, _ datasource.MetadataRequest, resp *datasource.MetadataResponse) {
	resp.TypeName = typeName + "_node"
}

func (d *nodeDataSource) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Reads the node at the provider's endpoint, and its cluster. The passwords that the node " +
			"returns with its cluster are not written to the state or to logs.",
		Attributes: map[string]schema.Attribute{
			"version":        reportedString("The version that the node reports, such as `v3.0.0`."),
			"fingerprint":    reportedString("Identifies the node, at whichever address. It is null while the node has no tenant, and a copy of a node's data has the same one."),
			"role":           reportedString("The role of the provider's user: `admin` or `readonly`."),
			"cluster_name":   reportedString("Name of the cluster."),
			"cluster_status": reportedString("Status of the cluster as the node reports it, such as `Online`."),
			"nodes": schema.ListNestedAttribute{
				MarkdownDescription: "The nodes of the cluster, shard by shard.",
				Computed:            true,
				NestedObject: schema.NestedAttributeObject{Attributes: map[string]schema.Attribute{
					"id":              reportedString("Id of the node."),
					"host":            reportedString("Its host, as the cluster is configured."),
					"port":            reportedString("Its port."),
					"connection_type": reportedString("How the other nodes connect to it, such as `NON_SSL`."),
					"type":            reportedString("Its role in its shard, such as `Main`."),
					"connected":       reportedFlag("Whether it is connected."),
					"local":           reportedFlag("Whether it is the node that answered."),
				}},
			},
		},
	}
}

func (d *nodeDataSource) Read(ctx context.Context, _ datasource.ReadRequest, resp *datasource.ReadResponse) {
	if !d.connected(&resp.Diagnostics) {
		return
	}
	m, err := d.read(ctx)
	if err != nil {
		resp.Diagnostics.Append(failure("read", andyx.Path{}, err))
		return
	}
	resp.Diagnostics.Append(resp.State.Set(ctx, m)...)
}

func (d *nodeDataSource) read(ctx context.Context) (nodeModel, error) {
	role, err := d.client.Role(ctx) // first, because it proves the login
	if err != nil {
		return nodeModel{}, err
	}
	version, versionErr := d.client.Version(ctx)
	cluster, clusterErr := d.client.Cluster(ctx)
	fingerprint, fingerprintErr := d.client.Fingerprint(ctx)
	m := nodeModel{string(version), fingerprintValue(fingerprint), role, cluster.Name, cluster.Status, []replicaModel{}}
	for _, replica := range cluster.Replicas() {
		m.Nodes = append(m.Nodes, replicaModel(replica))
	}
	return m, errors.Join(versionErr, clusterErr, fingerprintErr)
}
