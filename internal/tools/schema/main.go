// Command schema writes the catalog's JSON Schema to the file that it is given.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/catalog"
	"terraform-provider-andyx/internal/provider"
)

// jsonSchema is the part of draft 7 that a catalog needs.
type jsonSchema struct {
	Schema      string                 `json:"$schema,omitempty"`
	Title       string                 `json:"title,omitempty"`
	Description string                 `json:"description,omitempty"`
	Type        []string               `json:"type"`
	Enum        []*string              `json:"enum,omitempty"`
	Properties  map[string]*jsonSchema `json:"properties,omitempty"`
	Patterns    map[string]*jsonSchema `json:"patternProperties,omitempty"`
	Additional  *bool                  `json:"additionalProperties,omitempty"`
}

func object(description string) *jsonSchema {
	return &jsonSchema{
		Description: description, Type: []string{"object", "null"}, Additional: new(false),
		Properties: map[string]*jsonSchema{}, Patterns: map[string]*jsonSchema{},
	}
}

// argument is never required, because an override names only what it changes.
func argument(setting andyx.Setting, a schema.Attribute) *jsonSchema {
	s := &jsonSchema{Description: a.GetMarkdownDescription()}
	switch a := a.(type) {
	case schema.SingleNestedAttribute:
		s = object(s.Description)
		for name, inner := range a.Attributes {
			s.Properties[name] = argument(setting+"."+andyx.Setting(name), inner)
		}
	case schema.BoolAttribute:
		s.Type = []string{"boolean", "null"}
	case schema.Int64Attribute:
		s.Type = []string{"integer", "null"}
	default:
		s.Type = []string{"string", "null"}
	}
	if setting == andyx.SettingDescription { // 1.10 is text there
		s.Type = append(s.Type, "number", "boolean")
	}
	for _, choice := range setting.Choices() {
		s.Enum = append(s.Enum, &choice)
	}
	if s.Enum != nil {
		s.Enum = append(s.Enum, nil)
	}
	return s
}

func generate(ctx context.Context) []byte {
	root := object("The objects of an Andy X node, by kind and id.")
	root.Schema, root.Title = "http://json-schema.org/draft-07/schema#", "Andy X catalog"
	root.Properties[catalog.SchemaKey] = &jsonSchema{Description: "The location of this schema, for a JSON file.", Type: []string{"string"}}
	for _, kind := range andyx.Kinds {
		entry := object(fmt.Sprintf("The arguments of `%s`.", kind.ResourceType()))
		for name, a := range provider.ObjectArguments(ctx, kind) {
			if setting := andyx.Setting(name); setting != andyx.SettingName && name != kind.ParentArgument() {
				entry.Properties[name] = argument(setting, a)
			}
		}
		section := object(fmt.Sprintf("Each key is an id: `%s`.", kind.Form()))
		section.Patterns[fmt.Sprintf("^(andyx://)?([^/]+/){%d}[^/]+/?$", kind.Depth()-1)] = entry
		root.Properties[catalog.Section(kind)] = section
	}
	text, _ := json.MarshalIndent(root, "", "  ") // it holds only plain values
	return append(text, '\n')
}

func main() {
	if err := os.WriteFile(os.Args[1], generate(context.Background()), 0o644); err != nil {
		fmt.Fprintln(os.Stderr, "schema:", err)
		os.Exit(1)
	}
}
