// Package export writes HCL for what a node holds. It only reads.
package export

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/mattn/go-isatty"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/client"
)

const usage = `Usage: terraform-provider-andyx export [ID] > andyx.tf

Prints a resource and an import block for everything at and below ID, such as
default/shop. Without ID it prints the whole node but the system tenant.

It only reads, so the readonly role is enough. It takes the provider's
environment variables: ANDYX_ENDPOINT, ANDYX_USERNAME and ANDYX_PASSWORD, and
those for TLS, timeouts and retries.

Tokens, and the terraform and provider blocks, are left out. An object that
Terraform cannot manage is commented out, with the reason there and on standard
error. If any read fails, nothing is printed.
`

// Run is the export command.
func Run(ctx context.Context, args []string, version string, stdout, stderr io.Writer) error {
	walk, err := parseArguments(args)
	if errors.Is(err, flag.ErrHelp) {
		_, err = fmt.Fprint(stdout, usage)
		return err
	}
	if err != nil {
		return fmt.Errorf("%w; see export --help", err)
	}
	node, err := client.New(client.Options{UserAgent: "terraform-provider-andyx/" + version})
	if err != nil {
		return err
	}
	found, err := read(ctx, node, walk, stderr)
	if err != nil {
		if advice := client.Advice(err); advice != "" {
			return fmt.Errorf("%w\n%s", err, advice)
		}
		return err
	}
	return write(found, stdout, stderr)
}

func parseArguments(args []string) (walk client.WalkOptions, err error) {
	if slices.Contains(args, "--help") { // flag stops at the id
		return walk, flag.ErrHelp
	}
	flags := flag.NewFlagSet("export", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	if err := flags.Parse(args); err != nil {
		return walk, err
	}
	walk = client.WalkOptions{List: andyx.Kinds, Read: andyx.Kinds}
	switch flags.NArg() {
	case 0:
		walk.Skip, err = andyx.ParsePath(andyx.Tenant, "system")
	case 1:
		walk.Scope, err = andyx.ParsePathWithin(andyx.Tenant, andyx.Producer, flags.Arg(0))
	default:
		err = fmt.Errorf("export takes one id and got %q; quote an id that holds spaces", flags.Args())
	}
	return walk, err
}

// read walks the node, and shows how far it is when stderr is a terminal.
func read(ctx context.Context, node *client.Client, walk client.WalkOptions, stderr io.Writer) (*client.WalkResult, error) {
	if file, ok := stderr.(*os.File); ok && isatty.IsTerminal(file.Fd()) {
		const line, every = "\rRead %s", 50
		total := 0
		walk.Progress = func(done int) {
			if total = done; done%every == 1 {
				fmt.Fprintf(stderr, line, andyx.Count(done, "object"))
			}
		}
		defer func() { fmt.Fprintf(stderr, line+"\n", andyx.Count(total, "object")) }()
	}
	return node.Walk(ctx, walk)
}
