package catalog

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"terraform-provider-andyx/internal/andyx"
)

// placeholder finds the forms of Terraform, shells, Jinja, Helm and ERB, and those of a manual.
var placeholder = regexp.MustCompile(`\$[\pL_{(]|\{.*\}|<.+>|%\w+%`)

func hasPlaceholder(id string) bool {
	return strings.ContainsAny(id, "${<%") && placeholder.MatchString(id)
}

// NeedsQuotes reports whether an id is more likely a slip than a name, and so is refused without quotes.
func NeedsQuotes(id string) bool { return slipIn(id) != "" }

// slipIn says what looks wrong with an id, and the way out. A node may keep a wrong name for ever.
func slipIn(id string) string {
	isPasted := func(r rune) bool {
		return r > unicode.MaxASCII && (unicode.Is(unicode.Cf, r) || r == '“' || r == '”' || r == '‘')
	}
	switch {
	case hasPlaceholder(id):
		return "holds a template's placeholder, which nothing fills in; use tenant_names or overrides"
	case strings.ContainsFunc(id, isPasted):
		return "holds a curly quote or an invisible character; type it again"
	case strings.HasPrefix(id, "-"):
		return "starts with a dash; remove that"
	case isKey(id):
		return "is the name of a section or an argument; correct its indentation"
	}
	return ""
}

func isKey(id string) bool {
	return !strings.Contains(id, "/") && (slices.ContainsFunc(andyx.Kinds, func(kind andyx.Kind) bool { return Section(kind) == id }) ||
		slices.ContainsFunc(keysOf[andyx.Tenant], func(k key) bool { return k.name == id }))
}
