package tffile

import (
	"bytes"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/review"
)

type configuration struct {
	RootModule configModule `json:"root_module"`
	Providers  map[string]struct {
		Module      string `json:"module_address"`
		Expressions fields `json:"expressions"`
	} `json:"provider_config"`
}

// variables is the values of the root module's variables.
type variables map[string]struct {
	Value json.RawMessage `json:"value"`
}

type configModule struct {
	Resources []struct {
		resource
		metaArguments
		Provider    string `json:"provider_config_key"`
		Expressions fields `json:"expressions"`
	} `json:"resources"`
	ModuleCalls map[string]struct {
		metaArguments
		Module      configModule `json:"module"`
		Expressions fields       `json:"expressions"`
	} `json:"module_calls"`
}

type metaArguments struct {
	DependsOn []string        `json:"depends_on"`
	Count     json.RawMessage `json:"count_expression"`
	ForEach   json.RawMessage `json:"for_each_expression"`
}

// refers reports whether a block has a reference or a depends_on. A plan does not show where each one leads.
func (m metaArguments) refers(arguments fields) bool {
	expressions := append(slices.Collect(maps.Values(arguments)), m.Count, m.ForEach)
	return m.DependsOn != nil || slices.ContainsFunc(expressions, func(raw json.RawMessage) bool {
		e, _ := unmarshal[expression](raw) // it may be left out
		return e.References != nil || e.ConstantValue != nil && !e.isConstant()
	})
}

type expression struct {
	ConstantValue json.RawMessage `json:"constant_value"`
	References    []string        `json:"references"`
}

// isConstant is false for a template in a .tf.json file, whose text a plan shows as if it were the value.
func (e expression) isConstant() bool {
	return e.ConstantValue != nil && !bytes.Contains(e.ConstantValue, []byte("${")) && !bytes.Contains(e.ConstantValue, []byte("%{"))
}

// mayBeUnknown is false for a constant, and for the root module's variables.
func (e expression) mayBeUnknown(inRoot bool) bool {
	onlyVariables := e.References != nil && !slices.ContainsFunc(e.References, func(to string) bool { return !strings.HasPrefix(to, "var.") })
	return !e.isConstant() && (!inRoot || !onlyVariables)
}

// block is what a resource block says about all of its instances.
type block struct {
	provider  string
	unordered bool // neither it nor a module call above it refers to anything
	adopts    review.Answer
	// adoptsByDefault says that the provider's block does not set adopt_existing.
	adoptsByDefault bool
	computed        []andyx.Setting // the arguments whose expressions can be unknown in a plan
	omitted         []andyx.Setting // the create-only arguments that it leaves out
	unknownKeys     []string
}

// blocks holds the provider's resource blocks by their address without instance keys.
type blocks map[string]block

func (c *configuration) blocks(values variables) blocks {
	found := blocks{}
	if c == nil {
		return found
	}
	found.add("", c.RootModule, false)
	for address, b := range found {
		b.adopts, b.adoptsByDefault = c.adoption(b.provider, values)
		found[address] = b
	}
	return found
}

// adoption reads a provider's adopt_existing.
func (c *configuration) adoption(provider string, values variables) (adopts review.Answer, leftOut bool) {
	argument := c.Providers[provider].Expressions["adopt_existing"]
	e, _ := unmarshal[expression](argument) // the argument may be left out
	value, otherwise := e.ConstantValue, review.No
	if !e.isConstant() {
		// A plan shows `!var.strict` as it shows `var.strict`, so only a constant rules an adoption out.
		value, otherwise = nil, review.Maybe
		if len(e.References) == 1 && c.Providers[provider].Module == "" {
			value = values[strings.TrimPrefix(e.References[0], "var.")].Value
		}
	}
	switch text := strings.Trim(string(value), `"`); {
	case argument == nil:
		return review.No, true
	case text == "null":
		return otherwise, true
	case text == "true" || text == "1":
		return review.Yes, false
	}
	return otherwise, false
}

func (b blocks) add(prefix string, module configModule, callRefers bool) {
	for _, r := range module.Resources {
		if !r.ours() {
			continue
		}
		found := block{provider: r.Provider, unordered: !callRefers && !r.refers(r.Expressions), unknownKeys: unknownKeys(r.kind(), r.Expressions)}
		for _, argument := range r.kind().CreateOnly() {
			switch e, err := unmarshal[expression](r.Expressions[string(argument)]); {
			case err != nil || isNull(e.ConstantValue):
				found.omitted = append(found.omitted, argument)
			case e.mayBeUnknown(prefix == ""):
				found.computed = append(found.computed, argument)
			}
		}
		b[prefix+r.Address] = found
	}
	for name, call := range module.ModuleCalls {
		b.add(prefix+"module."+name+".", call.Module, callRefers || call.refers(call.Expressions))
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

func withoutKeys(address string) string {
	if !strings.Contains(address, "[") {
		return address
	}
	return instanceKey.ReplaceAllString(address, "")
}

// of finds the block of a resource instance.
func (b blocks) of(r resource) block {
	return b[withoutKeys(r.Address)]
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
