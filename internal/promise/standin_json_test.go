package promise

import "maps"

const providerName = "terraform.local/andyx/andyx"

// entry is a resource in any list of a plan or a state.
func entry(r *resource, fields object) object {
	maps.Copy(fields, object{"address": r.address(), "mode": "managed", "type": r.resourceType(), "name": r.label})
	return fields
}

func module(resources []object) object { return object{"root_module": object{"resources": resources}} }

// values is the "values" of a state, or the "planned_values" of a plan.
func (s *standIn) values(of func(*resource) instance) object {
	resources := []object{}
	for _, r := range s.resources {
		var dependsOn []string
		if r.refersToParent() {
			dependsOn = []string{r.parent.address()}
		}
		if values, _ := shown(s.t, of(r).value); values != nil {
			resources = append(resources, entry(r, object{
				"provider_name": providerName, "schema_version": s.schema(r).Version, "values": values, "tainted": s.changes[r].tainted, "depends_on": dependsOn,
			}))
		}
		if old := s.changes[r].deposed; old != nil && !old.value.IsNull() {
			values, _ := shown(s.t, old.value)
			resources = append(resources, entry(r, object{
				"provider_name": providerName, "schema_version": s.schema(r).Version, "values": values, "deposed_key": "00000001", "depends_on": dependsOn,
			}))
		}
	}
	return module(resources)
}

func (s *standIn) stateDocument() object {
	return object{"format_version": "1.0", "values": s.values(func(r *resource) instance { return s.changes[r].held })}
}

func (s *standIn) state() []byte { return encode(s.t, s.stateDocument()) }

func (s *standIn) planJSON() []byte {
	var changes, blocks []object
	for _, r := range s.resources {
		c := s.changes[r]
		before, _ := shown(s.t, s.changes[r].held.value)
		after, unknown := shown(s.t, c.planned.value)
		fields := object{"actions": c.actions, "before": before, "after": after, "after_unknown": unknown}
		if c.replacePaths != nil {
			fields["replace_paths"] = c.replacePaths
		}
		if r.standing == imported {
			fields["importing"] = object{"id": r.importID()}
		}
		planned := entry(r, object{"provider_name": providerName, "change": fields})
		if reason := c.reason(); reason != "" {
			planned["action_reason"] = reason
		}
		changes = append(changes, planned)
		if r.after != nil {
			blocks = append(blocks, entry(r, object{"provider_config_key": "andyx", "expressions": s.expressions(r)}))
		}
	}
	configuration := module(blocks)
	configuration["provider_config"] = object{"andyx": object{
		"name": "andyx", "full_name": providerName, "expressions": object{"adopt_existing": object{"constant_value": s.adopts}},
	}}
	return encode(s.t, object{
		"format_version": "1.2", "terraform_version": "1.15.5", "complete": true, "errored": false, "resource_changes": changes, "configuration": configuration,
		"prior_state": s.stateDocument(), "planned_values": s.values(func(r *resource) instance { return s.changes[r].planned }),
	})
}

func (c *change) reason() string {
	switch {
	case len(c.actions) == 1:
		return ""
	case c.tainted:
		return "replace_because_tainted"
	case c.replacePaths != nil:
		return "replace_because_cannot_update"
	}
	return "replace_by_request"
}

func (s *standIn) expressions(r *resource) object {
	expressions := object{}
	for name, v := range attributes(s.t, s.config(r, false)) {
		switch value, _ := shown(s.t, v); {
		case r.refersToParent() && name == r.parentArgument():
			expressions[name] = object{"references": []string{r.parent.address() + ".id", r.parent.address()}}
		case !v.IsFullyKnown():
			expressions[name] = object{"references": []string{"terraform_data." + r.label}}
		case value != nil:
			expressions[name] = object{"constant_value": value}
		}
	}
	return expressions
}
