package review

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"terraform-provider-andyx/internal/andyx"
)

// reapply says which state undoes a change that was made outside Terraform.
func (c *Change) reapply() string {
	state := fmt.Sprintf("the state %q", c.File)
	if c.File == "-" {
		state = "this state"
	}
	return fmt.Sprintf("To restore it, apply the configuration of %s.", state)
}

var _ = register(Rule{
	Name: "changed", Severity: Warning, Modes: Drift,
	Doc: Doc{
		Meaning: "A declared setting has another value on the node.",
		Example: "Someone turns a component's `topic_auto_creation` on with the node's own CLI.",
		Fix:     "Apply the configuration of the state that the finding names. To keep the change, edit the configuration first.",
	},
	check: func(_ context.Context, in *input) ([]Finding, error) {
		if in.drift == nil || in.unmanaged || in.Token != nil {
			return nil, nil
		}
		var lines []string
		for _, c := range in.changes() {
			if c.Setting == andyx.SettingDescription { // it may be sensitive
				lines = append(lines, "  description differs")
			} else {
				lines = append(lines, fmt.Sprintf("  %s: %s in the state, %s on the node", c.Setting, c.From, c.To))
			}
		}
		created := in.drift.Objects[in.To].CreatedAt.Truncate(time.Second)
		if !in.drift.InCluster && !in.CreatedAt.IsZero() && !created.IsZero() && !created.Equal(in.CreatedAt) {
			lines = append(lines, "  created_at differs, so it was removed and created again")
		}
		if lines == nil {
			return nil, nil
		}
		topics, reach, err := in.topicsReached()
		findings := newFinding(fmt.Sprintf("%s was changed outside Terraform", in.To), "These settings differ:\n"+strings.Join(lines, "\n"),
			reach, in.reapply()+" To keep the change, edit the configuration first.")
		findings[0].Topics = topics
		return findings, err
	},
})

// topicsReached finds the topics for which a change to a level changes anything, for better or worse.
func (in *input) topicsReached() (topics []andyx.Path, text string, err error) {
	if in.Kind == andyx.Topic {
		return []andyx.Path{in.To}, "", nil
	}
	if !in.Kind.IsLevel() || len(in.changes().Except([]andyx.Setting{andyx.SettingDescription})) == 0 {
		return nil, "", nil
	}
	effects, err := in.effects()
	for _, e := range effects {
		old, next := e.without.Effective(), e.After.Effective()
		if old.Retention.Overridden, next.Retention.Overridden = nil, nil; len(e.Topics) > 0 && !reflect.DeepEqual(old, next) {
			topics, text = append(topics, e.Topics...), text+fmt.Sprintf("\n  %s: %s", e.Path, andyx.Count(len(e.Topics), "topic"))
		}
	}
	if text != "" {
		text = "It affects these topics:" + text
	}
	return topics, text, err
}

var _ = register(Rule{
	Name: "missing", Severity: Danger, Modes: Drift,
	Doc: Doc{
		Meaning: "A declared object is not on the node, or a declared token is revoked or expired.",
		Example: "The node was restored from a backup that is older than a topic.",
		Fix:     "Apply the configuration of the state that the finding names. If a token has a fixed `expires_at`, set a later date first.",
	},
	check: func(_ context.Context, in *input) ([]Finding, error) {
		switch {
		case in.drift == nil || in.unmanaged:
		case in.Token != nil:
			state := "is not on the node"
			if token, listed := in.drift.listedToken[in.Token.TokenID]; listed && token.Live(in.Now()) {
				return nil, nil
			} else if listed && token.Expired(in.Now()) {
				state = "has expired"
			} else if listed {
				state = "was revoked"
			}
			return in.tokenFinding(state, "The node refuses a client that connects with it. "+in.reapply()+" That issues a new "+
				"token, which its clients then need. A fixed expires_at must be in the future for that."), nil
		case !in.drift.has(in.Change):
			findings := newFinding(fmt.Sprintf("%s is missing", in.To), "A state holds it, and the node does not. "+in.reapply()+" That creates it again, empty.")
			if in.Kind == andyx.Topic {
				findings[0].Topics = []andyx.Path{in.To}
			}
			return findings, nil
		}
		return nil, nil
	},
})

// isBuiltIn reports whether every node starts with the object.
func isBuiltIn(p andyx.Path) bool {
	names := strings.Split(p.ID(), "/")
	if len(names) == 1 {
		return slices.Contains([]string{"default", "public", "system"}, names[0])
	}
	return names[0] == "system" && (names[1] == "logging" || names[1] == "connections")
}

// IsTopmostUndeclared reports whether an object in scope is a finding of its own if no state covers it.
func (d *Declared) IsTopmostUndeclared(p andyx.Path, scopes []andyx.Path) bool {
	return !d.covered[p] && !isBuiltIn(p) && (d.covered[p.Parent()] || isBuiltIn(p.Parent()) || slices.Contains(scopes, p))
}

var _ = register(Rule{
	Name: "undeclared", Severity: Warning, Modes: Drift,
	Doc: Doc{
		Meaning: "No state holds the object. Only the topmost one is a finding, and it counts what lies below.",
		Example: "A client created a producer by connecting. On v3.0.x, a destroyed topic shows like this too.",
		Fix:     "Run the `export` command that the finding prints, or give `drift` the state that holds the object.",
	},
	check: func(_ context.Context, in *input) (findings []Finding, _ error) {
		if in.drift == nil || in.Token != nil {
			return nil, nil
		}
		for _, unreachable := range in.drift.Unreachable[in.To] {
			findings = append(findings, newFinding(fmt.Sprintf("No state holds the %s", unreachable),
				"Its name cannot be written in a URL or in Terraform, so it cannot be read or managed. A client created it.")...)
		}
		o := in.drift.Objects[in.To]
		if !in.drift.IsTopmostUndeclared(in.To, in.drift.Scopes) || o.Deleted {
			return findings, nil
		}
		summary, origin := fmt.Sprintf("No state holds %s", in.To), ""
		if in.Kind == andyx.Producer && o.Description == "Created automatically with the client request" {
			summary += ", which a client created automatically"
		} else if in.allowsAutoCreation() {
			origin = "A client may have created it by connecting, because auto-creation is on there."
		}
		topics, contents := in.drift.contents(in.To)
		f := newFinding(summary, strings.TrimSpace(contents+" "+origin), "To manage it, generate its configuration and import blocks:\n"+
			"  terraform-provider-andyx export -- '"+strings.ReplaceAll(in.To.ID(), "'", `'\''`)+"'")[0]
		f.Topics = topics
		return append(findings, f), nil
	},
})

func (in *input) allowsAutoCreation() bool {
	level := in.To.Parent()
	if in.Kind.IsLeaf() {
		level = level.Parent()
	}
	o, read := in.drift.Objects[level]
	return read && o.Get(andyx.Setting(in.Kind.String()+"_auto_creation")) == andyx.Flag(true)
}

// contents lists the topics at or below an object, and counts all that it holds.
func (s *Scan) contents(top andyx.Path) (topics []andyx.Path, text string) {
	counts, retentions := map[andyx.Kind]int{}, ""
	first, _ := slices.BinarySearchFunc(s.Paths, top, andyx.Path.Compare)
	for _, p := range s.Paths[first:] {
		if !top.Contains(p) {
			break
		}
		if own := s.Objects[p].Retention; own.IsSet() {
			retentions += fmt.Sprintf(" %s has its own retention: %s.", andyx.Sentence(p.String()), own)
		}
		if counts[p.Kind()]++; p.Kind() == andyx.Topic {
			topics = append(topics, p)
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
	return topics, text + retentions
}

var _ = register(Rule{
	Name: "undeclared-token", Severity: Danger, Modes: Drift,
	Doc: Doc{
		Meaning: "A token on the node is still valid, but is in no state.",
		Example: "Someone issued a token by hand for a test.",
		Fix:     "Import it into an `andyx_token` resource. To revoke it, destroy that resource.",
	},
	check: func(ctx context.Context, in *input) ([]Finding, error) {
		if in.Token == nil || !in.unmanaged || !in.drift.listedToken[in.Token.TokenID].Live(in.Now()) {
			return nil, nil
		}
		token, err := in.Node.Token(ctx, in.Token.TokenID) // a list has no roles
		if err != nil {
			return nil, err
		}
		facts := fmt.Sprintf("Anyone who has its secret can connect:\n  description: %s\n  roles:       %s\n  expires at:  %s",
			andyx.Quote(token.Description), andyx.QuoteAll(token.Roles), token.ExpiresAt.UTC().Format(time.RFC3339))
		if token.IssuedFor != "" {
			facts += "\n  issued for:  " + andyx.Quote(token.IssuedFor)
		}
		return in.tokenFinding("is valid, and no state holds it", andyx.Paragraphs(facts, "To manage it, import it into an andyx_token "+
			"resource by that id. To revoke it, import it and then destroy that resource.")), nil
	},
})

var _ = register(Rule{
	Name: "damaged", Severity: Error, Modes: Drift,
	Doc: Doc{
		Meaning: "The node lists the object twice, or has lost its settings. A node with a damaged topic does not start again.",
		Example: "Two machines applied at the same moment.",
		Fix:     "Do not restart the node before you have followed [the repair](node-limits.md#repairing-a-damaged-topic).",
	},
	check: func(_ context.Context, in *input) ([]Finding, error) {
		if in.drift == nil || in.Token != nil || in.drift.Damaged[in.To] == nil {
			return nil, nil
		}
		findings := newFinding(fmt.Sprintf("%s is damaged", in.To), andyx.Sentence(in.drift.Damaged[in.To].Error())+".", andyx.DamageRepair)
		if in.Kind == andyx.Topic {
			findings[0].Topics = []andyx.Path{in.To}
		}
		return findings, nil
	},
})
