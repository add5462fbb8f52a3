package review

import (
	"errors"
	"fmt"
	"regexp"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

const maxNesting = 8

var (
	errExpression = errors.New(`a policy holds only constants: a string, true, false, or a list of strings. Write the value out; for a literal "${", write "$${"`)
	plainNumber   = regexp.MustCompile(`^[0-9.]{1,20}$`) // 1e999999999 would be written out in full
)

// holdsConstants looks only at the tokens, because the parser recurses, and an expression can take any time and memory.
func (p *policyParser) holdsConstants(name string, text []byte) bool {
	tokens, diags := hclsyntax.LexConfig(text, name, hcl.InitialPos)
	if !p.ok(diags) {
		return false
	}
	depth, afterValue := 0, false
	for _, token := range tokens {
		constant := true
		switch token.Type {
		case hclsyntax.TokenComment, hclsyntax.TokenNewline:
			continue
		case hclsyntax.TokenOBrace:
			depth++
		case hclsyntax.TokenOBrack:
			depth, constant = depth+1, !afterValue
		case hclsyntax.TokenCBrace, hclsyntax.TokenCBrack:
			depth = max(depth-1, 0)
		case hclsyntax.TokenNumberLit:
			constant = plainNumber.Match(token.Bytes)
		case hclsyntax.TokenIdent, hclsyntax.TokenEqual, hclsyntax.TokenComma, hclsyntax.TokenEOF, hclsyntax.TokenOQuote, hclsyntax.TokenCQuote,
			hclsyntax.TokenQuotedLit, hclsyntax.TokenQuotedNewline, hclsyntax.TokenOHeredoc, hclsyntax.TokenCHeredoc, hclsyntax.TokenStringLit:
		default:
			constant = false
		}
		if depth > maxNesting {
			p.fail(token.Range, fmt.Errorf("brackets are nested more than %d deep, and a policy needs only 2; check that this is the right file", maxNesting))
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
