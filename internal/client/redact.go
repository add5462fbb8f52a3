package client

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"html"
	"regexp"
	"slices"
	"strings"
)

// redactor hides the secrets that a server may echo.
type redactor struct{ pattern *regexp.Regexp }

func (r redactor) Replace(text string) string { return r.pattern.ReplaceAllLiteralString(text, "***") }

func newRedactor(cfg config) redactor {
	secrets := []string{cfg.password, base64.StdEncoding.EncodeToString([]byte(cfg.username + ":" + cfg.password))}
	for name := range cfg.headers {
		value := cfg.headers.Get(name)
		_, credential, _ := strings.Cut(value, " ") // as in "Bearer credential"
		// Hiding a value such as "1" would only garble the message.
		secrets = append(secrets, slices.DeleteFunc([]string{value, credential}, func(s string) bool { return len(s) < 4 })...)
	}
	return hiding(secrets...)
}

// hiding matches each character in any of its escapes, because encoders differ in which characters they leave alone.
func hiding(secrets ...string) redactor {
	// The longest goes first, so that a secret which starts with another is hidden whole.
	slices.SortFunc(secrets, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	patterns := make([]string, len(secrets))
	for i, secret := range secrets {
		var pattern strings.Builder
		for char := range strings.SplitSeq(secret, "") {
			pattern.WriteString(anyEscape(char))
		}
		patterns[i] = pattern.String()
	}
	return redactor{regexp.MustCompile(strings.Join(patterns, "|"))}
}

func anyEscape(char string) string {
	var percent string
	for _, b := range []byte(char) {
		percent += fmt.Sprintf("%%(?:25)?%02x", b) // a URL in a URL is encoded twice
	}
	char = strings.ToValidUTF8(char, "\uFFFD")
	quoted := encode(char)
	forms := []string{"(?i:" + percent + ")"}
	for _, form := range []string{string(quoted[1 : len(quoted)-1]), html.EscapeString(char), strings.ReplaceAll(char, " ", "+"), char} {
		forms = append(forms, regexp.QuoteMeta(form))
	}
	return "(?:" + strings.Join(slices.Compact(forms), "|") + ")"
}
