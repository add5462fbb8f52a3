package tffile

import (
	"encoding/json"
	"strings"
	"sync"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/review"
)

// markUnordered finds the changes that Terraform can start before it has created their parent. No harm is judged by this:
// it only says whether the apply can fail.
func (c *configuration) markUnordered(plan *review.Plan) {
	if c == nil {
		return
	}
	creators := map[andyx.Path]string{}
	for _, change := range plan.Objects {
		if change.To.IsObject() && (change.Action == review.Create || change.Action == review.Replace) {
			creators[change.To] = change.Address
		}
	}
	graph := sync.OnceValue(c.dependencies) // most plans create no parent
	known := map[[2]string]bool{}           // the instances of a block share the answer
	unordered := func(address string, parent andyx.Path) bool {
		if creators[parent] == "" {
			return false
		}
		pair := [2]string{withoutKeys(address), withoutKeys(creators[parent])}
		if _, done := known[pair]; !done {
			known[pair] = !graph().waitsFor(pair[0], pair[1])
		}
		return known[pair]
	}
	for _, change := range plan.Objects {
		change.Unordered = unordered(change.Address, change.CreatesIn())
	}
	for _, change := range plan.Tokens {
		change.Unordered = unordered(change.Address, change.Planned.Scope)
	}
}

// dependencies lists what each resource, variable, output and module refers to, by addresses without instance keys.
type dependencies map[string][]string

// These are the nodes that have no address of their own.
const (
	anyLocal     = "local"   // a plan does not show what a local value refers to
	parentSuffix = " parent" // a resource's argument for its parent
	eachSuffix   = " each"   // the for_each of a resource or a module
	startSuffix  = " start"  // what all in a module waits for
)

// waitsFor takes a parent's id that comes from a local value for a reference.
func (d dependencies) waitsFor(child, parent string) bool {
	return d.reaches(child, parent) || d.reaches(child+parentSuffix, anyLocal)
}

func (d dependencies) reaches(from, target string) bool {
	seen := map[string]bool{from: true}
	for queue := []string{from}; len(queue) > 0; queue = queue[1:] {
		if queue[0] == target || strings.HasPrefix(target, queue[0]+".") { // a module stands for all that it holds
			return true
		}
		for _, next := range d[queue[0]] {
			if !seen[next] {
				seen[next], queue = true, append(queue, next)
			}
		}
	}
	return false
}

func (c *configuration) dependencies() dependencies {
	d := dependencies{}
	d.addModule("", c.RootModule)
	return d
}

// addModule takes the prefix of the module's addresses, such as "module.shop.".
func (d dependencies) addModule(prefix string, module configModule) {
	self := strings.TrimSuffix(prefix, ".")
	for _, r := range module.Resources {
		address := prefix + r.Address
		d[self] = append(d[self], address)
		d.addMetaArguments(address, prefix, address, r.metaArguments)
		for _, argument := range r.Expressions {
			d.add(address, prefix, address, references(argument))
		}
		d.add(address+parentSuffix, prefix, address, references(r.Expressions[r.parentArgument()]))
	}
	for name, output := range module.Outputs {
		d.add(prefix+name, prefix, "", append(references(output.Expression), output.DependsOn...))
		d[self] = append(d[self], prefix+name)
	}
	for name, call := range module.ModuleCalls {
		address := prefix + "module." + name
		d.addMetaArguments(address+"."+startSuffix, prefix, address, call.metaArguments)
		for input, argument := range call.Expressions {
			d.add(address+".var."+input, prefix, address, references(argument))
		}
		d[self] = append(d[self], address)
		d.addModule(address+".", call.Module)
	}
}

func (d dependencies) addMetaArguments(node, prefix, block string, meta metaArguments) {
	d[node] = append(d[node], prefix+startSuffix, block+eachSuffix)
	d.add(node, prefix, block, meta.DependsOn)
	d.add(node, prefix, block, references(meta.Count))
	d.add(block+eachSuffix, prefix, block, references(meta.ForEach))
}

// add makes node depend on references that stand in a block, in the module with this prefix.
func (d dependencies) add(node, prefix, block string, references []string) {
	for _, reference := range references {
		names := strings.Split(withoutKeys(reference), ".")
		var to string
		switch names[0] {
		case "local":
			to = anyLocal
		case "each":
			to = block + eachSuffix
		case "data", "ephemeral", "module":
			to = prefix + strings.Join(names[:min(3, len(names))], ".")
		default:
			to = prefix + strings.Join(names[:min(2, len(names))], ".")
		}
		d[node] = append(d[node], to)
	}
}

// references lists what an expression refers to. A plan follows each reference with its shorter forms, such as a module
// after its output; those are left out.
func references(argument json.RawMessage) (whole []string) {
	e, _ := unmarshal[expression](argument) // the argument may be left out, or be a block
	var previous string
	for _, reference := range e.References {
		if !strings.HasPrefix(previous, reference+".") && !strings.HasPrefix(previous, reference+"[") {
			whole = append(whole, reference)
		}
		previous = reference
	}
	return whole
}
