package history

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"terraform-provider-andyx/internal/harness"
	"terraform-provider-andyx/internal/sandbox"
)

// A token is due 30 days after it is issued. The one before it is then still live, by the provider's clock and by the
// real one that drift reads.
const (
	validForDays     = 90
	rotateBeforeDays = 60
)

const null = "null"

var parentArgument = map[sandbox.Kind]string{
	sandbox.Product: "tenant_id", sandbox.Component: "product_id", sandbox.Topic: "component_id",
	sandbox.Producer: "topic_id", sandbox.Subscription: "topic_id", token: "scope_id",
}

// arguments maps a name to its value, written so that it is both HCL and YAML.
type arguments map[string]string

// lines leaves out what is null.
func (a arguments) lines(format string) string {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(a)) {
		if a[name] != null {
			fmt.Fprintf(&text, format, name, a[name])
		}
	}
	return text.String()
}

// settings has the same names for every object of a kind.
func (o object) settings() arguments {
	switch o.kind {
	case token:
		return arguments{
			"roles": `["produce"]`, "valid_for": days(validForDays), "rotate_before": days(rotateBeforeDays),
			"rotation_triggers": fmt.Sprintf(`{ generation: "%d" }`, o.generation), "keep_previous": nullUnless(o.dropsPrevious, "false"),
		}
	case sandbox.Producer: // as a connecting client makes it, so that an import changes nothing
		return arguments{"access_mode": `"multiple"`, "description": null}
	case sandbox.Subscription:
		return arguments{"type": `"unique"`, "mode": null, "initial_position": null}
	}
	a := arguments{}
	if o.kind != sandbox.Tenant {
		a["description"] = nullUnless(o.description != "", fmt.Sprintf("%q", o.description))
	}
	if o.isLevel() {
		ttls := arguments{"soft_ttl": days(o.retention.soft), "hard_ttl": days(o.retention.hard)}
		a["retention"] = nullUnless(o.retention != retention{}, "{ "+strings.TrimSuffix(ttls.lines("%s: %s, "), ", ")+" }")
		a["authorization_enabled"] = nullUnless(o.authorization, "true")
	} else {
		a["storage"] = null
	}
	return a
}

func days(n int64) string { return nullUnless(n > 0, fmt.Sprintf(`"%dd"`, n)) }

func nullUnless(set bool, value string) string {
	if set {
		return value
	}
	return null
}

// arguments adds the name and the parent to the settings.
func (e estate) arguments(o object) arguments {
	a := o.settings()
	if !o.isToken() {
		a["name"] = fmt.Sprintf("%q", o.name)
	}
	if parent, ok := e.find(o.parent); ok && parent.team == o.team {
		a[parentArgument[o.kind]] = e.reference(parent)
	} else if ok {
		a[parentArgument[o.kind]] = fmt.Sprintf("%q", e.id(parent))
	}
	return a
}

func (e estate) reference(o object) string {
	switch o.form {
	case module:
		return "module." + o.label + ".id"
	case catalog:
		return fmt.Sprintf("module.catalog.ids.%ss[%q]", o.kind, e.id(o))
	}
	return e.address(o) + ".id"
}

func (o object) outputName() string { return fmt.Sprint("effective_", o.serial) }

// configuration is what a team keeps in its repository.
type configuration struct{ hcl, yaml string }

func (e estate) configuration(team teamID, waitsForCatalog bool) configuration {
	var hcl, yaml strings.Builder
	sections := map[sandbox.Kind]string{}
	for _, o := range e.of(team) {
		switch o.form {
		case block:
			fmt.Fprintf(&hcl, "resource %q %q {\n%s", o.resourceType(), o.label, e.arguments(o).lines("  %s = %s\n"))
			if o.createsFirst {
				hcl.WriteString("  lifecycle { create_before_destroy = true }\n")
			}
			hcl.WriteString("}\n")
		case module:
			fmt.Fprintf(&hcl, "module %q {\n  source = \"./%s\"\n%s}\n", o.label, o.kind, e.arguments(o).lines("  %s = %s\n"))
		case catalog:
			sections[o.kind] += fmt.Sprintf("  %s:\n%s", e.id(o), o.settings().lines("    %s: %s\n"))
		}
		hcl.WriteString(e.output(o, waitsForCatalog))
	}
	for _, kind := range slices.Sorted(maps.Keys(sections)) {
		fmt.Fprintf(&yaml, "%ss:\n%s", kind, sections[kind])
	}
	if len(sections) > 0 {
		hcl.WriteString("module \"catalog\" {\n  source = \"./catalog\"\n  directory = \"data\"\n}\n")
	}
	return configuration{hcl.String(), yaml.String()}
}

// output reports what applies to an object, through a data source that refers to its resource.
func (e estate) output(o object, waitsForCatalog bool) string {
	if o.isToken() {
		return ""
	}
	if o.form == module {
		return fmt.Sprintf("output %q { value = module.%s.effective }\n", o.outputName(), o.label)
	}
	a := arguments{"id": e.reference(o), "depends_on": nullUnless(o.form == catalog && waitsForCatalog, "[module.catalog]")}
	return fmt.Sprintf("data %q %q {\n%s}\noutput %[2]q { value = data.%[1]s.%[2]s.effective }\n",
		o.resourceType(), o.outputName(), a.lines("  %s = %s\n"))
}

// moduleSource is a module for one object of a kind, which passes null for each argument that its caller leaves out.
func moduleSource(kind sandbox.Kind) string {
	o := object{kind: kind}
	names := slices.Sorted(maps.Keys(estate{}.arguments(o)))
	if name, ok := parentArgument[kind]; ok {
		names = append(names, name)
	}
	text, passed := harness.Requirements, arguments{}
	for _, name := range names {
		text += fmt.Sprintf("variable %q { default = null }\n", name)
		passed[name] = "var." + name
	}
	text += fmt.Sprintf("resource %q \"this\" {\n%s}\n", o.resourceType(), passed.lines("  %s = %s\n"))
	if o.isToken() {
		return text
	}
	return text + fmt.Sprintf(`data %[1]q "this" { id = %[1]s.this.id }
output "id" { value = %[1]s.this.id }
output "effective" { value = data.%[1]s.this.effective }
`, o.resourceType())
}
