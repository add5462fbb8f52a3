package andyx

import (
	"fmt"
	"strconv"
	"strings"
)

// Setting names one of an object's settings as a configuration does, with a dot for a nested one.
type Setting string

// The settings.
const (
	SettingDescription              Setting = "description"
	SettingActive                   Setting = "active"
	SettingAuthorization            Setting = "authorization_enabled"
	SettingEncryption               Setting = "encryption_enabled"
	SettingSchemaValidation         Setting = "enforce_schema_validation"
	SettingProductAutoCreation      Setting = "product_auto_creation"
	SettingComponentAutoCreation    Setting = "component_auto_creation"
	SettingTopicAutoCreation        Setting = "topic_auto_creation"
	SettingSubscriptionAutoCreation Setting = "subscription_auto_creation"
	SettingProducerAutoCreation     Setting = "producer_auto_creation"
	SettingRetention                Setting = "retention"
	SettingSoftTTL                  Setting = "retention.soft_ttl"
	SettingHardTTL                  Setting = "retention.hard_ttl"
	SettingStorage                  Setting = "storage"
	SettingAccessMode               Setting = "access_mode"
	SettingType                     Setting = "type"
	SettingMode                     Setting = "mode"
	SettingPosition                 Setting = "initial_position"
)

// Split separates "storage.x" into the outer setting and the nested name, which is empty for a plain one.
func (s Setting) Split() (outer Setting, nested string) {
	before, after, _ := strings.Cut(string(s), ".")
	return Setting(before), after
}

// Value is the value of a setting: a Text, Flag, Number or Policy.
type Value interface {
	fmt.Stringer
	isValue()
}

// The plain kinds of Value.
type (
	Text   string
	Flag   bool
	Number int64
)

func (Text) isValue()   {}
func (Flag) isValue()   {}
func (Number) isValue() {}
func (Policy) isValue() {}

func (t Text) String() string   { return Quote(string(t)) }
func (f Flag) String() string   { return strconv.FormatBool(bool(f)) }
func (n Number) String() string { return strconv.FormatInt(int64(n), 10) }

// Field is a setting with its value.
type Field struct {
	Setting Setting
	Value   Value
}

// Fields lists the settings that an object of this kind has.
func (s Settings) Fields(kind Kind) []Field {
	description := Field{SettingDescription, Text(s.Description)}
	authorization := Field{SettingAuthorization, Flag(s.Authorization)}
	soft, hard := Field{SettingSoftTTL, s.Retention.Soft}, Field{SettingHardTTL, s.Retention.Hard}
	switch kind {
	case Tenant:
		return []Field{
			{SettingActive, Flag(s.Active)}, authorization, {SettingEncryption, Flag(s.Encryption)},
			{SettingProductAutoCreation, Flag(s.ProductAutoCreation)}, soft, hard,
		}
	case Product:
		return []Field{description, authorization, {SettingComponentAutoCreation, Flag(s.ComponentAutoCreation)}, soft, hard}
	case Component:
		return []Field{
			description, authorization, {SettingSchemaValidation, Flag(s.SchemaValidation)},
			{SettingTopicAutoCreation, Flag(s.TopicAutoCreation)},
			{SettingSubscriptionAutoCreation, Flag(s.SubscriptionAutoCreation)},
			{SettingProducerAutoCreation, Flag(s.ProducerAutoCreation)}, soft, hard,
		}
	case Topic:
		fields := []Field{description}
		for setting, n := range s.Storage.Numbers() {
			fields = append(fields, Field{setting, Number(*n)})
		}
		return fields
	case Producer:
		return []Field{{SettingAccessMode, Text(s.AccessMode)}, description}
	case Subscription:
		return []Field{{SettingType, Text(s.Type)}, {SettingMode, Text(s.Mode)}, {SettingPosition, Text(s.Position)}}
	}
	return nil
}

// Change is one setting going from one value to another.
type Change struct {
	Setting  Setting
	From, To Value
}

func (c Change) String() string { return fmt.Sprintf("%s from %s to %s", c.Setting, c.From, c.To) }

// Changes is the difference between two Settings.
type Changes []Change

// Diff lists what differs between two objects of one kind.
func Diff(kind Kind, from, to Settings) Changes {
	var changes Changes
	after := to.Fields(kind)
	for i, field := range from.Fields(kind) {
		if field.Value != after[i].Value {
			changes = append(changes, Change{field.Setting, field.Value, after[i].Value})
		}
	}
	return changes
}

func (c Changes) String() string {
	parts := make([]string, len(c))
	for i, change := range c {
		parts[i] = change.String()
	}
	return strings.Join(parts, ", ")
}
