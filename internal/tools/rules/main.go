// Command rules writes the reference page of the rules to the file that it is given.
package main

import (
	"fmt"
	"os"
	"strings"

	"terraform-provider-andyx/internal/review"
)

const opening = `---
page_title: "Rules"
description: |-
  What each finding means, and how to fix or accept it.
---

# Rules

Every finding names its rule, such as ` + "`[retention-shortened]`" + `. Look it up here to see what it means and what to do.
To accept a danger or a warning, use the [` + "`accept`" + ` block](policy-file.md#accept-allow-a-finding) that it prints.

An **error** cannot work. A **danger** loses messages, opens topics or cuts clients off. A **warning** is worth knowing.

| Rule | Severity | Checked by |
|---|---|---|
`

// checkedBy names the callers that run the types of the rule's checks.
func checkedBy(rule *review.Rule) string {
	var plan, reviewed, drift, report bool
	for _, check := range rule.Checks {
		switch check.(type) {
		case review.RequireCheck:
			plan, reviewed, drift, report = true, true, true, true
		case review.EffectCheck:
			plan, reviewed, drift = true, true, true
		case review.ChangeCheck, review.TokenCheck:
			plan, reviewed = true, true
		case review.GateCheck:
			plan = true
		case review.PlanCheck:
			reviewed = true
		case review.LiveTokenCheck:
			drift, report = true, true
		case review.DriftCheck:
			drift = true
		}
	}
	var places []string
	for i, runs := range []bool{plan, reviewed, drift, report} {
		if runs {
			places = append(places, []string{"the provider", "`review`", "`drift`", "`report`"}[i])
		}
	}
	return strings.Join(places, ", ")
}

func page() string {
	var index, sections strings.Builder
	for _, rule := range review.Rules() {
		fmt.Fprintf(&index, "| [`%s`](#%[1]s) | %s | %s |\n", rule.Name, rule.Severity, checkedBy(rule))
		fmt.Fprintf(&sections, "\n## %s\n\n%s\n\n- **Example:** %s\n- **Fix:** %s\n",
			rule.Name, rule.Doc.Meaning, rule.Doc.Example, rule.Doc.Fix)
	}
	return opening + index.String() + sections.String()
}

func main() {
	if err := os.WriteFile(os.Args[1], []byte(page()), 0o644); err != nil {
		fmt.Fprintln(os.Stderr, "rules:", err)
		os.Exit(1)
	}
}
