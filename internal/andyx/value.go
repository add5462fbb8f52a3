package andyx

import (
	"fmt"
	"strconv"
)

// Value is the value of a setting: a Text, Flag, Number or OptionalTTL.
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

func (Text) isValue()        {}
func (Flag) isValue()        {}
func (Number) isValue()      {}
func (OptionalTTL) isValue() {}

func (t Text) String() string   { return Quote(string(t)) }
func (f Flag) String() string   { return strconv.FormatBool(bool(f)) }
func (n Number) String() string { return strconv.FormatInt(int64(n), 10) }

// definition is one row of the table of settings.
type definition struct {
	fallback Value
	get      func(*Settings) Value
	set      func(*Settings, Value)
	parse    func(string) (Value, error) // nil for a Flag or Number
}

var (
	definitions    = map[Setting]definition{}
	settingsByKind = map[Kind][]Setting{}
	choices        = map[Setting][]string{}
)

func define[V Value](name Setting, fallback V, get func(*Settings) V, set func(*Settings, V), parse func(string) (Value, error), kinds ...Kind) Setting {
	definitions[name] = definition{
		fallback,
		func(s *Settings) Value { return get(s) },
		func(s *Settings, value Value) { set(s, value.(V)) }, //nolint:forcetypeassert // Another type is a bug in the caller.
		parse,
	}
	for _, kind := range kinds {
		settingsByKind[kind] = append(settingsByKind[kind], name)
	}
	return name
}

func flag(name Setting, fallback Flag, field func(*Settings) *bool, kinds ...Kind) Setting {
	return define(name, fallback, func(s *Settings) Flag { return Flag(*field(s)) }, func(s *Settings, v Flag) { *field(s) = bool(v) }, nil, kinds...)
}

func number(name Setting, fallback Number, field func(*Settings) *int64) Setting {
	return define(name, fallback, func(s *Settings) Number { return Number(*field(s)) }, func(s *Settings, v Number) { *field(s) = int64(v) }, nil, Topic)
}

func optionalTTL(name Setting, field func(*Settings) *OptionalTTL) Setting {
	return define(name, OptionalTTL{}, func(s *Settings) OptionalTTL { return *field(s) }, func(s *Settings, v OptionalTTL) { *field(s) = v },
		func(text string) (Value, error) {
			ttl, err := ParseStoredTTL(text)
			return Keep(ttl), err
		}, Levels...)
}

func text[T ~string](name Setting, fallback T, parse func(string) (T, error), field func(*Settings) *T, kinds ...Kind) Setting {
	return define(name, Text(fallback), func(s *Settings) Text { return Text(*field(s)) }, func(s *Settings, v Text) { *field(s) = T(v) },
		func(text string) (Value, error) {
			value, err := parse(text)
			return Text(value), err
		}, kinds...)
}

func enum[T ~string](name Setting, fallback T, values Enum[T], field func(*Settings) *T, kind Kind) Setting {
	for _, value := range values {
		choices[name] = append(choices[name], string(value))
	}
	return text(name, fallback, values.Parse, field, kind)
}

func parseDescription(text string) (string, error) { return StoredDescription(text), nil }
