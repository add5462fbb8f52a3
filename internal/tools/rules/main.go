// Command rules writes the reference page of the rules to the file that it is given.
package main

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/drift"
	"terraform-provider-andyx/internal/finding"
	"terraform-provider-andyx/internal/report"
	"terraform-provider-andyx/internal/review"
	"terraform-provider-andyx/internal/rules"
)

const opening = `---
page_title: "Rules"
subcategory: "Reference"
description: |-
  What each finding means, and how to fix or accept it.
---

# Rules

You need not learn these. Every finding names its rule, such as ` + "`[retention-shortened]`" + `. Look it up here to see what it means and what to do.
To accept a danger or a warning, use the [` + "`accept`" + ` block](policy-file.md#accept-allow-a-finding) that it prints.

An **error** cannot work. A **danger** loses messages, opens topics or cuts clients off. A **warning** is worth knowing.
`

// checkedBy names the callers that check a rule.
func checkedBy(rule *finding.Rule) string {
	var places []string
	for _, caller := range []struct {
		name  string
		rules []*finding.Rule
	}{{"the provider", review.GateRules()}, {"`review`", review.PlanRules()}, {"`drift`", drift.Rules()}, {"`report`", report.Rules()}} {
		if slices.Contains(caller.rules, rule) {
			places = append(places, caller.name)
		}
	}
	return strings.Join(places, ", ")
}

func page() string {
	var sections strings.Builder
	for _, rule := range rules.All() {
		fmt.Fprintf(&sections, "\n## %s\n\n**%s** in %s. %s\n\n- **Example:** %s\n- **Fix:** %s\n",
			rule.Name, andyx.Sentence(rule.Severity.String()), checkedBy(rule), rule.Doc.Meaning, rule.Doc.Example, rule.Doc.Fix)
	}
	return opening + sections.String()
}

func main() {
	if err := os.WriteFile(os.Args[1], []byte(page()), 0o644); err != nil {
		fmt.Fprintln(os.Stderr, "rules:", err)
		os.Exit(1)
	}
}
