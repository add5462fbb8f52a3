package review

import (
	"context"

	"terraform-provider-andyx/internal/andyx"
)

// Node is what the rules read. Its errors wrap andyx.ErrMissing and andyx.ErrDamaged where those apply. The rules
// ask for the same thing many times, so an implementation that sends requests must cache the answers.
type Node interface {
	Version(context.Context) (andyx.Version, error)
	Info(context.Context) (andyx.NodeInfo, error)
	Get(context.Context, andyx.Path) (andyx.Object, error)
	// Names counts how often a parent lists each name.
	Names(ctx context.Context, parent andyx.Path, kind andyx.Kind) (map[string]int, error)
	Token(context.Context, andyx.TokenID) (andyx.Token, error)
	// Tokens lists a level's tokens, dead ones too, without their roles and whom they were issued for.
	Tokens(ctx context.Context, level andyx.Path) ([]andyx.Token, error)
	Connections(context.Context) (andyx.Connections, error)
}
