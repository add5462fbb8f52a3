package andyx

import (
	"slices"
	"strings"
)

// Settings is everything that can be set on an object. Kind.Settings lists what a kind has; the rest stays zero.
type Settings struct {
	Description string

	Active           bool
	Authorization    bool
	Encryption       bool
	SchemaValidation bool

	ProductAutoCreation      bool
	ComponentAutoCreation    bool
	TopicAutoCreation        bool
	SubscriptionAutoCreation bool
	ProducerAutoCreation     bool

	Retention Retention
	Storage   Storage

	AccessMode AccessMode
	Type       SubscriptionType
	Mode       SubscriptionMode
	Position   Position
}

// The table of settings: the name, the default, the field, and the kinds that have it. Defaults, differences,
// schemas, the export and the readers of plans and states all follow from it, in this order.
var (
	SettingAccessMode  = enum("access_mode", "", AccessModes, func(s *Settings) *AccessMode { return &s.AccessMode }, Producer)
	SettingDescription = text("description", "", parseDescription, func(s *Settings) *string { return &s.Description }, Product, Component, Topic, Producer)

	SettingActive                   = flag("active", true, func(s *Settings) *bool { return &s.Active }, Tenant)
	SettingAuthorization            = flag("authorization_enabled", false, func(s *Settings) *bool { return &s.Authorization }, Levels...)
	SettingEncryption               = flag("encryption_enabled", false, func(s *Settings) *bool { return &s.Encryption }, Tenant)
	SettingSchemaValidation         = flag("enforce_schema_validation", false, func(s *Settings) *bool { return &s.SchemaValidation }, Component)
	SettingProductAutoCreation      = flag("product_auto_creation", true, func(s *Settings) *bool { return &s.ProductAutoCreation }, Tenant)
	SettingComponentAutoCreation    = flag("component_auto_creation", true, func(s *Settings) *bool { return &s.ComponentAutoCreation }, Product)
	SettingTopicAutoCreation        = flag("topic_auto_creation", true, func(s *Settings) *bool { return &s.TopicAutoCreation }, Component)
	SettingSubscriptionAutoCreation = flag("subscription_auto_creation", true, func(s *Settings) *bool { return &s.SubscriptionAutoCreation }, Component)
	SettingProducerAutoCreation     = flag("producer_auto_creation", true, func(s *Settings) *bool { return &s.ProducerAutoCreation }, Component)

	SettingSoftTTL = optionalTTL("retention.soft_ttl", func(s *Settings) *OptionalTTL { return &s.Retention.Soft })
	SettingHardTTL = optionalTTL("retention.hard_ttl", func(s *Settings) *OptionalTTL { return &s.Retention.Hard })

	// These defaults are what the node ships with. Over REST it stores 0 for an omitted value instead.
	SettingWriteBufferSize   = number("storage.write_buffer_size_bytes", 64000000, func(s *Settings) *int64 { return &s.Storage.WriteBufferSizeBytes })
	SettingMaxWriteBuffers   = number("storage.max_write_buffer_number", 4, func(s *Settings) *int64 { return &s.Storage.MaxWriteBufferNumber })
	SettingBufferToMaintain  = number("storage.max_write_buffer_size_to_maintain", 0, func(s *Settings) *int64 { return &s.Storage.MaxWriteBufferSizeToMaintain })
	SettingBuffersToMerge    = number("storage.min_write_buffer_number_to_merge", 2, func(s *Settings) *int64 { return &s.Storage.MinWriteBufferNumberToMerge })
	SettingCompactionThreads = number("storage.max_background_compactions", 1, func(s *Settings) *int64 { return &s.Storage.MaxBackgroundCompactions })
	SettingFlushThreads      = number("storage.max_background_flushes", 1, func(s *Settings) *int64 { return &s.Storage.MaxBackgroundFlushes })

	SettingType     = enum("type", "", SubscriptionTypes, func(s *Settings) *SubscriptionType { return &s.Type }, Subscription)
	SettingMode     = enum("mode", Resilient, SubscriptionModes, func(s *Settings) *SubscriptionMode { return &s.Mode }, Subscription)
	SettingPosition = enum("initial_position", Earliest, Positions, func(s *Settings) *Position { return &s.Position }, Subscription)
)

// The arguments that hold nested settings.
const (
	SettingRetention Setting = "retention"
	SettingStorage   Setting = "storage"
)

// SettingProtection is kept in Terraform's state, so no kind lists it among the node's settings.
var SettingProtection = define("deletion_protection", Flag(false), nil, nil, nil)

// SettingCreatedAt cannot be set, but differs once an object is removed and created again.
const SettingCreatedAt Setting = "created_at"

// The arguments that say which object or token a resource is, and how long a token lives.
const (
	SettingName     Setting = "name"
	SettingScope    Setting = "scope_id"
	SettingValidFor Setting = "valid_for"
)

// Setting names one of an object's settings as a configuration does, with a dot for a nested one.
type Setting string

// Split separates "storage.x" into the outer setting and the nested name, which is empty for a plain one.
func (s Setting) Split() (outer Setting, nested string) {
	before, after, _ := strings.Cut(string(s), ".")
	return Setting(before), after
}

// Among reports whether the setting, or the argument that holds it, is in the list.
func (s Setting) Among(settings []Setting) bool {
	outer, _ := s.Split()
	return slices.Contains(settings, s) || slices.Contains(settings, outer)
}

// Default is the value that a new object gets. Its type is the setting's type.
func (s Setting) Default() Value { return definitions[s].fallback }

// Parse reads the value of a setting that is written as a string.
func (s Setting) Parse(text string) (Value, error) { return definitions[s].parse(text) }

// Choices lists the values of an enumeration. It is nil for any other setting.
func (s Setting) Choices() []string { return choices[s] }

// IsRequired reports whether the setting has no default.
func (s Setting) IsRequired() bool { return s.Choices() != nil && s.Default() == Text("") }

// Settings lists the settings that an object of this kind has.
func (k Kind) Settings() []Setting { return settingsByKind[k] }

// Get reads one setting.
func (s *Settings) Get(setting Setting) Value { return definitions[setting].get(s) }

// Set writes one setting. The value must have the setting's type.
func (s *Settings) Set(setting Setting, value Value) { definitions[setting].set(s, value) }

// Defaults is what a new object gets for the arguments that are left out.
func Defaults(kind Kind) (s Settings) {
	for _, setting := range kind.Settings() {
		s.Set(setting, setting.Default())
	}
	return s
}
