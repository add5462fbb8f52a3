package acctest

import (
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// Contexts maps a name in a workflow's expressions, such as "secrets.TOKEN", to its value.
type Contexts map[string]string

var (
	expression     = regexp.MustCompile(`\$\{\{\s*(.*?)\s*\}\}`)
	comparison     = regexp.MustCompile(`^(\S+) (==|!=) '([^']*)'$`)
	statusFunction = regexp.MustCompile(`(success|failure|always|cancelled)\(\)`)
)

func (c Contexts) setStatus(failed bool) {
	c["success()"], c["failure()"] = strconv.FormatBool(!failed), strconv.FormatBool(failed)
	c["always()"], c["!cancelled()"] = "true", "true"
}

func (c Contexts) expand(t testing.TB, text string) string {
	t.Helper()
	return expression.ReplaceAllStringFunc(text, func(match string) string {
		return c.evaluate(t, expression.FindStringSubmatch(match)[1])
	})
}

// holds evaluates an if. As on GitHub, one without a status function also needs success().
func (c Contexts) holds(t testing.TB, condition string) bool {
	t.Helper()
	if !statusFunction.MatchString(condition) && !truthy(c["success()"]) {
		return false
	}
	return condition == "" || truthy(c.evaluate(t, expression.ReplaceAllString(condition, "$1")))
}

// evaluate knows || and && without parentheses. Each gives the operand that decided it.
func (c Contexts) evaluate(t testing.TB, text string) (value string) {
	t.Helper()
	for alternative := range strings.SplitSeq(text, " || ") {
		for operand := range strings.SplitSeq(alternative, " && ") {
			value = c.operand(t, operand)
			if !truthy(value) {
				break
			}
		}
		if truthy(value) {
			break
		}
	}
	return value
}

// operand fails the test where GitHub would use an empty string, so that a misspelt name shows.
// Only a step's output may be unset.
func (c Contexts) operand(t testing.TB, text string) string {
	t.Helper()
	if parts := comparison.FindStringSubmatch(text); parts != nil {
		return strconv.FormatBool((c.operand(t, parts[1]) == parts[3]) == (parts[2] == "=="))
	}
	if strings.HasPrefix(text, "'") {
		return strings.Trim(text, "'")
	}
	value, known := c[text]
	if !known && !strings.HasPrefix(text, "steps.") {
		t.Fatalf("the workflow uses %q, which this run does not have", text)
	}
	return value
}

func truthy(value string) bool { return value != "" && value != "false" }
