// Package export writes HCL for what a node holds. It only reads.
package export

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/mattn/go-isatty"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/client"
)

// Run prints everything at and below scope. The zero scope is the whole node but the system tenant.
func Run(ctx context.Context, node *client.Client, scope andyx.Path, stdout, stderr io.Writer) error {
	walk := client.WalkOptions{Scope: scope, List: andyx.Kinds, Read: andyx.Kinds}
	if scope == (andyx.Path{}) {
		walk.Skip, _ = andyx.ParsePath(andyx.Tenant, "system") // a valid name
	}
	result, err := read(ctx, node, walk, stderr)
	if err != nil {
		return err
	}
	return write(result, stdout, stderr)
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
