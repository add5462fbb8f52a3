package review

import (
	"cmp"
	"fmt"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
)

// DeclaredTwice is the rule declared-twice.
var DeclaredTwice = &finding.Rule{
	Name: "declared-twice", Severity: finding.Danger,
	Doc: finding.Doc{
		Meaning: "Two resources manage one object, so each apply can undo the other. A provider sees this only within one run. It is an error if one plan keeps or imports an object or token under one address, and destroys it under another.",
		Example: "Two teams declare the same component in their states.",
		Fix:     "Remove one resource from its configuration and, with `terraform state rm`, from its state. If only its address changes, use a `moved` block.",
	},
}

func findDeclaredTwice(p *pass) (findings []finding.Finding) {
	for _, c := range p.objects {
		first := p.declaredBy[c.object()]
		if first == nil || first == c {
			continue
		}
		// Within one plan, a destroy beside a resource with the same id is a deposed object, or an error of its own.
		if !c.To.IsObject() && (first.File == c.File || first.creates()) {
			continue
		}
		findings = append(findings, ManagedTwice(c.subject(), first.Resource))
	}
	return findings
}

// ManagedTwice is the finding for the second resource that declares an object.
func ManagedTwice(second finding.Subject, first finding.Resource) finding.Finding {
	var other string
	if first.Address != "" {
		other = fmt.Sprintf("The other one is %s. ", first.Where())
	}
	return finding.New(second, fmt.Sprintf("Two resources manage %s", second.Path), other+"Each apply can undo the other's settings, and "+
		"destroying one deletes the object for both. Keep one. Remove the other from its configuration and, with "+
		"`terraform state rm`, from its state.")
}

// findKeptAndDestroyed finds a resource that stays while another one of its plan destroys what it holds. A deposed
// object has the same address, and so has every resource in a provider, which goes by an import alone.
func findKeptAndDestroyed(p *pass) (findings []finding.Finding) {
	conflict := func(keeper, destroyer finding.Resource, imports bool) bool {
		return keeper.File == destroyer.File && (imports || keeper.Address != destroyer.Address)
	}
	for _, c := range p.objects {
		if other := p.destroyedBy[c.From]; other != nil && c.stays() && conflict(c.Resource, other.Resource, c.Imports) {
			findings = append(findings, keptAndDestroyed(c.subject(), other.Address, c.Address, c.Imports))
		}
	}
	for _, c := range p.tokens {
		if other := p.revokedBy[c.Prior.TokenID]; other != nil && !c.writes() && conflict(c.Resource, other.Resource, c.Imports) {
			findings = append(findings, keptAndDestroyed(finding.TokenOf(c.Resource, c.Prior.TokenID), other.Address, c.Address, c.Imports))
		}
	}
	return findings
}

// findDestroyedAndKept finds a destroy of what another resource imports, or would create without adopting it.
func findDestroyedAndKept(p *pass) (findings []finding.Finding) {
	for _, c := range p.objects {
		other := p.declaredBy[c.From]
		if other == nil || !c.destroys() {
			continue
		}
		f := keptAndDestroyed(finding.Object(c.Resource, c.From), c.Address, other.Address, true)
		if other.NameIsTaken() {
			f.Detail = andyx.Paragraphs(f.Detail, ifDeposed)
			findings = append(findings, f)
		} else if other.stays() && other.Imports {
			findings = append(findings, f)
		}
	}
	for _, c := range p.tokens {
		for _, id := range c.revoked() {
			if other := p.keptBy[id]; other != nil && other.Imports && !c.Imports {
				findings = append(findings, keptAndDestroyed(finding.TokenOf(c.Resource, id), c.Address, other.Address, true))
			}
		}
	}
	return findings
}

// keptAndDestroyed advises a moved block only for an address that is not in the state yet, because Terraform moves nothing to one that is.
func keptAndDestroyed(subject finding.Subject, from, to string, toIsNew bool) finding.Finding {
	advice := fmt.Sprintf("To keep it, first run `terraform state rm` on %q.", from)
	if toIsNew {
		advice = "To give it a new address, remove any import block for it, and add this:\n" + movedBlock(from, to)
	}
	f := finding.New(subject, fmt.Sprintf("This plan destroys %s %q under one address, and keeps it under another", subject.Kind, subject.ID()),
		"The destroy would take effect for both, and no apply can undo it. "+advice)
	f.Severity = finding.Error
	return f
}

// movedBlock has placeholders in a provider, which is told no address.
func movedBlock(from, to string) string {
	return fmt.Sprintf("  moved {\n    from = %s\n    to   = %s\n  }", cmp.Or(from, "OLD_ADDRESS"), cmp.Or(to, "NEW_ADDRESS"))
}
