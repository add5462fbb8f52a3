package drift

import (
	"fmt"
	"slices"
	"strings"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
)

// Undeclared is the rule undeclared.
var Undeclared = &finding.Rule{
	Name: "undeclared", Severity: finding.Warning,
	Doc: finding.Doc{
		Meaning: "No state holds the object. Only the topmost one is a finding, and it counts what lies below.",
		Example: "A client created a producer by connecting. On v3.0.x, a destroyed topic shows like this too.",
		Fix:     "Run the `export` command that the finding prints, or give `drift` the state that holds the object.",
	},
}

func findUndeclared(p *pass) (findings []finding.Finding) {
	for _, skipped := range p.found.Skipped {
		if p.onlyTokensOf(skipped.Parent) {
			continue
		}
		findings = append(findings, finding.New(finding.Object(p.managed[skipped.Parent], skipped.Parent), fmt.Sprintf("No state holds the %s", skipped),
			"Its name cannot be written in a URL or in Terraform, so it cannot be read or managed. A client created it."))
	}
	for _, path := range p.found.Paths {
		if p.isTopmostUndeclared(path) && p.inScope(path) && !p.connections.MayBeGone(p.found.Objects[path]) {
			findings = append(findings, p.aboutUndeclared(path))
		}
	}
	return lasting(findings)
}

func (p *pass) aboutUndeclared(path andyx.Path) finding.Finding {
	summary := fmt.Sprintf("No state holds %s", path)
	if p.isAutomatic(path) {
		summary += ", which a client created automatically"
	}
	if p.found.Objects[path].Deleted {
		summary += ", and it is connected, although it is marked as deleted"
	}
	f := finding.New(finding.Object(finding.Resource{}, path), summary, strings.TrimSpace(p.describeContents(path)+" "+p.origins(path))).With(p.exportAdvice(path))
	f.Topics = p.topicsIn(path)
	for _, component := range andyx.OfKind(p.found.Below(path), andyx.Component) {
		if chain := p.found.Chain(component); chain != nil {
			f.Contents = append(f.Contents, finding.Effect{Path: component, After: chain})
		}
	}
	return f
}

// IsUndeclaredObject reports whether a finding is about an undeclared object that can be exported. One whose name
// cannot be written is reported on its parent.
func (r *Result) IsUndeclaredObject(f finding.Finding) bool {
	return f.Rule == Undeclared && f.Path.IsObject() && !r.pass.isExpected(f.Path)
}

// Origins says where undeclared objects can come from.
func (r *Result) Origins(paths []andyx.Path) string { return r.pass.origins(paths...) }

func (p *pass) isAutomatic(path andyx.Path) bool {
	return path.Kind() == andyx.Producer && p.found.Objects[path].Description == "Created automatically with the client request"
}

// origins says where undeclared objects can come from. A client gives what it creates no description and no settings of its own.
func (p *pass) origins(paths ...andyx.Path) (text string) {
	it := andyx.Plural(len(paths), "it", "some")
	if slices.ContainsFunc(paths, func(path andyx.Path) bool {
		o := p.found.Objects[path]
		plain := path.Kind() != andyx.Producer && o.Description == "" && !o.Retention.IsSet() && !o.Authorization
		return p.allowsAutoCreation(path) && (plain || len(paths) > 1 && p.isAutomatic(path))
	}) {
		text = "A client may have created " + it + " by connecting, because auto-creation is on there."
	}
	if p.version.Limits().KeepsDeleted && slices.ContainsFunc(paths, func(path andyx.Path) bool { return !path.Kind().IsLeaf() }) {
		text += fmt.Sprintf(" Terraform may have destroyed %s, because Andy X %s goes on listing what is deleted.", it, p.version)
	}
	return strings.TrimSpace(text)
}

func (p *pass) allowsAutoCreation(path andyx.Path) bool {
	level := path.Parent()
	if path.Kind().IsLeaf() {
		level = level.Parent()
	}
	o, read := p.found.Objects[level]
	return read && o.Get(andyx.Setting(path.Kind().String()+"_auto_creation")) == andyx.Flag(true)
}

// describeContents counts all that an object holds.
func (p *pass) describeContents(top andyx.Path) string {
	var sentences []string
	all := p.found.Below(top)
	if len(all) > 1 {
		sentences = append(sentences, "It holds "+andyx.CountKinds(all[1:])+".")
	}
	for _, path := range all {
		if own := p.found.Objects[path].Retention; own.IsSet() {
			sentence := fmt.Sprintf("%s has its own retention: %s", andyx.Sentence(path.String()), own)
			if at := p.found.RetentionRecordedAt(path); !at.IsZero() {
				sentence += ", which the node recorded at " + andyx.FormatInstant(at)
			}
			sentences = append(sentences, sentence+".")
		}
	}
	return strings.Join(sentences, " ")
}
