package export

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"golang.org/x/text/unicode/rangetable"

	"terraform-provider-andyx/internal/andyx"
)

var plainName = regexp.MustCompile(`^[A-Za-z0-9-]+(_[A-Za-z0-9-]+)*$`)

// The CLIs read identifiers by Unicode 9, and the HCL library here by a later version. That one also allows
// newer characters, and a few old ones whose properties have changed.
var unicode9 = rangetable.Assigned("9.0.0")

const (
	allowedLater      = "\u200c\u200d\u30fb\uff65\U000111c9"
	allowedFirstLater = "\u1cf2\u1cf3"
)

func isOdd(r rune) bool {
	return r == '_' || !unicode.Is(unicode9, r) || strings.ContainsRune(allowedLater, r) || !hclsyntax.ValidIdentifier("a"+string(r))
}

// label depends on the id alone, so it stays the same whatever else the node holds and whichever scope is
// exported. Plain names joined by "__" can be split again, so they are unique. Any other name is cleaned
// up, and a digest of the id after "___" keeps the label apart.
func label(p andyx.Path) string {
	names := strings.Split(p.ID(), "/")
	digest := ""
	for i, name := range names {
		if !plainName.MatchString(name) {
			names[i] = strings.Join(strings.FieldsFunc(name, isOdd), "_")
			sum := sha256.Sum256([]byte(p.ID()))
			digest = fmt.Sprintf("___%x", sum[:5])
		}
	}
	text := strings.Join(names, "__") + digest
	if !hclsyntax.ValidIdentifier(text) || strings.IndexAny(text, allowedFirstLater) == 0 {
		return "_" + text
	}
	return text
}
