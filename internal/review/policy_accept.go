package review

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/hcl/v2"
	"golang.org/x/text/unicode/norm"

	"terraform-provider-andyx/internal/andyx"
)

// The arguments of an accept block that only one rule takes.
const (
	argumentTTL      = "ttl"
	argumentToken    = "token"
	argumentSettings = "settings"
)

type acceptBlock struct {
	Rule     string         `hcl:"rule,label"`
	ID       string         `hcl:"id,label"`
	Range    hcl.Range      `hcl:",def_range"`
	TTL      *hcl.Attribute `hcl:"ttl"`
	Token    *hcl.Attribute `hcl:"token"`
	Settings *hcl.Attribute `hcl:"settings"`
	Kinds    *hcl.Attribute `hcl:"kinds"`
	Expires  *hcl.Attribute `hcl:"expires"`
	Reason   *hcl.Attribute `hcl:"reason"`
}

type ownerBlock struct {
	ID         string         `hcl:"id,label"`
	Range      hcl.Range      `hcl:",def_range"`
	Name       *hcl.Attribute `hcl:"name"`
	AcceptFile *hcl.Attribute `hcl:"accept_file"`
}

func (p *policyParser) acceptance(b acceptBlock) *Acceptance {
	reason, readable := p.text(b.Reason)
	a := &Acceptance{
		block:  p.block(fmt.Sprintf("accept %q %q", b.Rule, b.ID), b.ID, b.Range, andyx.Producer),
		Reason: strings.TrimSpace(reason), ttl: p.ttl(b.TTL, andyx.ParseStoredTTL),
		level: parseText(p, b.Token, func(id string) (andyx.Path, error) {
			return andyx.ParsePathWithin(andyx.Tenant, andyx.Component, norm.NFC.String(id))
		}),
		settings: parseList(p, b.Settings, parseSetting), kinds: parseList(p, b.Kinds, andyx.ParseKindName),
	}
	a.end = parseText(p, b.Expires, func(text string) (time.Time, error) {
		a.Expires = strings.TrimSpace(text)
		return parseExpiry(a.Expires)
	})
	if b.Expires != nil && a.Reason == "" && (readable || b.Reason == nil) {
		p.fail(b.Range, errors.New("a block with expires needs a reason; write why this is acceptable"))
	}
	if known(a.level) && known(a.scope) && !a.level.Contains(a.scope) && !a.scope.Contains(a.level) {
		p.fail(b.Token.Range, fmt.Errorf("no topic in %s can need a token of %s; set token to the id of a level above or below the block's own", a.scope, a.level))
	}
	rule, err := findRule(b.Rule)
	switch {
	case err != nil:
		p.fail(b.Range, err)
		return a
	case rule.Severity == Error:
		p.fail(b.Range, fmt.Errorf("%s is an error, and an error cannot be accepted; remove this block", rule.Name))
	case rule.Argument == argumentTTL && b.TTL == nil:
		p.fail(b.Range, errors.New(`this rule needs ttl, the shortest TTL that you accept, such as ttl = "7d"`))
	}
	for _, given := range []*hcl.Attribute{b.TTL, b.Token, b.Settings} {
		if given != nil && given.Name != rule.Argument {
			taker := rules[slices.IndexFunc(rules, func(r *Rule) bool { return r.Argument == given.Name })]
			p.fail(given.Range, fmt.Errorf("%s applies only to %s; remove it", given.Name, taker.Name))
		}
	}
	a.rule = rule
	return a
}

// parseExpiry returns the first moment at which a block no longer counts.
func parseExpiry(text string) (time.Time, error) {
	for _, layout := range []string{"2006-1-2", "20060102"} {
		if day, err := time.Parse(layout, text); err == nil {
			return day.AddDate(0, 0, 1), nil
		}
	}
	instant, err := andyx.ParseInstant(text)
	if err != nil || instant.IsZero() {
		return instant, fmt.Errorf(`%s is not an existing date in ISO form; write the year, the month and the day, as in "2027-01-31", `+
			`or a time with its zone, as in "2027-01-31T12:00:00Z"`, andyx.Quote(text))
	}
	return instant, nil
}

func parseSetting(text string) (andyx.Setting, error) {
	arguments, name := []andyx.Setting{settingCreatedAt}, andyx.Setting(strings.ToLower(strings.TrimSpace(text)))
	for _, kind := range andyx.Kinds {
		for _, setting := range kind.Settings() {
			argument, inner := setting.Split()
			if name == setting || inner != "" && name == andyx.Setting(inner) {
				return setting, nil
			}
			arguments = appendNew(arguments, argument)
		}
	}
	if !slices.Contains(arguments, name) {
		return "", fmt.Errorf("%s is not an argument; use one of %s", andyx.Quote(text), andyx.QuoteAll(arguments))
	}
	return name, nil
}

// addOwners also reads each accept file, once, because one team can own several ids.
func (p *policyParser) addOwners(policy *Policy, blocks []ownerBlock) {
	var files []string
	owners := map[string][]*owner{}
	for _, b := range blocks {
		name, readable := p.text(b.Name)
		o := &owner{block: p.block(fmt.Sprintf("owner %q", b.ID), b.ID, b.Range, andyx.Topic), name: strings.TrimSpace(name)}
		if o.name == "" && (readable || b.Name == nil) {
			p.fail(b.Range, errors.New(`an owner needs the name of its team; write name = "@example/billing", for example`))
		}
		if first := policy.owners[o.scope]; first != nil && known(o.scope) {
			p.fail(b.Range, fmt.Errorf("%s has an owner already, on line %d; keep one of the two", o.scope, first.line))
		}
		policy.owners[o.scope], policy.blocks = o, append(policy.blocks, o.block)
		o.acceptFile = parseText(p, b.AcceptFile, func(file string) (string, error) {
			if file == "" {
				return "", errors.New("the path is empty; name a file, or leave the argument out")
			}
			file = filepath.FromSlash(strings.ReplaceAll(file, `\`, "/"))
			if !filepath.IsAbs(file) {
				file = filepath.Join(filepath.Dir(policy.File), file)
			}
			return file, nil
		})
		if o.acceptFile != "" {
			files, owners[o.acceptFile] = appendNew(files, o.acceptFile), append(owners[o.acceptFile], o)
		}
	}
	for _, name := range files {
		p.addAcceptFile(policy, name, owners[name])
	}
}

func (p *policyParser) addAcceptFile(policy *Policy, name string, owners []*owner) {
	text, err := readPolicyFile(name)
	if err != nil {
		p.fail(hcl.Range{Filename: policy.File, Start: hcl.Pos{Line: owners[0].line}},
			fmt.Errorf("the accept_file of %s cannot be read: %w. Correct the path, or create the file; it may be empty", owners[0].Header, err))
		return
	}
	var decoded struct {
		Accept []acceptBlock `hcl:"accept,block"`
	}
	if !p.decode(name, text, &decoded) {
		p.fail(hcl.Range{Filename: policy.File, Start: hcl.Pos{Line: owners[0].line}},
			fmt.Errorf("that is the accept_file of %s, which can hold only accept blocks", owners[0].Header))
		return
	}
	for _, b := range decoded.Accept {
		a := p.acceptance(b)
		if known(a.scope) && !slices.ContainsFunc(owners, func(o *owner) bool {
			return o.scope.Contains(a.scope) || a.token != nil && a.scope.Contains(o.scope)
		}) {
			p.fail(b.Range, fmt.Errorf("this is the accept_file of %s, so it can name only that id or one below it, or a token of a level above; narrow the id, or move the block", owners[0].Header))
		}
		policy.addAcceptance(a)
	}
}

func (p *Policy) addAcceptance(a *Acceptance) {
	p.accepts[a.id()], p.acceptances, p.blocks = append(p.accepts[a.id()], a), append(p.acceptances, a), append(p.blocks, a.block)
}
