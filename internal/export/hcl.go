package export

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/client"
)

// Write prints one object at a time, each before those in it.
func Write(found *andyx.Snapshot, stdout, stderr io.Writer) error {
	out := bufio.NewWriter(stdout)
	separator := ""
	emit := func(text string) {
		fmt.Fprint(out, separator, text)
		separator = "\n"
	}
	declared := map[andyx.Path]bool{}
	for _, p := range found.Paths {
		o, whole := found.Objects[p]
		if o.Deleted {
			reason := fmt.Sprintf("%s is left out: it is marked as deleted, and is not connected\n", p)
			fmt.Fprint(stderr, "Note: ", reason)
			emit(comment(reason))
			continue
		}
		if !whole {
			o = andyx.Object{Path: p, Settings: andyx.Defaults(p.Kind())}
		}
		text := blocks(o, declared[p.Parent()])
		if err := errors.Join(found.Damaged[p], found.Unsupported[p], o.Validate()); err != nil {
			reason := fmt.Sprintf("%s is commented out: %s", p, strings.ReplaceAll(err.Error(), "\n", "; "))
			fmt.Fprintln(stderr, "Warning:", reason)
			text = comment(reason + "\n" + text)
		} else {
			declared[p] = true
		}
		emit(text)
	}
	for _, skipped := range found.Skipped {
		reason := fmt.Sprintf("%s is left out: %s\n", skipped, skipped.Reason())
		fmt.Fprint(stderr, "Warning: ", reason)
		emit(comment(reason))
	}
	if len(found.Damaged) > 0 {
		fmt.Fprintf(stderr, "\nAbout the damage: %s\n", client.Advice(andyx.ErrDamaged))
	}
	return out.Flush()
}

func comment(text string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		out.WriteString(strings.TrimSpace("# "+line) + "\n")
	}
	return out.String()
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
	body = file.Body().AppendNewBlock("import", nil).Body()
	body.SetAttributeTraversal("to", address(o.Path))
	body.SetAttributeValue("id", cty.StringVal(o.Path.ID()))
	return string(file.Bytes())
}

// setArguments writes what differs from the defaults.
func setArguments(body *hclwrite.Body, o andyx.Object) {
	var nested []hclwrite.ObjectAttrTokens // a kind has at most one nested argument
	for _, change := range andyx.Diff(o.Path.Kind(), andyx.Defaults(o.Path.Kind()), o.Settings) {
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
