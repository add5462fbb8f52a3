package cli

import (
	"os"
	"strings"

	"github.com/urfave/cli/v3"
	"golang.org/x/term"

	"terraform-provider-andyx/internal/format"
)

func newStyle(cmd *cli.Command) format.Style {
	const widest = 100
	s := format.Style{Format: format.Format(strings.ToLower(cmd.String("format"))), Width: widest, Verbose: cmd.Bool("verbose")}
	if fd, ok := terminal(cmd.Writer); ok {
		s.Colour = os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
		if width, _, err := term.GetSize(fd); err == nil && width > 20 {
			s.Width = min(width-1, widest)
		}
	}
	return s
}

// terminal is the file descriptor of a stream that is a terminal.
func terminal[Stream any](stream Stream) (fd int, ok bool) {
	file, ok := any(stream).(*os.File)
	if !ok {
		return 0, false
	}
	return int(file.Fd()), term.IsTerminal(int(file.Fd()))
}

func isTerminal[Stream any](stream Stream) bool {
	_, ok := terminal(stream)
	return ok
}
