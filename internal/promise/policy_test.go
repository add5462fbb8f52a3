package promise

import "fmt"

// requirement is a require block. A limit is in days, and 0 is none.
type requirement struct {
	scope                         string
	maxHard, minTTL, maxTokenLife int
	token                         bool
}

type policy struct {
	failOn   string // what fails besides the dangers
	requires []requirement
	accepts  []acceptBlock // written before anyone saw the plans
}

func (p policy) fails(rule string) bool {
	warning := rule == "hard-ttl-lost" || rule == "token-dropped"
	return !warning || p.failOn == rule || p.failOn == "warning"
}

func (p policy) hcl() string {
	text := fmt.Sprintf("fail_on = [\"danger\", %q]\n", p.failOn)
	for _, r := range p.requires {
		text += fmt.Sprintf("require %q {\n", r.scope)
		if r.maxHard > 0 {
			text += fmt.Sprintf("  max_hard_ttl = \"%dd\"\n", r.maxHard)
		}
		if r.minTTL > 0 {
			text += fmt.Sprintf("  min_ttl = \"%dd\"\n", r.minTTL)
		}
		if r.maxTokenLife > 0 {
			text += fmt.Sprintf("  max_token_life = \"%dd\"\n", r.maxTokenLife)
		}
		text += fmt.Sprintf("  token = %t\n}\n", r.token)
	}
	for _, b := range p.accepts {
		text += b.withReason()
	}
	return text
}
