package review

import (
	"context"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
)

// needs lists what the checks will ask of the facts.
type needs struct {
	info, fingerprint bool
	lineages          []andyx.Path
	children          []andyx.Path
	topics            []andyx.Path // of these levels
	inheritors        []andyx.Path
	tokens            []andyx.Path // of these levels
	clients           []andyx.Path // in these levels
	revoked           []andyx.TokenID
	tokenIDs          []andyx.TokenID
}

// needsOf is what changeChecks need for some changes that are resolved.
func (r *reader) needsOf(objects []*Change, tokens []*TokenChange) (n needs) {
	for _, c := range objects {
		if !c.writes() {
			continue
		}
		n.info = true
		if c.touches(finding.Retention) || c.touches(finding.Access) || c.createsComponent() {
			n.inheritors = append(n.inheritors, c.target)
		}
		if c.asksForToken() {
			n.tokens = append(n.tokens, c.target)
		}
		if c.mayLockOut() {
			n.clients = append(n.clients, c.target)
		}
		if c.UnknownID != "" {
			n.children = append(n.children, andyx.Path{})
		}
		if c.UnknownID != "" && c.Kind.IsLevel() && c.Adopts != No {
			n.topics = append(n.topics, c.Parent)
		}
		if c.moves() {
			n.lineages = append(n.lineages, c.From.Parent(), c.To.Parent())
		}
	}
	for _, c := range tokens {
		n.info = n.info || c.writes()
		n.revoked = append(n.revoked, c.revoked()...)
		if c.Action == Update && NeedsIssueDate(c.staying(), r.now) {
			n.tokenIDs = append(n.tokenIDs, c.Prior.TokenID)
		}
	}
	return n
}

func (c *Change) createsComponent() bool { return c.isNew && c.Kind == andyx.Component }

func (c *Change) asksForToken() bool {
	return c.level != nil && !c.isNew && !c.before.Authorization && c.after.Authorization
}

func (c *Change) mayLockOut() bool {
	return c.touches(finding.Access) && (c.after.Authorization || c.Kind == andyx.Tenant && !c.after.Active)
}

// moves reports whether the resource gets another parent.
func (c *Change) moves() bool {
	return c.Action == Replace && c.creates() && c.From.Parent() != c.To.Parent()
}

func (r *reader) read(ctx context.Context, n needs) (err error) {
	if n.info {
		if r.info, err = r.node.Info(ctx); err != nil {
			return err
		}
		if err := r.readVersion(ctx); err != nil {
			return err
		}
	}
	if n.fingerprint {
		if r.fingerprint, err = r.node.Fingerprint(ctx); err != nil {
			return err
		}
	}
	if err := r.readInheritors(ctx, n.inheritors); err != nil {
		return err
	}
	if _, err := r.readTrees(ctx, n.topics); err != nil {
		return err
	}
	if err := r.readLineages(ctx, n.lineages); err != nil {
		return err
	}
	if err := r.readChildren(ctx, n.children); err != nil {
		return err
	}
	if err := r.readLiveTokens(ctx, n.tokens); err != nil {
		return err
	}
	if err := r.readClientsIn(ctx, n.clients); err != nil {
		return err
	}
	if err := r.readRevocations(ctx, n.revoked); err != nil {
		return err
	}
	return readInto(ctx, r.storedTokens, n.tokenIDs, func(ctx context.Context, id andyx.TokenID) (andyx.Token, error) {
		token, err := r.node.Token(ctx, id)
		return token, andyx.UnlessMissing(err)
	})
}
