package andyx

import "encoding/json"

// TTLValues is a retention as users see it. A TTL that is not set is null.
type TTLValues struct {
	SoftTTL        *string `json:"soft_ttl" tfsdk:"soft_ttl"`
	SoftTTLMinutes *int64  `json:"soft_ttl_minutes" tfsdk:"soft_ttl_minutes"`
	HardTTL        *string `json:"hard_ttl" tfsdk:"hard_ttl"`
	HardTTLMinutes *int64  `json:"hard_ttl_minutes" tfsdk:"hard_ttl_minutes"`
}

// EffectiveRetention is the retention that applies, as the data sources and the commands report it.
type EffectiveRetention struct {
	TTLValues
	Source     string                `json:"source" tfsdk:"source"`
	SourceID   *string               `json:"source_id" tfsdk:"source_id"`
	Overridden []OverriddenRetention `json:"overridden" tfsdk:"overridden"`
}

// OverriddenRetention is a retention further up, which does not apply.
type OverriddenRetention struct {
	SourceID string  `json:"source_id" tfsdk:"source_id"`
	SoftTTL  *string `json:"soft_ttl" tfsdk:"soft_ttl"`
	HardTTL  *string `json:"hard_ttl" tfsdk:"hard_ttl"`
}

// Text is the TTL as a configuration writes it, or nil.
func (p OptionalTTL) Text() *string { return ifSet(p.Set, p.TTL.String()) }

func ifSet[T any](set bool, value T) *T {
	if !set {
		return nil
	}
	return &value
}

// Values gives each TTL as text and in minutes.
func (r Retention) Values() TTLValues {
	return TTLValues{r.Soft.Text(), ifSet(r.Soft.Set, int64(r.Soft.TTL)), r.Hard.Text(), ifSet(r.Hard.Set, int64(r.Hard.TTL))}
}

// EffectiveRetention reports what applies at the end of the chain, and what that overrides.
func (c Chain) EffectiveRetention() EffectiveRetention {
	e := EffectiveRetention{Source: "none", Overridden: []OverriddenRetention{}}
	for i, level := range c.Retentions() {
		if i == 0 {
			e.TTLValues, e.Source, e.SourceID = level.Values(), level.Source.Kind().String(), new(level.Source.ID())
		} else {
			e.Overridden = append(e.Overridden, OverriddenRetention{level.Source.ID(), level.Soft.Text(), level.Hard.Text()})
		}
	}
	return e
}

// InheritedFlag is a flag of one level, which applies to all that lies below it under this name.
type InheritedFlag struct {
	Name    string
	Level   Kind
	Setting Setting
}

// InheritedFlags lists every flag but authorization, which adds up instead.
func InheritedFlags() (flags []InheritedFlag) {
	for _, level := range Levels {
		for _, setting := range level.Settings() {
			if _, isFlag := setting.Default().(Flag); setting == SettingActive {
				flags = append(flags, InheritedFlag{"tenant_active", level, setting})
			} else if isFlag && setting != SettingAuthorization {
				flags = append(flags, InheritedFlag{string(setting), level, setting})
			}
		}
	}
	return flags
}

// In reads the flag, which is nil when the chain ends above its level.
func (f InheritedFlag) In(c Chain) *bool {
	if len(c) < f.Level.Depth() {
		return nil
	}
	return new(c[f.Level.Depth()-1].Get(f.Setting) == Flag(true))
}

// Effective is all that applies at the end of a chain. Its JSON is the data sources' "effective" object.
type Effective struct {
	Retention      EffectiveRetention
	RequiredTokens []string
	Flags          map[string]*bool // by InheritedFlag.Name
}

// Effective reports what applies at the end of the chain.
func (c Chain) Effective() Effective {
	e := Effective{c.EffectiveRetention(), IDs(c.RequiredTokens()), map[string]*bool{}}
	for _, flag := range InheritedFlags() {
		e.Flags[flag.Name] = flag.In(c)
	}
	return e
}

// MarshalJSON puts the flags beside the other fields.
func (e Effective) MarshalJSON() ([]byte, error) {
	fields := map[string]any{"retention": e.Retention, "required_tokens": e.RequiredTokens}
	for name, value := range e.Flags {
		fields[name] = value
	}
	return json.Marshal(fields)
}
