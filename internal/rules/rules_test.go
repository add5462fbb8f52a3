package rules_test

import (
	"testing"

	"terraform-provider-andyx/internal/rules"
)

func TestEveryRuleHasItsEntryInTheManual(t *testing.T) {
	for _, rule := range rules.All() {
		if rule.Doc.Meaning == "" || rule.Doc.Example == "" || rule.Doc.Fix == "" {
			t.Errorf("%s has the entry %+v", rule.Name, rule.Doc)
		}
	}
}
