package andyx

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agext/levenshtein"
)

// The limits that keep a node able to start and a request within its 8,192-byte request line.
const (
	MaxNameBytes        = 128
	MaxIDBytes          = 255
	MaxDescriptionBytes = 7000
)

// ValidateName reports what a name would do to the node, which checks none itself.
func ValidateName(name string) error {
	if len(name) > MaxNameBytes {
		return fmt.Errorf("the name %s has %d bytes and the limit is %d: the node builds file paths from it, "+
			"and a path that is too long stops the node from starting again; shorten it", Quote(name), len(name), MaxNameBytes)
	}
	if err := checkAddressable(name); err != nil {
		return err
	}
	switch {
	case strings.Contains(name, ";"):
		return fmt.Errorf(`the name %q contains ";": the node puts names into SQLite connection strings, and this one `+
			`would stop it from starting again; use "-", "_" or "." instead`, name)
	case strings.Contains(name, ":"):
		return fmt.Errorf(`the name %q contains ":": the node splits its internal keys at ":" and would look up the `+
			`wrong topic; use "-", "_" or "." instead`, name)
	case strings.ContainsFunc(name, unicode.IsControl):
		return fmt.Errorf("the name %q contains a control character, which the node would write into its file paths; "+
			"remove it", name)
	case strings.TrimSpace(name) != name:
		return fmt.Errorf("the name %q starts or ends with a space: the node would create a separate object "+
			"beside %q and never remove it; remove the space", name, strings.TrimSpace(name))
	}
	return nil
}

// ValidateDescription reports a description that does not fit in a URL.
func ValidateDescription(text string) error {
	if size := len(Escape(text)); size > MaxDescriptionBytes {
		return fmt.Errorf("the description has %d bytes once percent-encoded and the limit is %d: it is sent in the "+
			"URL, and the node refuses a long one with status 414; shorten it", size, MaxDescriptionBytes)
	}
	return nil
}

// StoredDescription is a description as the node keeps it: a blank one is none.
func StoredDescription(text string) string {
	if strings.TrimSpace(text) == "" {
		return ""
	}
	return text
}

// NormalizeJSON gives one form to text that is a JSON object or array. Terraform generates configuration for
// such text as a call of jsonencode, which loses its spaces, the order of its keys and the spelling of its numbers.
func NormalizeJSON(text string) string {
	var value any
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	if !strings.ContainsAny(text, "{[") || !json.Valid([]byte(text)) || decoder.Decode(&value) != nil {
		return text
	}
	plain, _ := json.Marshal(normalizeNumbers(value)) // it has just been decoded
	return string(plain)
}

func normalizeNumbers(value any) any {
	switch v := value.(type) {
	case json.Number:
		return normalizeNumber(v)
	case []any:
		for i := range v {
			v[i] = normalizeNumbers(v[i])
		}
	case map[string]any:
		for key := range v {
			v[key] = normalizeNumbers(v[key])
		}
	}
	return value
}

// normalizeNumber writes the significant digits and a power of ten. A float would make two long numbers equal.
func normalizeNumber(number json.Number) json.Number {
	mantissa, exponent, _ := strings.Cut(strings.ToLower(string(number)), "e")
	power, err := strconv.ParseInt(cmp.Or(exponent, "0"), 10, 32)
	if err != nil {
		return number
	}
	unsigned := strings.TrimPrefix(mantissa, "-")
	whole, fraction, _ := strings.Cut(unsigned, ".")
	digits := strings.TrimLeft(whole+fraction, "0")
	significant := strings.TrimRight(digits, "0")
	if significant == "" {
		return "0"
	}
	power += int64(len(digits) - len(significant) - len(fraction))
	return json.Number(fmt.Sprintf("%s%se%d", strings.TrimSuffix(mantissa, unsigned), significant, power))
}

// Escape percent-encodes all but the unreserved characters, for a path segment or a query value.
func Escape(text string) string {
	return strings.ReplaceAll(url.QueryEscape(text), "+", "%20")
}

// Quote shows users' text in a message, cut short if it is long.
func Quote(text string) string {
	const most = 300
	if len(text) > most {
		return strconv.Quote(strings.ToValidUTF8(text[:most], "")) + "..."
	}
	return strconv.Quote(text)
}

// QuoteSome quotes the first few texts, and counts the rest.
func QuoteSome[T ~string](texts []T) string {
	const named = 3
	if len(texts) <= named {
		return QuoteAll(texts)
	}
	return fmt.Sprintf("%s and %d more", QuoteAll(texts[:named]), len(texts)-named)
}

// ShellQuote makes users' text one word of a command.
func ShellQuote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

// QuoteAll quotes each text, with commas between them.
func QuoteAll[T ~string](texts []T) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = Quote(string(text))
	}
	return strings.Join(quoted, ", ")
}

// Count writes "1 topic" or "3 topics".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Sentence capitalises text, unless it starts with an attribute's name.
func Sentence(text string) string {
	if word, _, _ := strings.Cut(text, " "); strings.Contains(word, "_") {
		return text
	}
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + text[size:]
}

// Paragraphs joins the texts that are not empty.
func Paragraphs(texts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return text == "" }), "\n\n")
}

// Plural picks the words that fit a count.
func Plural(n int, one, many string) string {
	if n == 1 {
		return one
	}
	return many
}

// Nearest finds the first of the candidates that the fewest edits make of a text, and how many edits that takes.
func Nearest(text string, candidates []string) (nearest string, distance int) {
	text = fmt.Sprintf("%.*s", MaxNameBytes, text)
	for _, candidate := range candidates {
		if d := levenshtein.Distance(text, candidate, nil); nearest == "" || d < distance {
			nearest, distance = candidate, d
		}
	}
	return nearest, distance
}
