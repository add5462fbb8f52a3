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
}

type configModule struct {
	Resources []struct {
		resource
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
	literalParent bool
	unknownKeys   []string
}

// blocks holds the provider's resource blocks by their address without instance keys.
type blocks map[string]block

func (c *configuration) blocks() blocks {
	found := blocks{}
	if c != nil {
		found.add("", c.RootModule)
	}
	return found
}

func (b blocks) add(prefix string, module configModule) {
	for _, r := range module.Resources {
		if !r.ours() {
			continue
		}
		parent := r.kind().ParentArgument()
		b[prefix+r.Address] = block{r.Type != tokenType && isLiteral(r.Expressions[parent], r.kind().Parent().ResourceType()), unknownKeys(r.kind(), r.Expressions)}
	}
	for name, call := range module.ModuleCalls {
		b.add(prefix+"module."+name+".", call.Module)
	}
}

var instanceKey = regexp.MustCompile(`\[(\d+|"(\\.|[^"\\])*")\]`)

func (b blocks) describe(c *review.Change) {
	found := b[instanceKey.ReplaceAllString(c.Address, "")]
	c.LiteralParent, c.UnknownKeys = found.literalParent, found.unknownKeys
}

// isLiteral reports whether an expression may come from something else than the parent's resource. A plan does not
// show what a local or a module's variable holds, so only a direct reference is trusted to order the two.
func isLiteral(raw json.RawMessage, parentType string) bool {
	e, err := unmarshal[expression](raw)
	return err == nil && !slices.ContainsFunc(e.References, func(reference string) bool { return strings.HasPrefix(reference, parentType+".") })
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
