package promise

import (
	"encoding/json"
	"math/big"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// object is a JSON object.
type object = map[string]any

func check(t testing.TB, err error) {
	if err != nil {
		t.Helper()
		t.Fatal(err)
	}
}

func encode(t testing.TB, value any) []byte {
	data, err := json.Marshal(value)
	check(t, err)
	return data
}

func decode[T any](t testing.TB, data []byte) (value T) {
	check(t, json.Unmarshal(data, &value))
	return value
}

func joinSorted(texts []string, separator string) string {
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(texts))), separator)
}

func as[T any](t testing.TB, v tftypes.Value) (value T) {
	check(t, v.As(&value))
	return value
}

func attributes(t testing.TB, v tftypes.Value) map[string]tftypes.Value {
	return as[map[string]tftypes.Value](t, v)
}

func wire(t testing.TB, v tftypes.Value) *tfprotov6.DynamicValue {
	encoded, err := tfprotov6.NewDynamicValue(v.Type(), v)
	check(t, err)
	return &encoded
}

// newObject builds a value of an object type. What is not given is null, and a nested object is given as an object.
func newObject(of tftypes.Type, given object) tftypes.Value {
	objectType, _ := of.(tftypes.Object)
	values := map[string]tftypes.Value{}
	for name, attributeType := range objectType.AttributeTypes {
		switch value := given[name].(type) {
		case tftypes.Value:
			values[name] = value
		case object:
			values[name] = newObject(attributeType, value)
		case []string:
			var elements []tftypes.Value
			for _, text := range value {
				elements = append(elements, tftypes.NewValue(tftypes.String, text))
			}
			values[name] = tftypes.NewValue(attributeType, elements)
		case map[string]string:
			elements := map[string]tftypes.Value{}
			for key, text := range value {
				elements[key] = tftypes.NewValue(tftypes.String, text)
			}
			values[name] = tftypes.NewValue(attributeType, elements)
		default:
			values[name] = tftypes.NewValue(attributeType, value)
		}
	}
	return tftypes.NewValue(of, values)
}

// shown is a value as `show -json` writes it: without its unknown parts, which a second value marks.
func shown(t testing.TB, v tftypes.Value) (value, unknown any) {
	switch {
	case !v.IsKnown():
		return nil, true
	case v.IsNull():
		return nil, false
	case v.Type().Is(tftypes.String):
		return as[string](t, v), false
	case v.Type().Is(tftypes.Bool):
		return as[bool](t, v), false
	case v.Type().Is(tftypes.Number):
		number := as[big.Float](t, v)
		return json.Number(number.Text('f', -1)), false
	case v.Type().Is(tftypes.List{}), v.Type().Is(tftypes.Set{}):
		values, marks := []any{}, []any{}
		for _, element := range as[[]tftypes.Value](t, v) {
			value, mark := shown(t, element)
			values, marks = append(values, value), append(marks, mark)
		}
		return values, marks
	}
	values, marks := object{}, object{}
	for name, attribute := range attributes(t, v) {
		value, mark := shown(t, attribute)
		if attribute.IsKnown() {
			values[name] = value
		}
		if mark != false {
			marks[name] = mark
		}
	}
	return values, marks
}
