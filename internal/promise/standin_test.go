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
)

var schemas = sync.OnceValues(func() (*tfprotov6.GetProviderSchemaResponse, error) {
	return providerserver.NewProtocol6(acctest.NewProvider())().GetProviderSchema(context.Background(), &tfprotov6.GetProviderSchemaRequest{})
})

// instance is a resource in a state or in a plan. Its value is null if there is none.
type instance struct {
	value    tftypes.Value
	private  []byte
	identity *tfprotov6.ResourceIdentityData
}

type change struct {
	actions      []string
	planned      instance
	replacePaths [][]string
}

// standIn makes the calls to the provider that Terraform makes for one team, at a small part of the cost.
type standIn struct {
	t         testing.TB
	resources []*resource
	random    *rand.Rand
	schemas   *tfprotov6.GetProviderSchemaResponse
	provider  tfprotov6.ProviderServer
	held      map[*resource]instance
	changes   map[*resource]change
}

func newStandIn(t testing.TB, resources []*resource, order uint64) *standIn {
	all, err := schemas()
	check(t, err)
	return &standIn{
		t: t, resources: resources, random: rand.New(rand.NewPCG(order, uint64(len(resources)))), schemas: all,
		held: map[*resource]instance{}, changes: map[*resource]change{},
	}
}

// start begins a run, which has a provider of its own.
func (s *standIn) start(policyFile string) {
	s.provider = providerserver.NewProtocol6(acctest.NewProvider())()
	config := newObject(s.schemas.Provider.ValueType(), object{"policy_file": policyFile})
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
	return instance{value: tftypes.NewValue(s.schema(r).ValueType(), nil)}
}

func (s *standIn) value(r *resource, encoded *tfprotov6.DynamicValue) tftypes.Value {
	value, err := encoded.Unmarshal(s.schema(r).ValueType())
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
		given[r.parentArgument()] = r.parent.oldID()
	case r.parent != nil && applying:
		given[r.parentArgument()] = attributes(s.t, s.held[r.parent].value)["id"]
	case r.parent != nil:
		given[r.parentArgument()] = attributes(s.t, s.changes[r.parent].planned.value)["id"]
	}
	return newObject(s.schema(r).ValueType(), given)
}

// importPrior gets the state from before the edit.
func (s *standIn) importPrior(r *resource) instance {
	if r.before == nil {
		return s.none(r)
	}
	if r.kind == token {
		return s.refresh(r, s.issued(r))
	}
	resp, err := s.provider.ImportResourceState(s.t.Context(), &tfprotov6.ImportResourceStateRequest{TypeName: r.resourceType(), ID: r.oldID()})
	check(s.t, err)
	s.succeed("the import of "+r.address(), refusals(r, resp.Diagnostics))
	imported := resp.ImportedResources[0]
	return s.refresh(r, instance{s.value(r, imported.State), imported.Private, imported.Identity})
}

const secret = "the-secret-in-a-state"

// issued is the state of a token that an earlier apply created. An import would refuse a revoked one.
func (s *standIn) issued(r *resource) instance {
	given := r.arguments(r.before)
	maps.Copy(given, object{"id": r.importID(), "scope_id": r.oldID(), "key": r.key, "secret": secret, "expires_at": r.expiry, "issued_for": ""})
	return instance{value: newObject(s.schema(r).ValueType(), given)}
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

func (s *standIn) plan() []byte {
	s.succeed("the plan", s.planUnder(""))
	return s.planJSON()
}

// planUnder plans each resource, but none that depends on a refused one.
func (s *standIn) planUnder(policyFile string) (all []refusal) {
	s.start(policyFile)
	for _, r := range s.resources {
		if slices.ContainsFunc(all, func(stop refusal) bool { return r.dependsOn(stop.resource) }) {
			continue
		}
		prior, config := s.importPrior(r), s.config(r, false)
		planned, replacePaths, refused := s.planOnce(r, prior, config)
		c := change{actions: []string{"update"}, planned: planned}
		switch {
		case refused != nil:
		case prior.value.IsNull():
			c.actions = []string{"create"}
		case r.after == nil:
			c.actions = []string{"delete"}
		case r.replace || replacePaths != nil: // planned again as a create, with the first call's private state
			c.actions, c.replacePaths = []string{"delete", "create"}, replacePaths
			c.planned, _, refused = s.planOnce(r, instance{value: s.none(r).value, private: planned.private}, config)
		case planned.value.Equal(prior.value):
			c.actions = []string{"no-op"}
		}
		all = append(all, refused...)
		s.held[r], s.changes[r] = prior, c
	}
	return all
}

// step is one call of an apply. A resource is planned again and then written, and others can come between the two.
type step struct {
	*resource
	phase int
}

const (
	destroying = iota
	planning
	writing
)

// waitsFor is Terraform's graph: what refers to a resource is destroyed before it is touched, and is written after it.
func (a step) waitsFor(b step) bool {
	if a.resource == b.resource {
		return a.phase > b.phase
	}
	return b.phase == destroying && b.dependsOn(a.resource) || a.phase != destroying && a.dependsOn(b.resource)
}

func (s *standIn) apply(policyFile string, settled func()) (all []refusal) {
	s.start(policyFile)
	var pending []step
	for _, r := range s.resources {
		actions := s.changes[r].actions
		if actions[0] == "delete" {
			pending = append(pending, step{r, destroying})
		}
		if actions[0] == "update" || slices.Contains(actions, "create") {
			pending = append(pending, step{r, planning}, step{r, writing})
		}
	}
	var failed []step // these stay pending, so that what waits for them never runs
	replanned := map[*resource]instance{}
	for {
		ready := slices.DeleteFunc(slices.Clone(pending), func(a step) bool {
			return slices.Contains(failed, a) || slices.ContainsFunc(pending, a.waitsFor)
		})
		if len(ready) == 0 {
			return all
		}
		next := ready[s.random.IntN(len(ready))]
		var refused []refusal
		switch r := next.resource; next.phase {
		case destroying:
			refused = s.write(r, instance{s.none(r).value, s.held[r].private, s.held[r].identity}, s.none(r).value)
		case planning:
			replanned[r], _, refused = s.planOnce(r, s.held[r], s.config(r, true))
		case writing:
			refused = s.write(r, replanned[r], s.config(r, true))
			settled()
		}
		if all = append(all, refused...); refused != nil {
			failed = append(failed, next)
		} else {
			pending = slices.DeleteFunc(pending, func(a step) bool { return a == next })
		}
	}
}

func (s *standIn) write(r *resource, planned instance, config tftypes.Value) []refusal {
	if planned.value.Equal(s.held[r].value) { // an unknown value turned out to be the old one
		return nil
	}
	resp, err := s.provider.ApplyResourceChange(s.t.Context(), &tfprotov6.ApplyResourceChangeRequest{
		TypeName: r.resourceType(), Config: wire(s.t, config), PriorState: wire(s.t, s.held[r].value),
		PlannedState: wire(s.t, planned.value), PlannedPrivate: planned.private, PlannedIdentity: planned.identity,
	})
	check(s.t, err)
	if s.held[r] = (instance{s.value(r, resp.NewState), resp.Private, resp.NewIdentity}); s.held[r].value.IsNull() {
		s.held[r] = s.none(r)
	}
	return refusals(r, resp.Diagnostics)
}
