package tffile

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/review"
)

type configuration struct {
	RootModule configModule `json:"root_module"`
	Providers  map[string]struct {
		Expressions fields `json:"expressions"`
	} `json:"provider_config"`
}

type configModule struct {
	Resources []struct {
		resource
		Provider    string `json:"provider_config_key"`
		Expressions fields `json:"expressions"`
	} `json:"resources"`
	ModuleCalls map[string]struct {
		Module configModule `json:"module"`
	} `json:"module_calls"`
}

type expression struct {
	ConstantValue json.RawMessage `json:"constant_value"`
	References    []string        `json:"references"`
}

// block is what a resource block says about all of its instances.
type block struct {
	provider         string
	adopts           bool
	parentReferences []string
	computed         []andyx.Setting // the arguments whose expressions can be unknown in a plan
	unknownKeys      []string
}

// blocks holds the provider's resource blocks by their address without instance keys.
type blocks map[string]block

func (c *configuration) blocks() blocks {
	found := blocks{}
	if c == nil {
		return found
	}
	found.add("", c.RootModule)
	for address, b := range found {
		e, _ := unmarshal[expression](c.Providers[b.provider].Expressions["adopt_existing"]) // the argument may be left out
		b.adopts = isTrue(e.ConstantValue)
		found[address] = b
	}
	return found
}

func (b blocks) add(prefix string, module configModule) {
	for _, r := range module.Resources {
		if !r.ours() {
			continue
		}
		references := func(argument string) []string {
			e, _ := unmarshal[expression](r.Expressions[argument]) // the argument may be left out
			return e.References
		}
		found := block{provider: r.Provider, parentReferences: references(r.kind().ParentArgument()), unknownKeys: unknownKeys(r.kind(), r.Expressions)}
		for _, argument := range r.kind().CreateOnly() {
			// The root module's variables are always known.
			if slices.ContainsFunc(references(string(argument)), func(to string) bool { return prefix != "" || !strings.HasPrefix(to, "var.") }) {
				found.computed = append(found.computed, argument)
			}
		}
		b[prefix+r.Address] = found
	}
	for name, call := range module.ModuleCalls {
		b.add(prefix+"module."+name+".", call.Module)
	}
}

func (b blocks) providers() int {
	keys := map[string]bool{}
	for _, found := range b {
		keys[found.provider] = true
	}
	return len(keys)
}

var instanceKey = regexp.MustCompile(`\[(\d+|"(\\.|[^"\\])*")\]`)

// of finds the block of a resource instance.
func (b blocks) of(r resource) block {
	if r.Module == "" {
		return b[r.Type+"."+r.Name]
	}
	return b[instanceKey.ReplaceAllString(r.Module, "")+"."+r.Type+"."+r.Name]
}

// markReferences finds the objects whose parent's id comes straight from the resource that manages the parent. A plan
// does not show what a local or a module's variable holds, so nothing else is trusted to order the two.
func (b blocks) markReferences(objects []*review.Change, resources map[string]resource, throughUnchanged bool) {
	addresses := map[andyx.Path]string{}
	for _, c := range slices.Backward(objects) {
		addresses[c.To] = c.Address
	}
	for _, c := range objects {
		if c.To.Kind() > andyx.Tenant && (c.Action != review.NoOp || throughUnchanged) {
			child, parent := resources[c.Address], resources[addresses[c.To.Parent()]]
			c.Block.RefersToParent = child.Module == parent.Module && waitsFor(b.of(child).parentReferences, parent)
		}
	}
}

// waitsFor reports whether references order their block after a resource instance of the same module. A plan lists
// the whole resource beside a reference to one of its instances, but Terraform then waits only for that instance.
func waitsFor(references []string, r resource) bool {
	wanted := r.Type + "." + r.Name
	if slices.ContainsFunc(references, func(to string) bool { return strings.HasPrefix(to, wanted+"[") }) {
		wanted = strings.TrimPrefix(r.Address, r.Module+".")
	}
	return slices.Contains(references, wanted)
}

// unknownKeys lists the keys of nested arguments that name no setting. Only a constant shows its keys.
func unknownKeys(kind andyx.Kind, expressions fields) (keys []string) {
	var done andyx.Setting
	for _, setting := range kind.Settings() {
		outer, inner := setting.Split()
		if inner == "" || outer == done {
			continue
		}
		done = outer
		e, _ := unmarshal[expression](expressions[string(outer)]) // the argument may be left out
		constant, _ := parseFields(e.ConstantValue)
		for key := range constant {
			if name := string(outer) + "." + key; !slices.Contains(kind.Settings(), andyx.Setting(name)) {
				keys = append(keys, name)
			}
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}
