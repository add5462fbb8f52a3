package cli

import (
	"errors"
	"os"
	"regexp"
	"strings"

	"github.com/urfave/cli/v3"

	"terraform-provider-andyx/internal/andyx"
)

// unquotedHeader matches a --header whose value the shell has split off: its name alone, or its name and a scheme.
var unquotedHeader = regexp.MustCompile(`(?i)\x00--?header[\x00=][^\x00:]*(:(bearer|basic|token|apikey)?)?\x00`)

// checkQuoting runs before the flags are parsed, because an error about a stray argument would print the secret.
func checkQuoting(args []string) error {
	if unquotedHeader.MatchString(strings.Join(args, "\x00")) {
		return errors.New("a --header has no value; put it in quotes, as in --header 'Name: value'")
	}
	return nil
}

// hideStrayArguments keeps out of an error the words after a --header that name no file. They may be the rest of its value.
func hideStrayArguments(message string, args []string) string {
	hidden, sinceHeader := message, -1
	for _, arg := range args {
		_, notFile := os.Stat(arg)
		switch name, _, inline := strings.Cut(strings.TrimLeft(arg, "-"), "="); {
		case name == "header" && inline:
			sinceHeader = 1
		case name == "header":
			sinceHeader = 0
		case sinceHeader == 0:
			sinceHeader = 1
		case strings.HasPrefix(arg, "--"):
			sinceHeader = -1
		case sinceHeader > 0 && notFile != nil && len(arg) >= 4:
			for _, part := range append([]string{arg, andyx.Escape(arg)}, strings.Split(arg, "/")...) {
				if len(part) >= 4 {
					hidden = strings.ReplaceAll(hidden, part, "***")
				}
			}
		}
	}
	if hidden != message {
		hidden += "\nAn argument after --header is hidden here, because it may be a secret. Put a whole header in quotes: --header 'Name: value'."
	}
	return hidden
}

func parseHeaders(cmd *cli.Command) (map[string]string, error) {
	headers := map[string]string{}
	for _, header := range cmd.StringSlice("header") {
		name, value, ok := strings.Cut(header, ":")
		if !ok { // the text is not repeated, because it may be a secret
			return nil, usageError(cmd, errors.New("a --header has no colon; write it as 'Name: value'"))
		}
		headers[strings.TrimSpace(name)] = value
	}
	return headers, nil
}
