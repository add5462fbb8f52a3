// Package provider holds the schemas, plans and diagnostics of the Terraform provider.
package provider

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral"
	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-andyx/internal/client"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/group"
	"terraform-provider-andyx/internal/policy"
	"terraform-provider-andyx/internal/review"
	"terraform-provider-andyx/internal/rules"
)

// Address is the provider's source address. No registry has this host, so it cannot resolve to a stranger's.
const Address = "terraform.local/andyx/andyx"

const typeName = "andyx"

const (
	optionPolicyFile     client.Option = "policy_file"
	optionWarnOnly       client.Option = "warn_only"
	optionAllowOtherNode client.Option = "allow_other_node"
)

// OptionQuietDestroy drops a plan's warnings about what it destroys, and none of its errors. It is for the teardown
// of a test, so it is no argument: only the environment sets it.
const OptionQuietDestroy client.Option = "quiet_destroy"

// Provider is the Andy X provider.
type Provider struct {
	Version  string
	Now      func() time.Time
	Timeouts client.Timeouts
	// CloseTimeout bounds Close. With a write's grace, it must fit the two seconds before the CLI kills a plugin.
	CloseTimeout time.Duration

	open openTokens
	run  atomic.Pointer[providerData]
}

var (
	_ provider.ProviderWithFunctions          = (*Provider)(nil)
	_ provider.ProviderWithListResources      = (*Provider)(nil)
	_ provider.ProviderWithEphemeralResources = (*Provider)(nil)
)

// Close revokes the ephemeral tokens that the CLI has left open, as it does when a run fails or is interrupted.
func (p *Provider) Close() error { return p.open.revokeAll(p.CloseTimeout) }

// New returns the provider with the real clock.
func New(version string) *Provider {
	return &Provider{Version: version, Now: time.Now, Timeouts: client.DefaultTimeouts, CloseTimeout: time.Second}
}

type providerModel struct {
	Endpoint           types.String       `tfsdk:"endpoint"`
	Username           types.String       `tfsdk:"username"`
	Password           types.String       `tfsdk:"password"`
	CACertificate      types.String       `tfsdk:"ca_certificate"`
	ClientCertificate  types.String       `tfsdk:"client_certificate"`
	ClientKey          types.String       `tfsdk:"client_key"`
	InsecureSkipVerify types.Bool         `tfsdk:"insecure_skip_verify"`
	Headers            map[string]*string `tfsdk:"headers"`
	RequestTimeout     types.String       `tfsdk:"request_timeout"`
	MaxRetries         types.Int64        `tfsdk:"max_retries"`
	PolicyFile         types.String       `tfsdk:"policy_file"`
	WarnOnly           types.Bool         `tfsdk:"warn_only"`
	AllowOtherNode     types.Bool         `tfsdk:"allow_other_node"`
	AdoptExisting      types.Bool         `tfsdk:"adopt_existing"`
}

func (p *Provider) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName, resp.Version = typeName, p.Version
}

func (p *Provider) Schema(_ context.Context, _ provider.SchemaRequest, resp *provider.SchemaResponse) {
	attributes := map[string]schema.Attribute{
		string(client.OptionHeaders): schema.MapAttribute{
			MarkdownDescription: "Extra headers for a gateway, sent with every request. `Authorization` is not allowed, " +
				"because it carries the node's credentials.",
			ElementType: types.StringType, Optional: true, Sensitive: true,
		},
		string(client.OptionMaxRetries): schema.Int64Attribute{
			MarkdownDescription: withEnv(client.OptionMaxRetries, "How many times the provider retries a read, or a write that is safe to repeat, "+
				"from 0 to 100. Defaults to 4."),
			Optional: true,
		},
	}
	for option, doc := range map[client.Option]string{
		client.OptionEndpoint: "Address of one node, such as `http://localhost:6540`. A path prefix, a trailing slash " +
			"and a trailing `/api/v3` all work. Required.",
		client.OptionUsername:          "User of the admin API. The `readonly` role can plan; `admin` can apply. Required.",
		client.OptionPassword:          "That user's password. The node never accepts one that contains `:`. Required.",
		client.OptionCACertificate:     "PEM text of the authorities to trust, in place of the system's.",
		client.OptionClientCertificate: "PEM text of the certificate for mutual TLS.",
		client.OptionClientKey:         "PEM text of the key of `client_certificate`.",
		optionPolicyFile: "Path of the policy file. With one, a finding that fails is an error in the plan and in the apply. " +
			"If the environment names another file, a change must pass both.",
		client.OptionRequestTimeout: "How long one request may take, such as `10s` or `2m`. Defaults to `30s`.",
	} {
		attributes[string(option)] = schema.StringAttribute{
			MarkdownDescription: withEnv(option, doc), Optional: true,
			Sensitive: option == client.OptionPassword || option == client.OptionClientKey,
		}
	}
	for option, doc := range map[client.Option]string{
		client.OptionInsecureSkipVerify: "Accept any server certificate. Defaults to `false`.",
		optionWarnOnly: "Without a policy file, a change that deletes messages sooner, opens topics, or would not reach a cluster's other nodes fails the plan and the apply. " +
			"Set this to make those findings warnings. It has no effect on a policy file. Defaults to `false`.",
		optionAllowOtherNode: "A state from another node fails the plan. Set this to make that a warning, for the apply that restores " +
			"a lost node or repairs a peer in a cluster. Defaults to `false`.",
		client.OptionAdoptExisting: "When creating an object that exists, adopt it and update it to match the " +
			"configuration instead of failing. Defaults to `false`.",
	} {
		attributes[string(option)] = schema.BoolAttribute{MarkdownDescription: withEnv(option, doc), Optional: true}
	}
	resp.Schema = schema.Schema{
		MarkdownDescription: "Manages the tenants, products, components, topics, producers, subscriptions and tokens of an Andy X node.",
		Attributes:          attributes,
	}
}

func withEnv(option client.Option, doc string) string {
	return fmt.Sprintf("%s Also read from `%s`.", doc, option.Env())
}

// Configure starts a run. Tests reuse one process, so all that a run learns of the node is kept in it.
func (p *Provider) Configure(ctx context.Context, req provider.ConfigureRequest, resp *provider.ConfigureResponse) {
	data := &providerData{mark: []byte(strconv.Quote(rand.Text()[:markLength])), now: p.Now, open: &p.open, gate: review.NewGate(nil, p.Now)}
	p.run.Store(data)
	resp.ResourceData, resp.DataSourceData, resp.EphemeralResourceData, resp.ListResourceData = data, data, data, data
	if !req.Config.Raw.IsFullyKnown() {
		if req.ClientCapabilities.DeferralAllowed {
			resp.Deferred = &provider.Deferred{Reason: provider.DeferredReasonProviderConfigUnknown}
		}
		return
	}
	var m providerModel
	resp.Diagnostics.Append(req.Config.Get(ctx, &m)...)
	if resp.Diagnostics.HasError() {
		return
	}
	headers := map[string]string{}
	for name, value := range m.Headers {
		if value != nil {
			headers[name] = *value
		}
	}
	policies := m.policies(&resp.Diagnostics)
	data.allowOtherNode = flag(optionAllowOtherNode, m.AllowOtherNode, &resp.Diagnostics)
	data.quietDestroy = flag(OptionQuietDestroy, types.BoolNull(), &resp.Diagnostics)
	var err error
	data.client, err = client.New(client.Options{
		Endpoint: m.Endpoint.ValueString(), Username: m.Username.ValueString(), Password: m.Password.ValueString(),
		CACertificate: m.CACertificate.ValueString(), ClientCertificate: m.ClientCertificate.ValueString(),
		ClientKey: m.ClientKey.ValueString(), InsecureSkipVerify: asWritten(m.InsecureSkipVerify),
		RequestTimeout: m.RequestTimeout.ValueString(), MaxRetries: asWritten(m.MaxRetries),
		AdoptExisting: asWritten(m.AdoptExisting), Headers: headers,
		UserAgent: "terraform-provider-andyx/" + p.Version, Timeouts: p.Timeouts,
	})
	if err == nil {
		data.gate = review.NewGate(data.client, p.Now, policies...)
		data.client.Guard(data.guard)
	}
	problems, _ := errors.AsType[client.OptionErrors](err)
	for _, problem := range problems {
		resp.Diagnostics.Append(invalidOption(problem.Option, problem))
	}
}

func invalidOption(option client.Option, err error) diag.Diagnostic {
	return diag.NewAttributeErrorDiagnostic(path.Root(string(option)), "Invalid provider argument "+string(option), err.Error()+".")
}

func flag(option client.Option, given types.Bool, diags *diag.Diagnostics) bool {
	on, err := option.Flag(asWritten(given))
	if err != nil {
		diags.Append(invalidOption(option, err))
	}
	return on
}

// policies is what the gate enforces: each policy file, or else the default.
func (m providerModel) policies(diags *diag.Diagnostics) (policies []*policy.Policy) {
	for _, name := range group.DistinctNonZero([]string{os.Getenv(policy.Env), m.PolicyFile.ValueString()}) {
		loaded, err := policy.Load(name, rules.All(), finding.Danger)
		if err != nil {
			diags.AddAttributeError(path.Root(string(optionPolicyFile)), "Invalid policy file", err.Error())
		}
		policies = append(policies, loaded)
	}
	if warnOnly := flag(optionWarnOnly, m.WarnOnly, diags); policies == nil && !warnOnly {
		return []*policy.Policy{review.DefaultPolicy()}
	}
	return policies
}

func asWritten(value attr.Value) string {
	if value.IsNull() {
		return ""
	}
	return value.String()
}

// perObjectType makes one constructor for each kind of object.
func perObjectType[T any](create func(objectType) T) (constructors []func() T) {
	for _, t := range objectTypes {
		constructors = append(constructors, func() T { return create(t) })
	}
	return constructors
}

func (p *Provider) Resources(context.Context) []func() resource.Resource {
	return append(perObjectType(func(t objectType) resource.Resource { return &objectResource{objectType: t} }),
		func() resource.Resource { return &tokenResource{} })
}

func (p *Provider) ListResources(context.Context) []func() list.ListResource {
	return perObjectType(func(t objectType) list.ListResource { return &objectResource{objectType: t} })
}

func (p *Provider) EphemeralResources(context.Context) []func() ephemeral.EphemeralResource {
	return []func() ephemeral.EphemeralResource{func() ephemeral.EphemeralResource { return &ephemeralToken{} }}
}

func (p *Provider) DataSources(context.Context) []func() datasource.DataSource {
	return append(perObjectType(func(t objectType) datasource.DataSource { return &objectDataSource{objectType: t} }),
		func() datasource.DataSource { return &nodeDataSource{} }, func() datasource.DataSource { return &inventoryDataSource{} })
}

func (p *Provider) Functions(context.Context) []func() function.Function {
	return []func() function.Function{
		func() function.Function { return parseIDFunction{} },
		func() function.Function { return ttlMinutesFunction{} },
		func() function.Function { return effectiveRetentionFunction{} },
		func() function.Function { return readCatalogFunction{} },
	}
}
