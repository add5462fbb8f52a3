package policy

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

var (
	errExpression = errors.New(`a policy holds only constants: a string, true, false, or a list of strings. Write the value out, and put text and dates in quotes; for a literal "${", write "$${"`)
	plainNumber   = regexp.MustCompile(`^[0-9.]{1,20}$`) // 1e999999999 would be written out in full
)

// holdsConstants looks only at the tokens, because the parser recurses, and an expression can take any time and memory.
func (p *parser) holdsConstants(name string, text []byte) bool {
	tokens, diags := hclsyntax.LexConfig(text, name, hcl.InitialPos)
	// HCL's own message is the better one, apart from that for the @ of a team's unquoted name.
	if !slices.ContainsFunc(tokens, func(t hclsyntax.Token) bool { return t.Type == hclsyntax.TokenInvalid && t.Bytes[0] == '@' }) && !p.ok(diags) {
		return false
	}
	var inBlock, inList, afterValue bool
	var argument string // whose value this is, as an error begins
	for i, token := range tokens {
		if token.Type == hclsyntax.TokenEqual && i > 0 {
			argument = fmt.Sprintf("in %.40s, ", tokens[i-1].Bytes)
		}
		constant, nested := true, false
		switch token.Type {
		case hclsyntax.TokenComment, hclsyntax.TokenNewline:
			if !inList && bytes.HasSuffix(token.Bytes, []byte("\n")) {
				argument = ""
			}
			continue
		case hclsyntax.TokenOBrace:
			nested, inBlock = inBlock || inList, true
		case hclsyntax.TokenOBrack:
			nested, inList, constant = inList, true, !afterValue
		case hclsyntax.TokenCBrace:
			inBlock = false
		case hclsyntax.TokenCBrack:
			inList = false
		case hclsyntax.TokenNumberLit:
			constant = plainNumber.Match(token.Bytes)
		case hclsyntax.TokenIdent, hclsyntax.TokenEqual, hclsyntax.TokenComma, hclsyntax.TokenEOF, hclsyntax.TokenOQuote, hclsyntax.TokenCQuote,
			hclsyntax.TokenQuotedLit, hclsyntax.TokenQuotedNewline, hclsyntax.TokenOHeredoc, hclsyntax.TokenCHeredoc, hclsyntax.TokenStringLit:
		default:
			constant = false
		}
		if nested {
			p.fail(token.Range, errors.New("brackets are nested too deep: the limit is a list in a block. Check that each bracket above this one is closed"))
			return false
		}
		if err := checkValue(tokens[:i+1], argument, constant, inList); err != nil {
			p.fail(token.Range, err)
			return false
		}
		afterValue = token.Type != hclsyntax.TokenEqual && token.Type != hclsyntax.TokenComma && token.Type != hclsyntax.TokenOBrack
	}
	return true
}

// checkValue explains what is wrong with the last of the tokens, if anything is.
func checkValue(tokens hclsyntax.Tokens, argument string, constant, inList bool) error {
	last := len(tokens) - 1
	bare := func(t hclsyntax.Token) bool {
		return t.Type == hclsyntax.TokenIdent || t.Type == hclsyntax.TokenNumberLit
	}
	switch token := tokens[last]; {
	case argument == "" && token.Type == hclsyntax.TokenColon:
		return errors.New(`write "=" between an argument and its value, in place of ":"`)
	case !constant:
		return fmt.Errorf("%s%.20q is not allowed here, because %w", argument, token.Bytes, errExpression)
	case argument != "" && !inList && bare(token) && bare(tokens[last-1]):
		return fmt.Errorf(`%sthe value needs quotes, as in "7d"; each argument also needs a line of its own`, argument)
	}
	return nil
}
