package review

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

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
		summary, origin := fmt.Sprintf("No state holds %s", p), ""
		if p.Kind() == andyx.Producer && c.found.Objects[p].Description == "Created automatically with the client request" {
			summary += ", which a client created automatically"
		} else if c.allowsAutoCreation(p) {
			origin = "A client may have created it by connecting, because auto-creation is on there."
		}
		f := newFinding(summary, strings.TrimSpace(c.describeContents(p)+" "+origin), "To manage it, generate its configuration and import blocks:\n"+
			"  terraform-provider-andyx export -- "+andyx.ShellQuote(p.ID()))
		f.Path, f.Topics = p, topicsAmong(c.found.Below(p))
		findings = append(findings, f)
	}
	return findings, nil
}))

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
	counts, retentions := map[andyx.Kind]int{}, ""
	for _, p := range c.found.Below(top) {
		counts[p.Kind()]++
		if own := c.found.Objects[p].Retention; own.IsSet() {
			retentions += fmt.Sprintf(" %s has its own retention: %s.", andyx.Sentence(p.String()), own)
		}
	}
	var parts []string
	for _, kind := range andyx.Kinds {
		if kind != top.Kind() && counts[kind] > 0 {
			parts = append(parts, andyx.Count(counts[kind], kind.String()))
		}
	}
	if parts != nil {
		text = "It holds " + strings.Join(parts, ", ") + "."
	}
	return text + retentions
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
	return parallel.Map(ctx, undeclared, func(ctx context.Context, listed andyx.Token) (Finding, error) {
		token, err := c.Node.Token(ctx, listed.TokenID) // a list has no roles
		facts := fmt.Sprintf("Anyone who has its secret can connect:\n  description: %s\n  roles:       %s\n  expires at:  %s",
			andyx.Quote(token.Description), andyx.QuoteAll(token.Roles), token.ExpiresAt.UTC().Format(time.RFC3339))
		if token.IssuedFor != "" {
			facts += "\n  issued for:  " + andyx.Quote(token.IssuedFor)
		}
		return tokenFinding(Resource{}, listed.TokenID, "is valid, and no state holds it", facts, "To manage it, import it into an andyx_token "+
			"resource by that id. "+listed.HowToRevoke()), err
	})
}))
