package review

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"reflect"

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
		Token        *hcl.Attribute `hcl:"token"`
	} `hcl:"require,block"`
	Accept []acceptBlock `hcl:"accept,block"`
	Owner  []ownerBlock  `hcl:"owner,block"`
}

// LoadPolicy reads a policy file, and its owners' accept files. Without a fail_on of its own, this severity and the higher ones fail.
func LoadPolicy(name string, failOn Severity) (*Policy, error) {
	text, err := readPolicyFile(name)
	if err != nil {
		return nil, fmt.Errorf("reading the policy file: %w", err)
	}
	return parsePolicy(name, text, failOn)
}

func readPolicyFile(name string) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), maxPolicyBytes+1))
	if len(text) > maxPolicyBytes {
		return nil, fmt.Errorf("%s is larger than 4 MiB; check that it is the right file", name)
	}
	return text, err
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
		if d.Summary == "Invalid escape sequence" {
			d.Detail += ` Write a backslash as \\, or use / in a path.`
		}
		p.fail(at, errors.New(d.Summary+". "+d.Detail))
	}
	return !diags.HasErrors()
}

// decodeValue replaces HCL's message, which names neither the attribute nor the way out.
// ok is false if the attribute is left out or cannot be read.
func decodeValue[T bool | string | []string](p *policyParser, a *hcl.Attribute, form string) (value T, ok bool) {
	if a == nil {
		return value, false
	}
	if v, diags := a.Expr.Value(nil); !diags.HasErrors() && v.IsNull() {
		p.fail(a.Range, fmt.Errorf("%s is null; leave it out, or write %s", a.Name, form))
		return value, false
	}
	if gohcl.DecodeExpression(a.Expr, nil, &value).HasErrors() {
		p.fail(a.Range, fmt.Errorf("the value of %s has the wrong form; write %s", a.Name, form))
		return value, false
	}
	return value, true
}

func (p *policyParser) text(a *hcl.Attribute) (string, bool) {
	return decodeValue[string](p, a, "one text in quotes")
}

func (p *policyParser) strings(a *hcl.Attribute) ([]string, bool) {
	return decodeValue[[]string](p, a, `a list in brackets, with each name in quotes: ["..."]`)
}

// parseText gives the zero value for an attribute that is left out.
func parseText[T any](p *policyParser, a *hcl.Attribute, parse func(string) (T, error)) (value T) {
	text, ok := p.text(a)
	if !ok {
		return value
	}
	value, err := parse(text)
	if err != nil {
		p.fail(a.Range, fmt.Errorf("in %s, %w", a.Name, err))
	}
	return value
}

// parseList reads a list that narrows an accept block.
func parseList[T any](p *policyParser, a *hcl.Attribute, parse func(string) (T, error)) (values []T) {
	texts, ok := p.strings(a)
	if ok && len(texts) == 0 {
		p.fail(a.Range, fmt.Errorf("%s is empty, so this block would accept nothing; leave it out to accept all %[1]s", a.Name))
	}
	for _, text := range texts {
		value, err := parse(text)
		p.fail(a.Range, err)
		values = append(values, value)
	}
	return values
}

func (p *policyParser) ttl(a *hcl.Attribute, parse func(string) (andyx.TTL, error)) andyx.OptionalTTL {
	return andyx.OptionalTTL{TTL: parseText(p, a, parse), Set: a != nil}
}

func (p *policyParser) block(header, id string, at hcl.Range, deepest andyx.Kind) block {
	b, id := block{Header: header, file: at.Filename, line: at.Start.Line}, norm.NFC.String(id)
	if token, err := andyx.ParseTokenID(id); err == nil && deepest.IsLeaf() {
		b.token, b.scope = &token, token.Scope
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

func (p *policyParser) decode(name string, text []byte, into any) bool {
	text = bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n")) // HCL ends no comment at a CR
	if !p.holdsConstants(name, text) {
		return false
	}
	file, diags := hclsyntax.ParseConfig(text, name, hcl.InitialPos)
	return p.ok(diags) && p.ok(gohcl.DecodeBody(file.Body, nil, into))
}

func parsePolicy(name string, text []byte, failOn Severity) (*Policy, error) {
	var p policyParser
	var decoded policyFile
	if !p.decode(name, text, &decoded) {
		return nil, errors.Join(p.problems...)
	}
	policy := &Policy{File: name, FailOn: FailOn{Severity: failOn}, accepts: map[string][]*Acceptance{}, owners: map[andyx.Path]*owner{}}
	policy.empty = reflect.ValueOf(decoded).IsZero()
	names, ok := p.strings(decoded.FailOn)
	if ok {
		var err error
		policy.FailOn, err = ParseFailOn(names)
		p.fail(decoded.FailOn.Range, err)
	}
	for _, b := range decoded.Require {
		r := requirement{
			block:      p.block(fmt.Sprintf("require %q", b.ID), b.ID, b.Range, andyx.Component),
			maxHardTTL: p.ttl(b.MaxHardTTL, andyx.ParseTTL), minTTL: p.ttl(b.MinTTL, andyx.ParseTTL),
			maxTokenLife: p.ttl(b.MaxTokenLife, andyx.ParseTTL),
		}
		r.token, _ = decodeValue[bool](&p, b.Token, "true or false")
		if r.minTTL.Set && r.maxHardTTL.ShorterThan(r.minTTL) {
			p.fail(b.Range, errors.New("min_ttl is longer than max_hard_ttl, so no retention meets both; shorten min_ttl"))
		}
		policy.requires, policy.blocks = append(policy.requires, r), append(policy.blocks, r.block)
	}
	for _, b := range decoded.Accept {
		policy.addAcceptance(p.acceptance(b))
	}
	p.addOwners(policy, decoded.Owner)
	if p.problems != nil {
		return nil, errors.Join(p.problems...)
	}
	return policy, nil
}
