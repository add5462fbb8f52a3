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
To accept a finding, paste the ` + "`accept`" + ` block that it prints into [the policy file](policy-file.md).

An **error** cannot work. A **danger** loses messages, opens topics or cuts clients off. A **warning** is worth knowing.

| Rule | Severity | Checked by |
|---|---|---|
`

func checkedBy(rule *review.Rule) string {
	var places []string
	for i, mode := range []review.Mode{review.Plan, review.Review, review.Drift} {
		if rule.Modes&mode != 0 {
			places = append(places, []string{"plan and apply", "`review`", "`drift`"}[i])
		}
	}
	return strings.Join(places, ", ")
}

func page() string {
	var index, sections strings.Builder
	for _, rule := range review.Rules() {
		fmt.Fprintf(&index, "| [`%s`](#%[1]s) | %s | %s |\n", rule.Name, rule.Severity, checkedBy(rule))
		fmt.Fprintf(&sections, "\n## %s\n\n%s\n\n- **Example:** %s\n- **Fix:** %s\n- **Accept:** %s\n",
			rule.Name, rule.Doc.Meaning, rule.Doc.Example, rule.Doc.Fix, rule.HowToAccept())
	}
	return opening + index.String() + sections.String()
}

func main() {
	if err := os.WriteFile(os.Args[1], []byte(page()), 0o644); err != nil {
		fmt.Fprintln(os.Stderr, "rules:", err)
		os.Exit(1)
	}
}
