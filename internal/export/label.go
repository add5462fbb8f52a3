package export

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"terraform-provider-andyx/internal/andyx"
)

var plainName = regexp.MustCompile(`^[A-Za-z0-9-]+(_[A-Za-z0-9-]+)*$`)

func isOdd(r rune) bool { return r == '_' || !hclsyntax.ValidIdentifier("a"+string(r)) }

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
	if !hclsyntax.ValidIdentifier(text) {
		return "_" + text
	}
	return text
}
