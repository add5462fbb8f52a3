package tffile

import (
	"encoding/json"
	"errors"
	"fmt"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/tfstate"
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

// attributes is the values of one resource instance, by their names with a dot for a nested one. A plan marks the
// unknown ones in a second object of the same shape.
type attributes struct{ values, unknown fields }

func parseAttributes(values, unknown json.RawMessage) (a attributes, err error) {
	a.unknown, _ = flatten(unknown) // false for a delete
	a.values, err = flatten(values)
	return a, err
}

// flatten decodes an object, and the arguments in it that hold nested settings.
func flatten(raw json.RawMessage) (fields, error) {
	flat, err := parseFields(raw)
	if err != nil {
		return nil, errNotObject
	}
	for _, argument := range []andyx.Setting{andyx.SettingRetention, andyx.SettingStorage} {
		raw := flat[string(argument)]
		if isTrue(raw) || string(raw) == "false" { // a mark on all of it
			continue
		}
		nested, err := parseFields(raw)
		if err != nil {
			return nil, invalid(string(argument))
		}
		for name, value := range nested {
			flat[string(argument)+"."+name] = value
		}
	}
	return flat, nil
}

// text is empty for anything but a string.
func (a attributes) text(name string) (text string) {
	_ = json.Unmarshal(a.values[name], &text)
	return text
}

func (a attributes) fingerprint() andyx.Fingerprint {
	return andyx.Fingerprint(a.text("node_fingerprint"))
}

func (a attributes) isUnknown(name string) bool { return isTrue(a.unknown[name]) }

// path reads the id. Where that is unknown or missing, it joins the parent's id and the name.
func (a attributes) path(kind andyx.Kind) (andyx.Path, error) {
	id := a.text("id")
	if id == "" {
		id = a.text(nameArgument)
		if kind != andyx.Tenant {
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
	patch, _, err := a.patch(kind)
	created, _ := andyx.ParseInstant(a.text("created_at")) // null if the node does not say
	return andyx.Object{Path: p, CreatedAt: created, Settings: patch.Apply(andyx.Defaults(kind))}, err
}

// patch is the settings that are known, and the arguments that are not.
func (a attributes) patch(kind andyx.Kind) (patch andyx.Patch, unknown []andyx.Setting, err error) {
	patch, unknown = andyx.NewPatch(kind, func(setting andyx.Setting) (andyx.Value, bool) {
		argument, _ := setting.Split()
		raw := a.values[string(setting)]
		if raw == nil || isNull(raw) {
			return nil, a.isUnknown(string(setting)) || a.isUnknown(string(argument))
		}
		value, parseErr := parseValue(setting, raw)
		if parseErr != nil {
			err = invalid(string(setting))
		}
		return value, false
	})
	if a.values[string(andyx.SettingRetention)] == nil { // only a null says that there is none
		delete(patch, andyx.SettingSoftTTL)
		delete(patch, andyx.SettingHardTTL)
	}
	return patch, unknown, err
}

// token reads a token. What is null or unknown stays zero.
func (a attributes) token() (token tfstate.Token, err error) {
	if id := a.text("id"); id != "" {
		token.TokenID, err = andyx.ParseTokenID(id)
		if err != nil {
			return token, invalid("id")
		}
	} else if !a.isUnknown(scopeArgument) {
		token.Scope, err = andyx.ParsePathWithin(andyx.Tenant, andyx.Component, a.text(scopeArgument))
		if err != nil {
			return token, invalid(scopeArgument)
		}
	}
	token.PreviousKey, token.Imported = a.text("previous_key"), isNull(a.values["secret"])
	token.Description, token.IssuedFor = a.text("description"), a.text("issued_for")
	roles, _ := unmarshal[[]string](a.values["roles"])
	token.Roles, _ = andyx.ParseRoles(roles)
	token.ExpiresAt, _ = andyx.ParseInstant(a.text("expires_at"))
	token.ValidFor, _ = andyx.ParseTTL(a.text("valid_for"))
	return token, nil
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
