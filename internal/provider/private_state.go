package provider

import (
	"bytes"
	"cmp"
	"context"

	"terraform-provider-andyx/internal/finding"

	"github.com/hashicorp/terraform-plugin-framework/diag"
)

// The keys of private state. A refresh that finds nothing must change none, or `plan -refresh-only` reports a change.
const (
	// creatorKey holds the mark of the run that created the resource. Where a test file has a provider block, Terraform 1.15
	// keeps one provider for all its runs, and the teardown must delete what they created.
	creatorKey = "creator"
	// importerKey holds the mark of the run that imported the resource.
	importerKey = "importer"
	// unappliedKey says that no apply has recorded the configuration of an imported token.
	unappliedKey = "unapplied"
	// predecessorKey holds the resource in state, from the first plan of a replacement to the second.
	predecessorKey = "predecessor"
	// dueKey says that the last refresh found the token due for rotation.
	dueKey = "due"
	// explainedKey says that the plan has explained this delete with that of another object.
	explainedKey = "explained"
)

// markLength is short, because each resource holds a mark, and the CLI writes the whole state again after each change.
const markLength = 7

// privateState fails only for a key that is reserved, or a value that is not JSON.
type privateState interface {
	GetKey(context.Context, string) ([]byte, diag.Diagnostics)
	SetKey(context.Context, string, []byte) diag.Diagnostics
}

func hasFlag(ctx context.Context, private privateState, key string) bool {
	value, _ := private.GetKey(ctx, key)
	return value != nil
}

func setFlag(ctx context.Context, private privateState, key string, on bool) diag.Diagnostics {
	if !on {
		return private.SetKey(ctx, key, nil)
	}
	return private.SetKey(ctx, key, []byte("true"))
}

func (d *providerData) markedByThisRun(ctx context.Context, private privateState, key string) bool {
	mark, _ := private.GetKey(ctx, key)
	return bytes.Equal(mark, d.mark)
}

// declaration is all that tells one resource from another.
func declaration(ctx context.Context, private privateState) finding.Resource {
	creator, _ := private.GetKey(ctx, creatorKey)
	importer, _ := private.GetKey(ctx, importerKey)
	return finding.Resource{Origin: cmp.Or(string(creator), string(importer))}
}
