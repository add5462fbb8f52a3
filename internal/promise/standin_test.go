package promise

import (
	"context"
	"maps"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-andyx/internal/acctest"
	"terraform-provider-andyx/internal/provider"
)

var schemas = sync.OnceValues(func() (*tfprotov6.GetProviderSchemaResponse, error) {
	return providerserver.NewProtocol6(acctest.NewProvider())().GetProviderSchema(context.Background(), &tfprotov6.GetProviderSchemaRequest{})
})

// valueTypes keeps each resource type's, which a schema would build anew on every call.
var valueTypes = sync.OnceValue(func() map[string]tftypes.Type {
	all, _ := schemas() // newStandIn has checked the error
	types := map[string]tftypes.Type{}
	for name, schema := range all.ResourceSchemas {
		types[name] = schema.ValueType()
	}
	return types
})

func (r *resource) valueType() tftypes.Type { return valueTypes()[r.resourceType()] }

// instance is a resource in a state or in a plan. Its value is null if there is none.
type instance struct {
	value    tftypes.Value
	private  []byte
	identity *tfprotov6.ResourceIdentityData
}

// change is one resource on its way through a plan and an apply.
type change struct {
	held, planned instance
	deposed       *instance // the old one, between the create and the destroy of create_before_destroy
	actions       []string
	replacePaths  [][]string
	tainted       bool
}

func (c *change) createsFirst() bool { return slices.Equal(c.actions, []string{"create", "delete"}) }

func (c *change) does(action string) bool { return slices.Contains(c.actions, action) }

// standIn makes the calls to the provider that Terraform makes for one team, at a small part of the cost.
type standIn struct {
	t           testing.TB
	resources   []*resource
	random      *rand.Rand
	parallelism int
	adopts      bool
	schemas     *tfprotov6.GetProviderSchemaResponse
	provider    tfprotov6.ProviderServer
	changes     map[*resource]*change
}

func newStandIn(t testing.TB, c scenario, team int) *standIn {
	all, err := schemas()
	check(t, err)
	return &standIn{
		t: t, resources: c.of(team), random: rand.New(rand.NewPCG(c.order, uint64(team))), parallelism: c.parallelism,
		adopts: c.adopts, schemas: all, changes: map[*resource]*change{},
	}
}

// start begins a run, which has a provider of its own.
func (s *standIn) start(p providerBlock) {
	served := acctest.NewProvider()
	served.Timeouts.PendingWrite = served.Timeouts.ReadBack // no write here outlasts its connection
	s.provider = provider.NewServer(served)
	config := newObject(s.schemas.Provider.ValueType(), object{"policy_file": p.policyFile, "warn_only": p.warnOnly, "adopt_existing": s.adopts})
	resp, err := s.provider.ConfigureProvider(s.t.Context(), &tfprotov6.ConfigureProviderRequest{Config: wire(s.t, config)})
	check(s.t, err)
	s.succeed("the provider", refusals(nil, resp.Diagnostics))
}

func refusals(r *resource, diagnostics []*tfprotov6.Diagnostic) (found []refusal) {
	for _, d := range diagnostics {
		if d.Severity == tfprotov6.DiagnosticSeverityError {
			found = append(found, refusal{r, d.Summary, d.Detail})
		}
	}
	return found
}

func (s *standIn) succeed(what string, refused []refusal) {
	for _, r := range refused {
		s.t.Fatalf("%s failed: %s\n%s", what, r.summary, r.detail)
	}
}

func (s *standIn) schema(r *resource) *tfprotov6.Schema {
	return s.schemas.ResourceSchemas[r.resourceType()]
}

func (s *standIn) none(r *resource) instance {
	return instance{value: tftypes.NewValue(r.valueType(), nil)}
}

func (s *standIn) value(r *resource, encoded *tfprotov6.DynamicValue) tftypes.Value {
	value, err := encoded.Unmarshal(r.valueType())
	check(s.t, err)
	return value
}

// config evaluates a block. In the plan a reference gives the parent's planned id, which may be unknown.
func (s *standIn) config(r *resource, applying bool) tftypes.Value {
	if r.after == nil {
		return s.none(r).value
	}
	given := r.arguments(r.after)
	if r.after.unknown != "" && !applying {
		given[r.after.unknown] = tftypes.UnknownValue
	}
	if given["soft_ttl"] != nil || given["hard_ttl"] != nil {
		given["retention"] = object{"soft_ttl": given["soft_ttl"], "hard_ttl": given["hard_ttl"]}
	}
	switch {
	case r.literal:
		given[r.parentArgument()] = r.parent.literalID()
	case r.parent != nil && applying:
		given[r.parentArgument()] = r.parent.newID()
	case r.parent != nil:
		given[r.parentArgument()] = attributes(s.t, s.changes[r.parent].planned.value)["id"]
	}
	return newObject(r.valueType(), given)
}

// importPrior gets the state from before the edit.
func (s *standIn) importPrior(r *resource) instance {
	if r.before == nil || r.standing == taken {
		return s.none(r)
	}
	if r.kind == token {
		return s.refresh(r, s.issued(r))
	}
	resp, err := s.provider.ImportResourceState(s.t.Context(), &tfprotov6.ImportResourceStateRequest{TypeName: r.resourceType(), ID: r.oldID()})
	check(s.t, err)
	s.succeed("the import of "+r.address(), refusals(r, resp.Diagnostics))
	found := resp.ImportedResources[0]
	values := attributes(s.t, s.value(r, found.State))
	values["deletion_protection"] = tftypes.NewValue(tftypes.Bool, r.before.protected && r.wasHeld())
	return s.refresh(r, instance{tftypes.NewValue(r.valueType(), values), found.Private, found.Identity})
}

const secret = "the-secret-in-a-state"

// issued is the state of a token that an earlier apply created. An import would refuse a revoked one.
func (s *standIn) issued(r *resource) instance {
	given := r.arguments(r.before)
	maps.Copy(given, object{"id": r.importID(), "scope_id": r.oldID(), "key": r.key, "secret": secret, "expires_at": r.expiry})
	if r.rotated {
		given["previous_key"] = r.previousKey
	}
	return instance{value: newObject(r.valueType(), given)}
}

// open hands a resource in the state to the provider, as Terraform does before it uses one.
func (s *standIn) open(r *resource, held instance) {
	values, _ := shown(s.t, held.value)
	resp, err := s.provider.UpgradeResourceState(s.t.Context(), &tfprotov6.UpgradeResourceStateRequest{
		TypeName: r.resourceType(), RawState: &tfprotov6.RawState{JSON: encode(s.t, values)},
	})
	check(s.t, err)
	s.succeed("opening "+r.address(), refusals(r, resp.Diagnostics))
}

func (s *standIn) refresh(r *resource, held instance) instance {
	read, err := s.provider.ReadResource(s.t.Context(), &tfprotov6.ReadResourceRequest{
		TypeName: r.resourceType(), CurrentState: wire(s.t, held.value), Private: held.private, CurrentIdentity: held.identity,
	})
	check(s.t, err)
	s.succeed("the refresh of "+r.address(), refusals(r, read.Diagnostics))
	return instance{s.value(r, read.NewState), read.Private, read.NewIdentity}
}

// planOnce is one call. It also returns the attributes that change and so force a replacement.
func (s *standIn) planOnce(r *resource, prior instance, config tftypes.Value) (_ instance, replacePaths [][]string, _ []refusal) {
	proposed, old := config, attributes(s.t, prior.value)
	if !config.IsNull() && !prior.value.IsNull() {
		values, configured := object{}, attributes(s.t, config)
		for _, a := range s.schema(r).Block.Attributes {
			if values[a.Name] = configured[a.Name]; a.Computed && configured[a.Name].IsNull() {
				values[a.Name] = old[a.Name]
			}
		}
		proposed = newObject(config.Type(), values)
	}
	resp, err := s.provider.PlanResourceChange(s.t.Context(), &tfprotov6.PlanResourceChangeRequest{
		TypeName: r.resourceType(), Config: wire(s.t, config), ProposedNewState: wire(s.t, proposed),
		PriorState: wire(s.t, prior.value), PriorPrivate: prior.private, PriorIdentity: prior.identity,
	})
	check(s.t, err)
	if refused := refusals(r, resp.Diagnostics); refused != nil {
		return instance{}, nil, refused
	}
	planned := s.value(r, resp.PlannedState)
	for _, p := range resp.RequiresReplace {
		if name, _ := p.Steps()[0].(tftypes.AttributeName); !attributes(s.t, planned)[string(name)].Equal(old[string(name)]) {
			replacePaths = append(replacePaths, []string{string(name)})
		}
	}
	return instance{planned, resp.PlannedPrivate, resp.PlannedIdentity}, replacePaths, nil
}

func (s *standIn) plan() ([]byte, []refusal) {
	if refused := s.planUnder(providerBlock{warnOnly: true}); refused != nil {
		return nil, refused
	}
	return s.planJSON(), nil
}

// planUnder plans each resource after the one that it refers to, in a random order. It stops at the first refusal.
func (s *standIn) planUnder(p providerBlock) []refusal {
	s.start(p)
	for len(s.changes) < len(s.resources) {
		ready := slices.DeleteFunc(slices.Clone(s.resources), func(r *resource) bool {
			return s.changes[r] != nil || r.refersToParent() && s.changes[r.parent] == nil
		})
		if refused := s.planResource(ready[s.random.IntN(len(ready))]); refused != nil {
			return refused
		}
	}
	return nil
}

func (s *standIn) planResource(r *resource) (refused []refusal) {
	c := &change{held: s.importPrior(r), tainted: r.standing == tainted, actions: []string{"update"}}
	s.changes[r] = c
	prior, config := c.held, s.config(r, false)
	if c.tainted && r.after != nil { // the provider sees a plain create
		s.open(r, c.held)
		prior = s.none(r)
	}
	var replacePaths [][]string
	c.planned, replacePaths, refused = s.planOnce(r, prior, config)
	switch {
	case refused != nil:
	case c.held.value.IsNull():
		c.actions = []string{"create"}
	case r.after == nil:
		c.actions = []string{"delete"}
	case c.tainted:
		c.actions = []string{"delete", "create"}
	case r.replace || replacePaths != nil: // planned again as a create, with the first call's private state
		c.actions, c.replacePaths = []string{"delete", "create"}, replacePaths
		c.planned, _, refused = s.planOnce(r, instance{value: s.none(r).value, private: c.planned.private}, config)
	case c.planned.value.Equal(prior.value):
		c.actions = []string{"no-op"}
	}
	if r.createsFirst {
		slices.Reverse(c.actions)
	}
	return refused
}
