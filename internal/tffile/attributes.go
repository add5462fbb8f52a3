package tffile

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"terraform-provider-andyx/internal/andyx"
)

const (
	nameArgument  = "name"
	scopeArgument = "scope_id"
)

var errNotObject = errors.New("its values are not a JSON object")

// invalid leaves the value out, because it may be a secret in the wrong place.
func invalid(attribute string) error {
	return fmt.Errorf("its %s is missing, or is not a value that the provider writes", attribute)
}

// fields is a JSON object whose values are decoded only when they are needed.
type fields map[string]json.RawMessage

func parseFields(raw json.RawMessage) (f fields, err error) {
	if raw != nil {
		err = json.Unmarshal(raw, &f)
	}
	return f, err
}

func isTrue(raw json.RawMessage) bool { return string(raw) == "true" }
func isNull(raw json.RawMessage) bool { return string(raw) == "null" }

// attributes is the values of one resource instance. A plan marks the unknown ones in a second object of the same shape.
type attributes struct{ values, unknown fields }

func parseAttributes(values, unknown json.RawMessage) (a attributes, err error) {
	a.unknown, _ = parseFields(unknown) // false for a delete
	a.values, err = parseFields(values)
	return a, err
}

// text is empty for anything but a string.
func (a attributes) text(name string) (text string) {
	_ = json.Unmarshal(a.values[name], &text)
	return text
}

func (a attributes) isUnknown(name string) bool { return isTrue(a.unknown[name]) }

// path reads the id. Where that is unknown or missing, it joins the parent's id and the name.
func (a attributes) path(kind andyx.Kind) (andyx.Path, error) {
	id := a.text("id")
	if id == "" {
		if id = a.text(nameArgument); kind != andyx.Tenant {
			id = andyx.TrimID(a.text(kind.ParentArgument())) + "/" + id
		}
	}
	p, err := andyx.ParsePath(kind, id)
	if err != nil {
		return p, invalid("id")
	}
	return p, nil
}

// object reads an instance in a state. A setting that is missing gets its default.
func (a attributes) object(kind andyx.Kind) (andyx.Object, error) {
	p, err := a.path(kind)
	if err != nil {
		return andyx.Object{}, err
	}
	patch, err := a.patch(kind)
	created, _ := andyx.ParseInstant(a.text("created_at")) // null if the node does not say
	return andyx.Object{Path: p, CreatedAt: created, Settings: patch.Apply(andyx.Defaults(kind))}, err
}

// hasUnknown reports whether the setting is unknown, or the argument that holds it.
func (a attributes) hasUnknown(setting andyx.Setting) bool {
	outer, inner := setting.Split()
	if inner == "" || a.isUnknown(string(outer)) {
		return a.isUnknown(string(outer))
	}
	nested, _ := parseFields(a.unknown[string(outer)]) // false when all of it is known
	return isTrue(nested[inner])
}

// unknownArguments lists the arguments that are unknown, in whole or in part. A create-only argument is also
// unknown when it is left out, so it does not count.
func (a attributes) unknownArguments(kind andyx.Kind) (arguments []andyx.Setting) {
	for _, setting := range kind.Settings() {
		if outer, _ := setting.Split(); !setting.Among(kind.CreateOnly()) && a.hasUnknown(setting) {
			arguments = append(arguments, outer)
		}
	}
	return slices.Compact(arguments)
}

// patch is the settings that are known. A TTL that is null is known to be none, and a retention is known only as a whole.
func (a attributes) patch(kind andyx.Kind) (andyx.Patch, error) {
	patch, unknown, nested := andyx.Patch{}, a.unknownArguments(kind), map[andyx.Setting]fields{}
	for _, setting := range kind.Settings() {
		outer, inner := setting.Split()
		raw := a.values[string(outer)]
		if inner != "" && !isNull(raw) {
			if nested[outer] == nil {
				var err error
				if nested[outer], err = parseFields(raw); err != nil {
					return nil, invalid(string(outer))
				}
			}
			raw = nested[outer][inner]
		}
		_, isTTL := setting.Default().(andyx.OptionalTTL)
		switch {
		case raw == nil || isTTL && setting.Among(unknown):
		case !isNull(raw):
			value, err := parseValue(setting, raw)
			if err != nil {
				return nil, invalid(string(setting))
			}
			patch[setting] = value
		case isTTL:
			patch[setting] = andyx.OptionalTTL{}
		}
	}
	return patch, nil
}

func parseValue(setting andyx.Setting, raw json.RawMessage) (andyx.Value, error) {
	switch setting.Default().(type) {
	case andyx.Flag:
		return unmarshal[andyx.Flag](raw)
	case andyx.Number:
		return unmarshal[andyx.Number](raw)
	}
	text, err := unmarshal[string](raw)
	if err != nil {
		return nil, err
	}
	return setting.Parse(text)
}

func unmarshal[T any](raw json.RawMessage) (value T, err error) {
	err = json.Unmarshal(raw, &value)
	return value, err
}
