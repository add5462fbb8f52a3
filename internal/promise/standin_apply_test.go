package promise

import (
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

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

func (s *standIn) steps() (steps []step) {
	for _, r := range s.resources {
		c := s.changes[r]
		if c.does("delete") {
			steps = append(steps, step{r, destroying})
		}
		if c.does("update") || c.does("create") {
			steps = append(steps, step{r, planning}, step{r, writing})
		}
	}
	return steps
}

// waits is all the order that an apply has: that of one resource's steps, and that a parent is created before
// what refers to it, and destroyed after.
func (s *standIn) waits(a, b step) bool {
	if a.resource == b.resource && s.changes[a.resource].createsFirst() {
		return b.phase != destroying && (a.phase == destroying || a.phase > b.phase)
	}
	if a.resource == b.resource {
		return a.phase > b.phase
	}
	if a.phase == destroying {
		return b.phase == destroying && b.refersToParent() && b.parent == a.resource
	}
	return a.refersToParent() && a.parent == b.resource && s.changes[b.resource].does("create")
}

// apply takes the steps in a random order, as many at once as the case allows.
func (s *standIn) apply(p providerBlock, settled func()) (all []refusal) {
	s.start(p)
	type outcome struct {
		step
		refused []refusal
	}
	pending := s.steps() // a step that fails stays here, so that what waits for it never starts
	started, running, finished := map[step]bool{}, 0, make(chan outcome, len(pending))
	for {
		ready := slices.DeleteFunc(slices.Clone(pending), func(a step) bool {
			return started[a] || slices.ContainsFunc(pending, func(b step) bool { return s.waits(a, b) })
		})
		if len(ready) > 0 && running < s.parallelism {
			next := ready[s.random.IntN(len(ready))]
			started[next] = true
			running++
			if take := func() { finished <- outcome{next, s.take(next)} }; s.parallelism == 1 {
				take() // a new goroutine would have to grow its stack again
			} else {
				go take()
			}
			continue
		}
		if running == 0 {
			return all
		}
		done := <-finished
		if all = append(all, done.refused...); done.refused == nil {
			pending = slices.DeleteFunc(pending, func(a step) bool { return a == done.step })
		}
		if running--; running == 0 {
			settled()
		}
	}
}

// take touches only the change of the step's own resource, so steps need no lock.
func (s *standIn) take(next step) (refused []refusal) {
	r, c := next.resource, s.changes[next.resource]
	switch {
	case next.phase == destroying && c.deposed != nil:
		refused = s.destroy(r, c.deposed)
	case next.phase == destroying:
		refused = s.destroy(r, &c.held)
	case next.phase == planning && c.createsFirst():
		c.planned, _, refused = s.planOnce(r, s.none(r), s.config(r, true))
	case next.phase == planning:
		c.planned, _, refused = s.planOnce(r, c.held, s.config(r, true))
	case c.createsFirst():
		created := s.none(r)
		if refused = s.write(r, &created, c.planned, s.config(r, true)); !created.value.IsNull() {
			c.deposed, c.held = new(c.held), created
		}
	default:
		refused = s.write(r, &c.held, c.planned, s.config(r, true))
	}
	return refused
}

func (s *standIn) destroy(r *resource, held *instance) []refusal {
	return s.write(r, held, instance{s.none(r).value, held.private, held.identity}, s.none(r).value)
}

// write leaves in held what the state then has.
func (s *standIn) write(r *resource, held *instance, planned instance, config tftypes.Value) []refusal {
	c := s.changes[r]
	if planned.value.Equal(held.value) { // an unknown value turned out to be the old one
		return nil
	}
	resp, err := s.provider.ApplyResourceChange(s.t.Context(), &tfprotov6.ApplyResourceChangeRequest{
		TypeName: r.resourceType(), Config: wire(s.t, config), PriorState: wire(s.t, held.value),
		PlannedState: wire(s.t, planned.value), PlannedPrivate: planned.private, PlannedIdentity: planned.identity,
	})
	check(s.t, err)
	refused := refusals(r, resp.Diagnostics)
	if value := s.value(r, resp.NewState); !value.IsNull() {
		c.tainted = refused != nil && (c.tainted || held.value.IsNull())
		*held = instance{value, resp.Private, resp.NewIdentity}
	} else if refused == nil {
		*held = s.none(r)
	}
	return refused
}
