package provider_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-andyx/internal/acctest"
)

var updateSchema = flag.Bool("update-schema", false, "add what is new to the snapshot of the schema")

const snapshotFile = "testdata/schema.json"

// surface maps each thing that a configuration can name, such as "resource/andyx_topic.name", to its use and type.
type surface map[string]string

func (s surface) addAttributes(prefix string, attributes []*tfprotov6.SchemaAttribute) {
	for _, a := range attributes {
		use := "optional"
		if a.Required {
			use = "required"
		} else if !a.Optional {
			use = "read-only"
		}
		if nested := nestedType(a); nested != nil {
			s[prefix+"."+a.Name] = fmt.Sprint(use, " nested ", nested.Nesting)
			s.addAttributes(prefix+"."+a.Name, nested.Attributes)
		} else {
			s[prefix+"."+a.Name] = use + " " + typeName(a.Type)
		}
		if a.Sensitive { // losing it would show a secret, and gaining it would break an output
			s[prefix+"."+a.Name] += " sensitive"
		}
	}
}

// nestedType also stands for a computed list of objects, which a configuration reads in the same way.
func nestedType(a *tfprotov6.SchemaAttribute) *tfprotov6.SchemaObject {
	list, _ := a.Type.(tftypes.List)
	element, isObject := list.ElementType.(tftypes.Object)
	if !isObject || a.Required || a.Optional {
		return a.NestedType
	}
	nested := &tfprotov6.SchemaObject{Nesting: tfprotov6.SchemaObjectNestingModeList}
	for name, t := range element.AttributeTypes {
		nested.Attributes = append(nested.Attributes, &tfprotov6.SchemaAttribute{Name: name, Type: t, Computed: true})
	}
	return nested
}

func typeName(t tftypes.Type) string { return strings.ReplaceAll(t.String(), "tftypes.", "") }

func (s surface) addFunction(name string, f *tfprotov6.Function) {
	s[name] = "read-only function"
	for i, parameter := range f.Parameters {
		s[fmt.Sprint(name, ".", i)] = "required " + typeName(parameter.Type)
	}
	if f.VariadicParameter != nil {
		s[name+".variadic"] = "optional " + typeName(f.VariadicParameter.Type)
	}
	object, ok := f.Return.Type.(tftypes.Object)
	if !ok {
		s[name+".result"] = "read-only " + typeName(f.Return.Type)
	}
	for attribute, t := range object.AttributeTypes {
		s[name+".result."+attribute] = "read-only " + typeName(t)
	}
}

func currentSurface(t *testing.T) surface {
	server := providerserver.NewProtocol6(acctest.NewProvider())()
	schemas, err := server.GetProviderSchema(t.Context(), &tfprotov6.GetProviderSchemaRequest{})
	equal(t, "error", err, nil)
	identities, err := server.GetResourceIdentitySchemas(t.Context(), &tfprotov6.GetResourceIdentitySchemasRequest{})
	equal(t, "error", err, nil)
	s := surface{}
	for group, byName := range map[string]map[string]*tfprotov6.Schema{
		"provider": {"andyx": schemas.Provider}, "resource": schemas.ResourceSchemas, "data": schemas.DataSourceSchemas,
		"ephemeral": schemas.EphemeralResourceSchemas, "list": schemas.ListResourceSchemas,
	} {
		for name, schema := range byName {
			s[group+"/"+name] = "optional block"
			s.addAttributes(group+"/"+name, schema.Block.Attributes)
			checkDescribed(t, name, schema.Block.Attributes)
		}
	}
	for name, identity := range identities.IdentitySchemas {
		s["identity/"+name] = "optional block"
		for _, a := range identity.IdentityAttributes {
			s.addAttributes("identity/"+name, []*tfprotov6.SchemaAttribute{{Name: a.Name, Type: a.Type, Required: a.RequiredForImport, Optional: true}})
		}
	}
	for name, f := range schemas.Functions {
		s.addFunction("function/"+name, f)
	}
	return s
}

func checkDescribed(t *testing.T, owner string, attributes []*tfprotov6.SchemaAttribute) {
	for _, a := range attributes {
		if a.Description == "" {
			t.Errorf("%s.%s has no description", owner, a.Name)
		}
		if a.NestedType != nil {
			checkDescribed(t, owner+"."+a.Name, a.NestedType.Attributes)
		}
	}
}

// breaks lists what would stop a configuration written for released from working.
func (s surface) breaks(released surface) (found []string) {
	for _, name := range slices.Sorted(maps.Keys(released)) {
		oldUse, oldType, _ := strings.Cut(released[name], " ")
		switch use, kind, _ := strings.Cut(s[name], " "); {
		case use == "":
			found = append(found, name+" is removed")
		case kind != oldType:
			found = append(found, name+" is retyped")
		case use == "read-only" && oldUse != use:
			found = append(found, name+" can no longer be set")
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s)) {
		owner := name[:max(strings.LastIndex(name, "."), 0)]
		if strings.HasPrefix(s[name], "required") && !strings.HasPrefix(released[name], "required") && released[owner] != "" {
			found = append(found, name+" is newly required")
		}
	}
	return found
}

func TestTheSchemaKeepsAllThatWasReleased(t *testing.T) {
	var released surface
	snapshot, err := os.ReadFile(snapshotFile)
	equal(t, "error", err, nil)
	equal(t, "error", json.Unmarshal(snapshot, &released), nil)
	current := currentSurface(t)
	if found := current.breaks(released); found != nil {
		t.Fatal(strings.Join(found, "\n"))
	}
	if *updateSchema {
		snapshot, _ = json.MarshalIndent(current, "", "  ")
		equal(t, "error", os.WriteFile(snapshotFile, append(snapshot, '\n'), 0o644), nil)
	} else if !maps.Equal(current, released) {
		t.Error("the schema has grown: run this test with -update-schema, so that the additions are guarded too")
	}
}

func TestTheSchemaCheckSeesEachKindOfBreak(t *testing.T) {
	released := surface{"r": "optional block", "r.a": "optional String", "r.b": "optional String", "r.c": "optional Bool", "r.d": "optional Bool"}
	next := surface{
		"r": "optional block", "r.b": "optional Number", "r.c": "required Bool", "r.d": "read-only Bool", "r.e": "required Bool",
		"r.f": "optional Bool", "s": "optional block", "s.a": "required String",
	}
	equal(t, "breaks", strings.Join(next.breaks(released), ", "),
		"r.a is removed, r.b is retyped, r.d can no longer be set, r.c is newly required, r.e is newly required")
}
