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
		Provider    string   `json:"provider_config_key"`
		Expressions fields   `json:"expressions"`
		DependsOn   []string `json:"depends_on"`
	} `json:"resources"`
	ModuleCalls map[string]struct {
		Module      configModule `json:"module"`
		Expressions fields       `json:"expressions"`
		DependsOn   []string     `json:"depends_on"`
	} `json:"module_calls"`
}

// moduleCall is what the calls that lead to a module give it. It is zero for the root module.
type moduleCall struct {
	prefix    string          // of its addresses
	computed  map[string]bool // the variables that can come from a resource, such as "var.parent"
	dependsOn bool
}

type expression struct {
	ConstantValue json.RawMessage `json:"constant_value"`
	References    []string        `json:"references"`
}

var variable = regexp.MustCompile(`^var\.[^.[]+`)

// isComputed reports whether an argument can come from a resource. A plan does not show what a local value holds.
func (m moduleCall) isComputed(argument json.RawMessage) bool {
	e, err := unmarshal[expression](argument)
	if err != nil || e.ConstantValue != nil { // the argument may be left out
		return false
	}
	return e.References == nil || slices.ContainsFunc(e.References, func(to string) bool {
		name := variable.FindString(to)
		return name == "" || m.computed[name]
	})
}

// block is what a resource block says about all of its instances.
type block struct {
	provider string
	adopts   review.Answer
	// adoptsByDefault says that the provider's block does not set adopt_existing.
	adoptsByDefault bool
	computed        []andyx.Setting // the arguments whose expressions can be unknown in a plan
	literalParent   bool            // the parent's id comes from no resource, and no depends_on applies
	unknownKeys     []string
}

// blocks holds the provider's resource blocks by their address without instance keys.
type blocks map[string]block

func (c *configuration) blocks() blocks {
	found := blocks{}
	if c == nil {
		return found
	}
	found.add(moduleCall{}, c.RootModule)
	for address, b := range found {
		b.adopts, b.adoptsByDefault = adoption(c.Providers[b.provider].Expressions["adopt_existing"])
		found[address] = b
	}
	return found
}

// adoption reads the expression of adopt_existing. A plan shows the value only of a constant.
func adoption(argument json.RawMessage) (adopts review.Answer, leftOut bool) {
	e, _ := unmarshal[expression](argument) // the argument may be left out
	switch constant := strings.Trim(string(e.ConstantValue), `"`); {
	case argument == nil || constant == "null":
		return review.No, true
	case constant == "":
		return review.Maybe, false
	default:
		return review.AnswerOf(constant == "true" || constant == "1"), false
	}
}

func (b blocks) add(call moduleCall, module configModule) {
	for _, r := range module.Resources {
		if !r.ours() {
			continue
		}
		found := block{provider: r.Provider, unknownKeys: unknownKeys(r.kind(), r.Expressions)}
		for _, argument := range r.kind().CreateOnly() {
			if call.isComputed(r.Expressions[string(argument)]) {
				found.computed = append(found.computed, argument)
			}
		}
		found.literalParent = !call.isComputed(r.Expressions[r.parentArgument()]) && !call.dependsOn && len(r.DependsOn) == 0
		b[call.prefix+r.Address] = found
	}
	for name, child := range module.ModuleCalls {
		inner := moduleCall{
			prefix: call.prefix + "module." + name + ".", computed: map[string]bool{}, dependsOn: call.dependsOn || len(child.DependsOn) > 0,
		}
		for input, argument := range child.Expressions {
			inner.computed["var."+input] = call.isComputed(argument)
		}
		b.add(inner, child.Module)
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
	if !strings.Contains(r.Address, "[") {
		return b[r.Address]
	}
	return b[instanceKey.ReplaceAllString(r.Address, "")]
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
