package format

import (
	"strconv"
	"strings"
)

// Printable escapes what a terminal or a browser would act on, but for the end of a line.
func Printable(text string) string {
	var out strings.Builder
	for _, r := range text {
		if r == '\n' || strconv.IsGraphic(r) {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return out.String()
}

func oneLine(text string) string { return strings.ReplaceAll(Printable(text), "\n", `\n`) }
