package provider

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-validators/setvalidator"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/client"
)

type inventoryDataSource struct{ dataSourceBase }

var _ datasource.DataSourceWithConfigure = (*inventoryDataSource)(nil)

// inventoryModel has null for what was not asked for.
type inventoryModel struct {
	ScopeID         types.String              `tfsdk:"scope_id"`
	Kinds           []string                  `tfsdk:"kinds"`
	FindDamage      types.Bool                `tfsdk:"find_damage"`
	TenantIDs       []string                  `tfsdk:"tenant_ids"`
	ProductIDs      []string                  `tfsdk:"product_ids"`
	ComponentIDs    []string                  `tfsdk:"component_ids"`
	TopicIDs        []string                  `tfsdk:"topic_ids"`
	ProducerIDs     []string                  `tfsdk:"producer_ids"`
	SubscriptionIDs []string                  `tfsdk:"subscription_ids"`
	TokenIDs        []string                  `tfsdk:"token_ids"`
	DamagedIDs      []string                  `tfsdk:"damaged_ids"`
	Effective       map[string]types.Object   `tfsdk:"effective"`
	Tokens          map[string]inventoryToken `tfsdk:"tokens"`
}

func (m *inventoryModel) wants(kind string) bool {
	return m.Kinds == nil || slices.ContainsFunc(m.Kinds, func(text string) bool {
		given, _ := andyx.ParseKindName(text)
		return given == kind
	})
}

func (m *inventoryModel) idsOf(kind andyx.Kind) *[]string {
	return []*[]string{&m.TenantIDs, &m.ProductIDs, &m.ComponentIDs, &m.TopicIDs, &m.ProducerIDs, &m.SubscriptionIDs}[kind-andyx.Tenant]
}

func (d *inventoryDataSource) Metadata(_ context.Context, _ datasource.MetadataRequest, resp *datasource.MetadataResponse) {
	resp.TypeName = typeName + "_inventory"
}

func (d *inventoryDataSource) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	reportedIDs := func(doc string) schema.Attribute {
		return schema.SetAttribute{MarkdownDescription: doc, Computed: true, ElementType: types.StringType, CustomType: idSet}
	}
	attributes := map[string]schema.Attribute{
		"scope_id": schema.StringAttribute{
			MarkdownDescription: walkScopeDoc, Optional: true, Validators: []validator.String{normalizeID(andyx.Tenant, andyx.Producer)},
		},
		"kinds": schema.SetAttribute{
			MarkdownDescription: fmt.Sprintf("What to report, from %s. The provider sends only the requests that these need, and "+
				"the other sets are null. Defaults to all.", strings.ReplaceAll(andyx.KindNames().String(), `"`, "`")),
			Optional: true, ElementType: types.StringType,
			Validators: []validator.Set{setvalidator.NoNullValues(), setvalidator.ValueStringsAre(normalizer(andyx.ParseKindName))},
		},
		"find_damage": schema.BoolAttribute{
			MarkdownDescription: "Also read the settings of every tenant, product, component and topic in scope, " +
				"whatever `kinds` says, and report `damaged_ids`. A producer or subscription that is listed twice is found only if `kinds` includes it. Defaults to `false`.",
			Optional: true,
		},
		"token_ids": reportedIDs("Ids of the tokens that are neither revoked nor expired."),
		"tokens":    inventoryTokensAttribute(),
		"damaged_ids": reportedIDs("With `find_damage`, ids of the objects that have no settings or are listed more than once. " +
			"A node with a damaged topic will not start again."),
		"effective": schema.MapNestedAttribute{
			MarkdownDescription: "The effective settings of each component in `component_ids`, by id. An entry is null when a level on its path has no settings.",
			Computed:            true,
			NestedObject:        schema.NestedAttributeObject{Attributes: effectiveAttributes()},
		},
	}
	for _, kind := range andyx.Kinds {
		attributes[kind.String()+"_ids"] = reportedIDs(fmt.Sprintf("Ids of the %ss.", kind))
	}
	resp.Schema = schema.Schema{
		MarkdownDescription: "Lists the objects on a node, declared or not. On v3.0.x that includes deleted objects. If any " +
			"read fails, the result is an error, never a shorter list. A name that cannot be written in a URL is skipped with a warning.",
		Attributes: attributes,
	}
}

func (d *inventoryDataSource) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	var m inventoryModel
	resp.Diagnostics.Append(req.Config.Get(ctx, &m)...)
	wanted := slices.DeleteFunc(slices.Clone(andyx.Kinds), func(kind andyx.Kind) bool { return !m.wants(kind.String()) })
	walk := client.WalkOptions{List: slices.Clone(wanted), Tokens: m.wants(andyx.TokenKind)}
	if slices.Contains(wanted, andyx.Component) {
		walk.Read = andyx.Kinds[:andyx.Component]
	}
	if m.FindDamage.ValueBool() {
		walk.List, walk.Read = append(walk.List, andyx.Topic), andyx.Kinds[:andyx.Topic]
	}
	found := d.walk(ctx, m.ScopeID, walk, &resp.Diagnostics)
	if found == nil {
		return
	}
	for _, kind := range wanted {
		*m.idsOf(kind) = andyx.IDs(found.Of(kind))
	}
	if walk.Tokens {
		m.Tokens = d.liveTokens(ctx, found.Tokens, &resp.Diagnostics)
		if m.Tokens == nil {
			return
		}
		m.TokenIDs = slices.AppendSeq([]string{}, maps.Keys(m.Tokens))
		slices.Sort(m.TokenIDs)
	}
	if m.FindDamage.ValueBool() {
		// A producer and a subscription can share an id.
		m.DamagedIDs = slices.Compact(andyx.IDs(slices.SortedFunc(maps.Keys(found.Damaged), andyx.Path.Compare)))
	}
	if m.ComponentIDs != nil {
		m.Effective = d.effective(ctx, found, !m.FindDamage.ValueBool(), &resp.Diagnostics)
	}
	resp.Diagnostics.Append(resp.State.Set(ctx, m)...)
}

// effective costs requests only for the levels above the scope, because the walk has read the rest.
func (d *inventoryDataSource) effective(ctx context.Context, found *andyx.Snapshot, warn bool, diags *diag.Diagnostics) map[string]types.Object {
	byID := map[string]types.Object{}
	for _, component := range found.Of(andyx.Component) {
		switch chain, err := d.client.Chain(ctx, component); {
		case err == nil:
			byID[component.ID()] = effectiveValue(ctx, chain, diags)
		case !errors.Is(err, andyx.ErrDamaged):
			diags.Append(failure("read", component, err))
			return nil
		default:
			byID[component.ID()] = types.ObjectNull(effectiveTypes)
			// Damage above the scope is in no damaged_ids.
			if warn || !slices.ContainsFunc(component.Lineage(), func(level andyx.Path) bool { return found.Damaged[level] != nil }) {
				diags.AddWarning(fmt.Sprintf("The effective settings of %s cannot be read", component), explain(err, "Its entry in effective is null."))
			}
		}
	}
	return byID
}
