package review

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/parallel"
)

var _ = register(Rule{
	Name: "undeclared", Severity: Warning,
	Doc: Doc{
		Meaning: "No state holds the object. Only the topmost one is a finding, and it counts what lies below.",
		Example: "A client created a producer by connecting. On v3.0.x, a destroyed topic shows like this too.",
		Fix:     "Run the `export` command that the finding prints, or give `drift` the state that holds the object.",
	},
}, DriftCheck(func(_ context.Context, c *comparison) (findings []Finding, _ error) {
	for _, skipped := range c.found.Skipped {
		f := newFinding(fmt.Sprintf("No state holds the %s", skipped),
			"Its name cannot be written in a URL or in Terraform, so it cannot be read or managed. A client created it.")
		f.Resource, f.Path = c.managed[skipped.Parent], skipped.Parent
		findings = append(findings, f)
	}
	for _, p := range c.found.Paths {
		if !c.isTopmostUndeclared(p) || !c.inScope(p) || c.found.Objects[p].Deleted {
			continue
		}
		summary := fmt.Sprintf("No state holds %s", p)
		if c.isAutomatic(p) {
			summary += ", which a client created automatically"
		}
		f := newFinding(summary, strings.TrimSpace(c.describeContents(p)+" "+c.origins(p)), exportAdvice("it", p))
		f.Path, f.Topics, f.together = p, topicsAmong(c.found.Below(p)), c.undeclaredTogether
		for _, below := range c.found.Below(p) {
			if below.Kind() == andyx.Component && c.found.Chain(below) != nil {
				f.Holds = append(f.Holds, Effect{Path: below, After: c.found.Chain(below), Owner: c.Policy.OwnerOf(below)})
			}
		}
		findings = append(findings, f)
	}
	return lasting(findings), nil
}))

func exportAdvice(what string, p andyx.Path) string {
	return "To manage " + what + ", generate its configuration and import blocks:\n  terraform-provider-andyx export -- " + andyx.ShellQuote(p.ID())
}

// undeclaredTogether has one line for the siblings of each kind.
func (c *comparison) undeclaredTogether(group []Entry) Entry {
	type siblings struct {
		parent andyx.Path
		kind   andyx.Kind
	}
	paths, names := pathsOf(group), map[siblings][]string{}
	var order []siblings
	var kinds []string
	for _, p := range paths {
		key := siblings{p.Parent(), p.Kind()}
		if names[key] == nil {
			order = append(order, key)
		}
		names[key], kinds = append(names[key], p.Name()), appendNew(kinds, p.Kind().String())
	}
	var lines string
	for _, key := range order {
		lines += fmt.Sprintf("\n  %s in %q: %s", andyx.Count(len(names[key]), key.kind.String()), key.parent.ID(), andyx.QuoteSome(names[key]))
	}
	const mostBlocks = 3
	place, widen, wide := andyx.CommonAncestor(paths), asItIs, ""
	if len(group) > mostBlocks && group[0].AcceptBlocks != nil {
		wide = "The block below also accepts the objects of these kinds that appear later."
		widen = func(b AcceptBlock) AcceptBlock {
			b.kinds = kinds
			return b.raisedTo(place)
		}
	}
	e := union(group, widen)
	e.write(fmt.Sprintf("No state holds %s in %s", CountKinds(paths), place), strings.TrimSpace("These are the topmost ones; --verbose shows each with what it holds. "+c.origins(paths...))+lines,
		exportAdvice("one", paths[0]), wide)
	return e
}

func (c *comparison) isAutomatic(p andyx.Path) bool {
	return p.Kind() == andyx.Producer && c.found.Objects[p].Description == "Created automatically with the client request"
}

// origins says where undeclared objects can come from. A client gives what it creates no description and no settings of its own.
func (c *comparison) origins(paths ...andyx.Path) (text string) {
	it := andyx.Plural(len(paths), "it", "some")
	if slices.ContainsFunc(paths, func(p andyx.Path) bool {
		o := c.found.Objects[p]
		plain := p.Kind() != andyx.Producer && o.Description == "" && !o.Retention.IsSet() && !o.Authorization
		return c.allowsAutoCreation(p) && (plain || len(paths) > 1 && c.isAutomatic(p))
	}) {
		text = "A client may have created " + it + " by connecting, because auto-creation is on there."
	}
	if c.version.Limits().KeepsDeleted && slices.ContainsFunc(paths, func(p andyx.Path) bool { return !p.Kind().IsLeaf() }) {
		text += fmt.Sprintf(" Terraform may have destroyed %s, because Andy X %s goes on listing what is deleted.", it, c.version)
	}
	return strings.TrimSpace(text)
}

func (c *comparison) allowsAutoCreation(p andyx.Path) bool {
	level := p.Parent()
	if p.Kind().IsLeaf() {
		level = level.Parent()
	}
	o, read := c.found.Objects[level]
	return read && o.Get(andyx.Setting(p.Kind().String()+"_auto_creation")) == andyx.Flag(true)
}

// describeContents counts all that an object holds.
func (c *comparison) describeContents(top andyx.Path) (text string) {
	all := c.found.Below(top)
	if len(all) > 1 {
		text = "It holds " + CountKinds(all[1:]) + "."
	}
	for _, p := range all {
		if own := c.found.Objects[p].Retention; own.IsSet() {
			text += fmt.Sprintf(" %s has its own retention: %s.", andyx.Sentence(p.String()), own)
		}
	}
	return text
}

var _ = register(Rule{
	Name: "undeclared-token", Severity: Danger,
	Doc: Doc{
		Meaning: "A token on the node is still valid, but is in no state.",
		Example: "Someone issued a token by hand for a test.",
		Fix:     "Import it into an `andyx_token` resource, or revoke it with the commands that the finding prints.",
	},
}, DriftCheck(func(ctx context.Context, c *comparison) ([]Finding, error) {
	undeclared := slices.DeleteFunc(slices.Clone(c.found.Tokens), func(token andyx.Token) bool {
		_, declared := c.tokenResources[token.Key] // a peer can list it under another owner
		return declared || !token.Live(c.Now())
	})
	findings, err := parallel.Map(ctx, undeclared, func(ctx context.Context, listed andyx.Token) (Finding, error) {
		token, err := c.Node.Token(ctx, listed.TokenID) // a list has no roles
		facts := fmt.Sprintf("Anyone who has its secret can connect:\n  description: %s\n  roles:       %s\n  expires at:  %s",
			andyx.Quote(token.Description), andyx.QuoteAll(token.Roles), andyx.FormatInstant(token.ExpiresAt))
		if token.IssuedFor != "" {
			facts += "\n  issued for:  " + andyx.Quote(token.IssuedFor)
		}
		return c.withTopicsBehind(tokenFinding(Resource{}, listed.TokenID, "is valid, and no state holds it", facts, "To manage it, import it into an andyx_token "+
			"resource by that id. "+listed.HowToRevoke())), err
	})
	return lasting(findings), err
}))
