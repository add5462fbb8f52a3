package export

import (
	"fmt"
	"io"
	"regexp"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"terraform-provider-andyx/internal/andyx"
)

// DefaultModule is where a configuration calls the catalog module, unless it says otherwise.
const DefaultModule = "module.catalog"

// Module is the address of one instance of the catalog module.
type Module hcl.Traversal

var moduleAddress = regexp.MustCompile(`^(module\.[^.\[]+(\[(\d+|"(\\.|[^"\\])*")\])?(\.|$))+$`)

// ParseModule reads an address such as module.team["orders"].module.catalog.
func ParseModule(text string) (Module, error) {
	address, diags := hclsyntax.ParseTraversalAbs([]byte(text), "", hcl.InitialPos)
	if diags.HasErrors() || !moduleAddress.MatchString(text) {
		return nil, fmt.Errorf(`%s is not the address of a module; write it as %s, or as 'module.team["orders"]' with the quotes`,
			andyx.Quote(text), DefaultModule)
	}
	return Module(address), nil
}

// WriteImports prints an import block for each object of the catalog that WriteCatalog prints.
func WriteImports(found *andyx.Snapshot, module Module, stdout, stderr io.Writer) error {
	return writeBlocks(entries(found, stderr), stdout, func(o andyx.Object) string {
		file := hclwrite.NewEmptyFile()
		appendImport(file, o.Path, slices.Concat(hcl.Traversal(module), hcl.Traversal{
			hcl.TraverseAttr{Name: o.Path.Kind().ResourceType()}, hcl.TraverseAttr{Name: "this"}, hcl.TraverseIndex{Key: cty.StringVal(o.Path.ID())},
		}))
		return string(file.Bytes())
	})
}

func appendImport(file *hclwrite.File, p andyx.Path, to hcl.Traversal) {
	body := file.Body().AppendNewBlock("import", nil).Body()
	body.SetAttributeTraversal("to", to)
	body.SetAttributeValue("id", cty.StringVal(p.ID()))
}
