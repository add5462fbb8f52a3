package catalog

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"terraform-provider-andyx/internal/andyx"
)

// parseValue reads a value as its setting's type. What YAML would make of it does not matter.
func parseValue(setting andyx.Setting, n *yaml.Node) (andyx.Value, error) {
	switch setting.Default().(type) {
	case andyx.Flag:
		return parseFlag(n)
	case andyx.Number:
		return parseNumber(setting, n)
	}
	if n.Kind != yaml.ScalarNode {
		return nil, fmt.Errorf("the value is %s; write it as text, in quotes if it starts with a brace or a bracket", describe(n))
	}
	return andyx.Text(n.Value), checkText(setting, n.Value)
}

func checkText(setting andyx.Setting, text string) (err error) {
	switch setting {
	case andyx.SettingDescription:
		err = andyx.ValidateDescription(andyx.StoredDescription(text))
	case andyx.SettingSoftTTL, andyx.SettingHardTTL:
		_, err = andyx.ParseTTL(text)
	default:
		_, err = setting.Parse(text)
	}
	return err
}

// parseFlag takes the words of YAML 1.1 too.
func parseFlag(n *yaml.Node) (andyx.Value, error) {
	switch strings.ToLower(n.Value) {
	case "true", "yes", "y", "on":
		return andyx.Flag(true), nil
	case "false", "no", "n", "off":
		return andyx.Flag(false), nil
	}
	return nil, fmt.Errorf("the value is %s; write true or false", describe(n))
}

// leadingZero is octal in YAML 1.1, and decimal in 1.2.
var leadingZero = regexp.MustCompile(`^[-+]?0[\d_]`)

func parseNumber(setting andyx.Setting, n *yaml.Node) (andyx.Value, error) {
	number, err := strconv.ParseInt(n.Value, 0, 64)
	if float, notFloat := strconv.ParseFloat(n.Value, 64); err != nil && notFloat == nil && float == math.Trunc(float) && math.Abs(float) < 1<<53 {
		number, err = int64(float), nil
	}
	if err != nil || leadingZero.MatchString(n.Value) {
		return nil, fmt.Errorf("the value is %s; write a whole number, with no unit and no leading zero", describe(n))
	}
	return andyx.Number(number), andyx.ValidateStorage(setting, number)
}

// retention leaves out a TTL that cannot be read.
func (a Arguments) retention() andyx.Retention {
	ttl := func(setting andyx.Setting) andyx.OptionalTTL {
		text, _ := a[setting].(andyx.Text)
		parsed, err := andyx.ParseTTL(string(text))
		return andyx.OptionalTTL{TTL: parsed, Set: err == nil}
	}
	return andyx.Retention{Soft: ttl(andyx.SettingSoftTTL), Hard: ttl(andyx.SettingHardTTL)}
}
