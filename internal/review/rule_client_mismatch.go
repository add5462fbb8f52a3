package review

import (
	"slices"
	"strings"
	"unicode"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
)

var clientMismatch = &finding.Rule{
	Name: "client-mismatch", Severity: finding.Warning, Arguments: []finding.Argument{finding.Settings},
	Doc: finding.Doc{
		Meaning: "A new object has a name or setting that the .NET client may be unable to use. It cannot be changed later.",
		Example: "A topic is named `zürich`, or a subscription leaves out `initial_position`.",
		Fix:     "Use an ASCII name. Set `initial_position` to what the consumer asks for, which is `latest` by default.",
	},
}

func findClientMismatch(p *pass) (findings []finding.Finding) {
	for _, c := range p.objects {
		subject, name, object := c.subject(), c.To.Name(), c.To.String()
		if c.UnknownID != "" && c.Action == Create { // the apply would find it, once the id is known
			subject.Path, name, object = c.Parent, c.Name, "a new "+c.Kind.String()
		} else if !c.isNew || c.Recreates == Yes {
			continue
		}
		if strings.ContainsFunc(name, func(r rune) bool { return r > unicode.MaxASCII }) {
			findings = append(findings, finding.New(subject, "The .NET client cannot connect to "+object, "That client sends names in HTTP headers, "+
				"which take only ASCII. A name cannot be changed later, so choose one with only ASCII characters.").Concerning(andyx.SettingName))
		}
		if c.Kind == andyx.Subscription && c.Patch[andyx.SettingPosition] == nil && !slices.Contains(c.Unknown, andyx.SettingPosition) {
			findings = append(findings, finding.New(subject, object+" will refuse a .NET consumer with default settings",
				`It leaves out initial_position, so it gets "earliest", which cannot be changed later. The node refuses a consumer `+
					`that asks for another position, and the .NET client asks for Latest by default. Set initial_position = "latest". `+
					`Or set initial_position = "earliest", and set the consumer's InitialPosition to Earliest.`).Concerning(andyx.SettingPosition))
		}
	}
	return findings
}
