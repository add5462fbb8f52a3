package review

import (
	"cmp"
	"fmt"
	"regexp"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/prose"
)

// findKeptAndDestroyed finds a resource that keeps, imports or adopts what another one of its plan destroys.
func findKeptAndDestroyed(p *pass) (findings []finding.Finding) {
	for _, c := range p.objects {
		findings = append(findings, objectConflict(c, c, p.destroyedBy[c.To])...)
	}
	for _, c := range p.tokens {
		findings = append(findings, tokenConflict(c, c, p.revokedBy[c.Prior.TokenID])...)
	}
	return findings
}

// findDestroyedAndKept finds the same from the other side, for a provider that meets the destroy last.
func findDestroyedAndKept(p *pass) (findings []finding.Finding) {
	for _, c := range p.objects {
		if c.destroys() {
			findings = append(findings, objectConflict(c, p.declaredBy[c.From], c)...)
		}
	}
	for _, c := range p.tokens {
		for _, id := range c.revoked() {
			findings = append(findings, tokenConflict(c, p.keptBy[id], c)...)
		}
	}
	return findings
}

func objectConflict(reported, keeper, destroyer *Change) []finding.Finding {
	if keeper == nil || destroyer == nil || keeper.File != destroyer.File {
		return nil
	}
	var advice prose.Text
	switch takesOver := keeper.creates() && !keeper.isNew && keeper.Recreates != Yes; {
	case takesOver && keeper.Action == Replace: // Terraform moves nothing to an address that is in use
		address := fmt.Sprintf("%s[%s]", cmp.Or(lastIndex.ReplaceAllString(keeper.Address, ""), "RESOURCE"), hclString(keeper.To.Name()))
		advice = prose.List("If a list under count has shifted, change it to for_each, with a block like this for each object that stays:", movedBlock(destroyer.Address, address)...)
	case takesOver:
		advice = howToKeep(destroyer.Resource, keeper.Resource, true)
	case keeper.stays() && keeper.Resource != destroyer.Resource:
		advice = howToKeep(destroyer.Resource, keeper.Resource, keeper.Imports)
	default:
		return nil
	}
	return keptAndDestroyed(finding.Object(reported.Resource, destroyer.From), advice)
}

func tokenConflict(reported, keeper, revoker *TokenChange) []finding.Finding {
	if keeper == nil || revoker == nil || keeper.writes() || keeper.File != revoker.File || keeper.Resource == revoker.Resource {
		return nil
	}
	return keptAndDestroyed(finding.TokenOf(reported.Resource, keeper.Prior.TokenID), howToKeep(revoker.Resource, keeper.Resource, keeper.Imports))
}

func keptAndDestroyed(subject finding.Subject, advice prose.Text) []finding.Finding {
	f := finding.New(subject, fmt.Sprintf("This plan destroys %s %q under one address, and keeps it under another", subject.Kind, subject.ID()),
		"The destroy can take effect for both, and no apply can undo it.")
	f.Detail = f.Detail.And(advice).Then("If Terraform calls the old one \"deposed\", run `terraform state rm` on the resource, and import the object.")
	f.Severity = finding.Error
	return []finding.Finding{f}
}

// howToKeep advises a moved block only for an address that is not in the state yet.
func howToKeep(from, to finding.Resource, toIsNew bool) prose.Text {
	if !toIsNew {
		return prose.List("To keep it, first run this:", "terraform state rm "+andyx.ShellQuote(cmp.Or(from.Address, "OLD_ADDRESS")))
	}
	return prose.List("To give it a new address, remove any import block for it, and add this:", movedBlock(from.Address, to.Address)...)
}

var lastIndex = regexp.MustCompile(`\[(\d+|"(\\.|[^"\\])*")\]$`)

// movedBlock has placeholders in a provider, which is told no address.
func movedBlock(from, to string) []string {
	return []string{"moved {", "  from = " + cmp.Or(from, "OLD_ADDRESS"), "  to   = " + cmp.Or(to, "NEW_ADDRESS"), "}"}
}
