//go:build unix

package main

import (
	"fmt"
	"maps"
	"path"

	"terraform-provider-andyx/internal/sandbox"
)

// The plans and states of the table of growth are written here, because the CLI would take hours to make them.

const (
	providerName = "terraform.local/andyx/andyx"
	cliVersion   = "1.15.5"
	tokenExpiry  = "2100-01-01T00:00:00Z"
)

// object is a JSON object.
type object = map[string]any

// instance is one resource of a for_each. A state holds before, and a plan goes from before to after.
type instance struct {
	resourceType, key, action string
	before, after             object
}

var defaults = map[sandbox.Kind]object{
	sandbox.Tenant: {
		"active": true, "authorization_enabled": false, "encryption_enabled": false, "product_auto_creation": true, "retention": nil,
	},
	sandbox.Product: {"description": "", "authorization_enabled": false, "component_auto_creation": true, "retention": nil},
	sandbox.Component: {
		"description": "", "authorization_enabled": false, "enforce_schema_validation": false, "retention": nil,
		"topic_auto_creation": true, "subscription_auto_creation": true, "producer_auto_creation": true,
	},
	sandbox.Topic: {"description": "", "storage": object{
		"write_buffer_size_bytes": 64000000, "max_write_buffer_number": 4, "max_write_buffer_size_to_maintain": 0,
		"min_write_buffer_number_to_merge": 2, "max_background_compactions": 1, "max_background_flushes": 1,
	}},
}

// unchanged is an object with the default settings.
func unchanged(id string) instance {
	kind := kindOf(id)
	values := object{"id": id, "uri": "andyx://" + id, "name": path.Base(id), "deletion_protection": false, "created_at": nil}
	if kind != sandbox.Tenant {
		values[string(kindOf(path.Dir(id)))+"_id"] = path.Dir(id)
	}
	maps.Copy(values, defaults[kind])
	return instance{"andyx_" + string(kind), id, "no-op", values, values}
}

func created(id string) instance {
	r := unchanged(id)
	r.action, r.before = "create", nil
	return r
}

// shortened is a level that kept messages for ever, and gets a hard TTL.
func shortened(id string) instance {
	r := unchanged(id)
	r.action, r.after = "update", maps.Clone(r.before)
	r.after["retention"] = object{"soft_ttl": nil, "hard_ttl": "7d"}
	return r
}

func token(level, key string) instance {
	id := level + "/" + key
	values := object{
		"id": id, "scope_id": level, "key": key, "secret": "secret", "roles": []string{"produce"},
		"expires_at": tokenExpiry, "description": "", "issued_for": "",
	}
	return instance{"andyx_token", id, "no-op", values, values}
}

func destroyed(r instance) instance {
	r.action, r.after = "delete", nil
	return r
}

// entry is the resource in one of a plan's lists, with the field that this list adds.
func (r instance) entry(field string, value object) object {
	return object{
		"address": fmt.Sprintf("%s.this[%q]", r.resourceType, r.key), "mode": "managed", "type": r.resourceType,
		"name": "this", "index": r.key, "provider_name": providerName, field: value,
	}
}

// planOf is what `show -json` prints for a saved plan.
func planOf(resources []instance) object {
	var changes, prior, planned []object
	for _, r := range resources {
		change := object{"actions": []string{r.action}, "before": r.before, "after": r.after, "after_unknown": object{}}
		changes = append(changes, r.entry("change", change))
		if r.before != nil {
			prior = append(prior, r.entry("values", r.before))
		}
		if r.after != nil {
			planned = append(planned, r.entry("values", r.after))
		}
	}
	return object{
		"format_version": "1.2", "terraform_version": cliVersion, "complete": true, "resource_changes": changes,
		"planned_values": object{"root_module": object{"resources": planned}},
		"prior_state":    object{"format_version": "1.0", "values": object{"root_module": object{"resources": prior}}},
		"configuration":  object{"provider_config": object{"andyx": object{"name": "andyx", "full_name": providerName}}},
	}
}

// stateOf is what `state pull` prints.
func stateOf(lineage string, resources []instance) object {
	instances := map[string][]object{}
	for _, r := range resources {
		instances[r.resourceType] = append(instances[r.resourceType], object{"index_key": r.key, "attributes": r.before})
	}
	var blocks []object
	for resourceType := range instances {
		blocks = append(blocks, object{
			"mode": "managed", "type": resourceType, "name": "this",
			"provider": fmt.Sprintf("provider[%q]", providerName), "instances": instances[resourceType],
		})
	}
	return object{"version": 4, "terraform_version": cliVersion, "serial": 1, "lineage": lineage, "resources": blocks}
}
