package policy

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/gohcl"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
)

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

// Load reads a policy file, and its owners' accept files. They can name the given rules. Without a fail_on of its own,
// this severity and the higher ones fail.
func Load(name string, rules []*finding.Rule, failOn finding.Severity) (*Policy, error) {
	text, err := readPolicyFile(name)
	if err != nil {
		return nil, fmt.Errorf("reading the policy file: %w", err)
	}
	return Parse(name, text, rules, failOn)
}

func readPolicyFile(name string) ([]byte, error) {
	file, err := os.Open(name)
	if dir, dirErr := os.Getwd(); errors.Is(err, fs.ErrNotExist) && !filepath.IsAbs(name) && dirErr == nil {
		return nil, fmt.Errorf("%w; a relative path is searched for in %q", err, dir)
	}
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

// parser collects the first problems of a file, each with its line.
type parser struct {
	rules    []*finding.Rule
	problems []error
}

func (p *parser) fail(at hcl.Range, err error) {
	if err != nil && len(p.problems) < maxProblems {
		p.problems = append(p.problems, fmt.Errorf("%s line %d: %w", at.Filename, at.Start.Line, err))
	}
}

func (p *parser) ok(diags hcl.Diagnostics) bool {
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
func decodeValue[T bool | string | []string](p *parser, a *hcl.Attribute, form string) (value T, ok bool) {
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

func (p *parser) text(a *hcl.Attribute) (string, bool) {
	return decodeValue[string](p, a, "one text in quotes")
}

func (p *parser) strings(a *hcl.Attribute) ([]string, bool) {
	return decodeValue[[]string](p, a, `a list in brackets, with each name in quotes: ["..."]`)
}

// parseText gives the zero value for an attribute that is left out.
func parseText[T any](p *parser, a *hcl.Attribute, parse func(string) (T, error)) (value T) {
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
func parseList[T any](p *parser, a *hcl.Attribute, parse func(string) (T, error)) (values []T) {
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

func (p *parser) ttl(a *hcl.Attribute, parse func(string) (andyx.TTL, error)) andyx.OptionalTTL {
	return andyx.OptionalTTL{TTL: parseText(p, a, parse), Set: a != nil}
}

// block reads a block's id. Only an accept block can name a token.
func (p *parser) block(blockType, header, id string, at hcl.Range, deepest andyx.Kind) Block {
	b, id := Block{Type: blockType, Header: header, File: at.Filename, Line: at.Start.Line}, norm.NFC.String(id)
	if token, err := andyx.ParseTokenID(id); err == nil && blockType == "accept" {
		b.Scope, b.TokenKey = token.Scope, token.Key
		return b
	}
	var err error
	b.Scope, err = andyx.ParsePathWithin(andyx.Tenant, deepest, id)
	if err == nil && b.Scope.Name() == "*" {
		err = fmt.Errorf("an id takes no wildcard, and covers all that lies below it; remove the \"*\" from %q", id)
	}
	p.fail(at, err)
	return b
}

func (p *parser) decode(name string, text []byte, into any) bool {
	text = bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n")) // HCL ends no comment at a CR
	if !p.holdsConstants(name, text) {
		return false
	}
	file, diags := hclsyntax.ParseConfig(text, name, hcl.InitialPos)
	return p.ok(diags) && p.ok(gohcl.DecodeBody(file.Body, nil, into))
}

// Parse is Load for a file that has been read.
func Parse(name string, text []byte, rules []*finding.Rule, failOn finding.Severity) (*Policy, error) {
	p := parser{rules: rules}
	var decoded policyFile
	if !p.decode(name, text, &decoded) {
		return nil, errors.Join(p.problems...)
	}
	policy := &Policy{
		File: name, FailOn: FailOn{Severity: failOn},
		requires: map[andyx.Path][]Require{}, acceptsByID: map[string][]*Accept{}, owners: map[string]*Owner{},
		clientOwners:   map[andyx.Path][]string{},
		approversBelow: map[andyx.Path][]andyx.Path{},
	}
	policy.empty = reflect.ValueOf(decoded).IsZero()
	names, ok := p.strings(decoded.FailOn)
	if ok {
		var err error
		policy.FailOn, err = ParseFailOn(names, rules, policy.FailOn)
		p.fail(decoded.FailOn.Range, err)
	}
	for _, b := range decoded.Require {
		r := Require{
			Block:      p.block("require", fmt.Sprintf("require %q", b.ID), b.ID, b.Range, andyx.Component),
			MaxHardTTL: p.ttl(b.MaxHardTTL, andyx.ParseTTL), MinTTL: p.ttl(b.MinTTL, andyx.ParseTTL),
			MaxTokenLife: p.ttl(b.MaxTokenLife, andyx.ParseTTL),
		}
		r.Token, _ = decodeValue[bool](&p, b.Token, "true or false")
		if r.MinTTL.Set && r.MaxHardTTL.ShorterThan(r.MinTTL) {
			p.fail(b.Range, errors.New("min_ttl is longer than max_hard_ttl, so no retention meets both; shorten min_ttl"))
		}
		policy.requires[r.Scope] = append(policy.requires[r.Scope], r)
		policy.Blocks = append(policy.Blocks, r.Block)
	}
	for _, b := range decoded.Accept {
		policy.addAccept(p.accept(b))
	}
	p.addOwners(policy, decoded.Owner)
	if p.problems != nil {
		return nil, errors.Join(p.problems...)
	}
	return policy, nil
}
