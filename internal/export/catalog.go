package export

import (
	"bufio"
	"fmt"
	"io"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/catalog"
)

// WriteCatalog prints a section for each kind. An object is one line, so that a diff of two catalogs names its id.
func WriteCatalog(found *andyx.Snapshot, stdout, stderr io.Writer) error {
	sections := map[andyx.Kind][]entry{}
	for _, e := range entries(found, stderr) {
		sections[e.kind] = append(sections[e.kind], e)
	}
	out := bufio.NewWriter(stdout)
	if len(sections) == 0 { // a catalog refuses an empty file, which is what a failed export leaves
		fmt.Fprintln(out, "# There is nothing to export.")
	}
	for _, kind := range andyx.Kinds {
		if len(sections[kind]) > 0 {
			fmt.Fprintf(out, "%s:\n", catalog.Section(kind))
		}
		for _, e := range sections[kind] {
			for line := range strings.Lines(e.text(catalogEntry)) {
				fmt.Fprint(out, "  ", line)
			}
		}
	}
	return out.Flush()
}

func catalogEntry(o andyx.Object) string {
	body := &yaml.Node{Kind: yaml.MappingNode, Style: yaml.FlowStyle}
	nested := &yaml.Node{Kind: yaml.MappingNode} // a kind has at most one nested argument
	for _, change := range arguments(o) {
		outer, inner := change.Setting.Split()
		if inner == "" {
			body.Content = append(body.Content, yamlText(string(outer)), yamlValue(change.To))
			continue
		}
		if nested.Content == nil {
			body.Content = append(body.Content, yamlText(string(outer)), nested)
		}
		nested.Content = append(nested.Content, yamlText(inner), yamlValue(change.To))
	}
	if body.Content == nil {
		body = &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null"}
	}
	id := yamlText(o.Path.ID())
	if catalog.NeedsQuotes(id.Value) {
		id.Style = yaml.DoubleQuotedStyle
	}
	text, _ := yaml.Marshal(&yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{id, body}}) // it holds only valid nodes
	return string(text)
}

func yamlValue(v andyx.Value) *yaml.Node {
	if text, ok := v.(andyx.Text); ok {
		return yamlText(string(text))
	}
	return &yaml.Node{Kind: yaml.ScalarNode, Value: v.String()}
}

// The library quotes by YAML 1.2, and other tools also read older forms as flags, numbers and times.
var (
	plainText = regexp.MustCompile(`^\pL[\pL\d_./-]*$`)
	keyword   = regexp.MustCompile(`(?i)^(y|n|yes|no|on|off|true|false|null)$`)
)

func yamlText(text string) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode, Value: text}
	if !plainText.MatchString(text) || keyword.MatchString(text) {
		node.Style = yaml.DoubleQuotedStyle
	}
	return node
}
