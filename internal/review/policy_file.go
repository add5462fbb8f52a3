package review

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"reflect"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/gohcl"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"

	"terraform-provider-andyx/internal/andyx"
)

// PolicyEnv names the policy file for the provider and the commands alike.
const PolicyEnv = "ANDYX_POLICY_FILE"

const (
	maxPolicyBytes = 4 << 20
	maxProblems    = 20
)

// policyFile is the file's fixed set of fields. An attribute is nil when it is left out.
type policyFile struct {
	FailOn  *hcl.Attribute `hcl:"fail_on"`
	Require []struct {
		ID           string         `hcl:"id,label"`
		Range        hcl.Range      `hcl:",def_range"`
		MaxHardTTL   *hcl.Attribute `hcl:"max_hard_ttl"`
		MinTTL       *hcl.Attribute `hcl:"min_ttl"`
		MaxTokenLife *hcl.Attribute `hcl:"max_token_life"`
		Token        bool           `hcl:"token,optional"`
	} `hcl:"require,block"`
	Accept []acceptBlock `hcl:"accept,block"`
}

type acceptBlock struct {
	Rule   string         `hcl:"rule,label"`
	ID     string         `hcl:"id,label"`
	Range  hcl.Range      `hcl:",def_range"`
	TTL    *hcl.Attribute `hcl:"ttl"`
	Kinds  *hcl.Attribute `hcl:"kinds"`
	Reason string         `hcl:"reason,optional"`
}

// LoadPolicy reads a policy file. Without a fail_on of its own, this severity and the higher ones fail.
func LoadPolicy(name string, failOn Severity) (*Policy, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, fmt.Errorf("reading the policy file: %w", err)
	}
	defer func() { _ = file.Close() }()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), maxPolicyBytes+1))
	switch {
	case err != nil:
		return nil, fmt.Errorf("reading the policy file: %w", err)
	case len(text) > maxPolicyBytes:
		return nil, fmt.Errorf("the policy file %s is larger than 4 MiB; check that it is the right file", name)
	}
	return parsePolicy(name, text, failOn)
}

// policyParser collects the first problems of a file, each with its line.
type policyParser struct{ problems []error }

func (p *policyParser) fail(at hcl.Range, err error) {
	if err != nil && len(p.problems) < maxProblems {
		p.problems = append(p.problems, fmt.Errorf("%s line %d: %w", at.Filename, at.Start.Line, err))
	}
}

func (p *policyParser) ok(diags hcl.Diagnostics) bool {
	for _, d := range diags {
		at := hcl.Range{}
		if d.Subject != nil {
			at = *d.Subject
		}
		p.fail(at, errors.New(d.Summary+". "+d.Detail))
	}
	return !diags.HasErrors()
}

func (p *policyParser) strings(a *hcl.Attribute) (values []string) {
	if a != nil {
		p.ok(gohcl.DecodeExpression(a.Expr, nil, &values))
	}
	return values
}

func (p *policyParser) ttl(a *hcl.Attribute, parse func(string) (andyx.TTL, error)) andyx.OptionalTTL {
	var text string
	if a == nil || !p.ok(gohcl.DecodeExpression(a.Expr, nil, &text)) {
		return andyx.OptionalTTL{}
	}
	ttl, err := parse(text)
	if err != nil {
		p.fail(a.Range, fmt.Errorf("in %s, %w", a.Name, err))
	}
	return andyx.Keep(ttl)
}

func (p *policyParser) block(header, id string, at hcl.Range, deepest andyx.Kind) block {
	b, id := block{header: header, line: at.Start.Line}, norm.NFC.String(id)
	if token, err := andyx.ParseTokenID(id); err == nil && deepest.IsLeaf() {
		b.token = &token
		return b
	}
	var err error
	b.scope, err = andyx.ParsePathWithin(andyx.Tenant, deepest, id)
	if err == nil && path.Base(b.scope.ID()) == "*" {
		err = fmt.Errorf("an id takes no wildcard, and covers all that lies below it; remove the \"*\" from %q", id)
	}
	p.fail(at, err)
	return b
}

func (b block) id() string {
	if b.token != nil {
		return b.token.ID()
	}
	return b.scope.ID()
}

func parsePolicy(name string, text []byte, failOn Severity) (*Policy, error) {
	var p policyParser
	var decoded policyFile
	text = bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n")) // HCL ends no comment at a CR
	if !p.holdsConstants(name, text) {
		return nil, errors.Join(p.problems...)
	}
	if file, diags := hclsyntax.ParseConfig(text, name, hcl.InitialPos); !p.ok(diags) || !p.ok(gohcl.DecodeBody(file.Body, nil, &decoded)) {
		return nil, errors.Join(p.problems...)
	}
	policy := &Policy{File: name, FailOn: FailOn{Severity: failOn}, accepts: map[string][]acceptance{}}
	policy.empty = reflect.ValueOf(decoded).IsZero()
	if decoded.FailOn != nil {
		var err error
		names := p.strings(decoded.FailOn)
		policy.FailOn, err = ParseFailOn(names)
		if names == nil && p.problems == nil {
			err = errors.New("fail_on is null; leave it out for the default, or write [] to only report")
		}
		p.fail(decoded.FailOn.Range, err)
	}
	for _, b := range decoded.Require {
		r := requirement{
			block:      p.block(fmt.Sprintf("require %q", b.ID), b.ID, b.Range, andyx.Component),
			maxHardTTL: p.ttl(b.MaxHardTTL, andyx.ParseTTL), minTTL: p.ttl(b.MinTTL, andyx.ParseTTL), token: b.Token,
			maxTokenLife: p.ttl(b.MaxTokenLife, andyx.ParseTTL),
		}
		if r.minTTL.Set && r.maxHardTTL.ShorterThan(r.minTTL) {
			p.fail(b.Range, errors.New("min_ttl is longer than max_hard_ttl, so no retention meets both; shorten min_ttl"))
		}
		policy.requires = append(policy.requires, r)
	}
	for _, b := range decoded.Accept {
		a := p.acceptance(b)
		policy.accepts[a.id()] = append(policy.accepts[a.id()], a)
	}
	if p.problems != nil {
		return nil, errors.Join(p.problems...)
	}
	return policy, nil
}

func (p *policyParser) acceptance(b acceptBlock) acceptance {
	a := acceptance{
		block: p.block(fmt.Sprintf("accept %q %q", b.Rule, b.ID), b.ID, b.Range, andyx.Producer),
		ttl:   p.ttl(b.TTL, andyx.ParseStoredTTL), reason: strings.TrimSpace(b.Reason),
	}
	var err error
	a.rule, err = findRule(b.Rule)
	switch {
	case err != nil:
		p.fail(b.Range, err)
	case a.rule.Severity == Error:
		p.fail(b.Range, fmt.Errorf("%s is an error, and an error cannot be accepted; remove this block", a.rule.Name))
	case a.rule.Argument == "ttl" && b.TTL == nil:
		p.fail(b.Range, errors.New(`this rule needs ttl, the shortest TTL that you accept, such as ttl = "7d"`))
	case a.rule.Argument != "ttl" && b.TTL != nil:
		p.fail(b.TTL.Range, errors.New("ttl applies only to retention-shortened; remove it"))
	}
	kinds := p.strings(b.Kinds)
	if b.Kinds != nil && len(kinds) == 0 {
		p.fail(b.Kinds.Range, errors.New("kinds is empty, so this block would accept nothing; leave it out to accept every kind"))
	}
	for _, text := range kinds {
		kind, err := andyx.ParseKindName(text)
		p.fail(b.Kinds.Range, err)
		a.kinds = append(a.kinds, kind)
	}
	return a
}
