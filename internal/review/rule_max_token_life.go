package review

import (
	"fmt"

	"terraform-provider-andyx/internal/access"
	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
)

func findMaxTokenLife(p *pass) (findings []finding.Finding) {
	for _, c := range p.tokens {
		if !c.issues() || !c.Planned.Scope.IsObject() {
			continue
		}
		life := andyx.RoundUp(c.life(p.now))
		findings = append(findings, access.LivesTooLong(p.policy, c.newToken(), life, fmt.Sprintf("A new token of %s will be valid for %s", c.Planned.Scope, life),
			"Shorten its valid_for or expires_at. To renew it in time, set rotate_before.")...)
	}
	return findings
}
