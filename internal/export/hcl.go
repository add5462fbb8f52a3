package export

import (
	"bufio"
	"fmt"
	"io"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"terraform-provider-andyx/internal/andyx"
)

// WriteHCL prints a resource and an import block for each object, before those in it.
func WriteHCL(found *andyx.Snapshot, stdout, stderr io.Writer) error {
	all, declared := entries(found, stderr), map[andyx.Path]bool{}
	for _, e := range all {
		if e.reason == "" {
			declared[e.object.Path] = true
		}
	}
	return writeBlocks(all, stdout, func(o andyx.Object) string { return blocks(o, declared[o.Path.Parent()]) })
}

func writeBlocks(all []entry, stdout io.Writer, render func(andyx.Object) string) error {
	out, separator := bufio.NewWriter(stdout), ""
	for _, e := range all {
		fmt.Fprint(out, separator, e.text(render))
		separator = "\n"
	}
	return out.Flush()
}

func address(p andyx.Path) hcl.Traversal {
	return hcl.Traversal{hcl.TraverseRoot{Name: p.Kind().ResourceType()}, hcl.TraverseAttr{Name: label(p)}}
}

// blocks is an object's resource and its import.
func blocks(o andyx.Object, parentDeclared bool) string {
	file := hclwrite.NewEmptyFile()
	body := file.Body().AppendNewBlock("resource", []string{o.Path.Kind().ResourceType(), label(o.Path)}).Body()
	switch parent := o.Path.Parent(); {
	case parentDeclared:
		body.SetAttributeTraversal(o.Path.Kind().ParentArgument(), append(address(parent), hcl.TraverseAttr{Name: "id"}))
	case parent.Kind() != andyx.Node:
		body.SetAttributeValue(o.Path.Kind().ParentArgument(), cty.StringVal(parent.ID()))
	}
	body.SetAttributeValue("name", cty.StringVal(o.Path.Name()))
	setArguments(body, o)

	file.Body().AppendNewline()
	appendImport(file, o.Path, address(o.Path))
	return string(file.Bytes())
}

func setArguments(body *hclwrite.Body, o andyx.Object) {
	var nested []hclwrite.ObjectAttrTokens // a kind has at most one nested argument
	for _, change := range arguments(o) {
		outer, inner := change.Setting.Split()
		tokens := hclwrite.TokensForValue(value(change.To))
		if inner != "" {
			nested = append(nested, hclwrite.ObjectAttrTokens{Name: hclwrite.TokensForIdentifier(inner), Value: tokens})
			tokens = hclwrite.TokensForObject(nested)
		}
		body.SetAttributeRaw(string(outer), tokens)
	}
}

func value(v andyx.Value) cty.Value {
	switch v := v.(type) {
	case andyx.Flag:
		return cty.BoolVal(bool(v))
	case andyx.Number:
		return cty.NumberIntVal(int64(v))
	case andyx.Text:
		return cty.StringVal(string(v))
	}
	return cty.StringVal(v.String()) // a TTL
}
