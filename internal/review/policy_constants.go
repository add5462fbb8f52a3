package review

import (
	"errors"
	"fmt"
	"regexp"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

var (
	errExpression = errors.New(`a policy holds only constants: a string, true, false, or a list of strings. Write the value out, and put text and dates in quotes; for a literal "${", write "$${"`)
	plainNumber   = regexp.MustCompile(`^[0-9.]{1,20}$`) // 1e999999999 would be written out in full
)

// holdsConstants looks only at the tokens, because the parser recurses, and an expression can take any time and memory.
func (p *policyParser) holdsConstants(name string, text []byte) bool {
	tokens, diags := hclsyntax.LexConfig(text, name, hcl.InitialPos)
	if !p.ok(diags) {
		return false
	}
	var inBlock, inList, afterValue bool
	for _, token := range tokens {
		constant, nested := true, false
		switch token.Type {
		case hclsyntax.TokenComment, hclsyntax.TokenNewline:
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
		if !constant {
			p.fail(token.Range, fmt.Errorf("%.20q is not allowed here, because %w", token.Bytes, errExpression))
			return false
		}
		afterValue = token.Type != hclsyntax.TokenEqual && token.Type != hclsyntax.TokenComma && token.Type != hclsyntax.TokenOBrack
	}
	return true
}
