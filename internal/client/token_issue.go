package client

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"terraform-provider-andyx/internal/andyx"
)

// Issued is a new token with its secret, which the node tells only once. Key is empty if there is none.
type Issued struct {
	andyx.Token
	Secret string
}

// Issue makes one live token. Every POST makes a new one, so none is repeated blindly: the scope's keys
// are listed first, and a token whose answer was lost is found by its fields and revoked.
// With an error, a result that has a Key is a token that exists and must be kept track of.
func (c *Client) Issue(ctx context.Context, scope andyx.Path, grant andyx.Grant, now func() time.Time) (Issued, error) {
	i := issuer{now: now, Issued: Issued{Token: andyx.Token{TokenID: andyx.TokenID{Scope: scope}, Grant: grant}}}
	err := c.withLock(ctx, func(ctx context.Context, c lockedClient) (err error) {
		defer c.cache.forget(target{scope, routeTokens})
		i.before, err = c.listTokens(ctx, c.fresh, scope)
		if err != nil {
			return err
		}
		return i.issue(ctx, c)
	})
	return i.Issued, err
}

// orphanError is a failure after which the node holds a live token that no state knows. Without a Key, it only may.
type orphanError struct {
	error
	token andyx.Token
}

func (e orphanError) Unwrap() error { return e.error }

func (e orphanError) advice() string {
	if e.token.Key != "" {
		return fmt.Sprintf("No state holds %s, and it is valid. %s", e.token.TokenID, e.token.HowToRevoke())
	}
	return fmt.Sprintf("The node may have issued the token anyway, and its key is not known. If so, this command shows a token that "+
		"expires at %s, with the commands that revoke it:\n  terraform show -json | terraform-provider-andyx drift --quick --allow-missing --scope=%s",
		e.token.ExpiresAt.Format(time.RFC3339), andyx.ShellQuote(e.token.Scope.ID()))
}

type issuer struct {
	Issued
	now     func() time.Time
	before  []andyx.Token
	orphans []andyx.TokenID // new live tokens with the grant's fields, whose secrets nobody has
}

func (i *issuer) issue(ctx context.Context, c lockedClient) error {
	for revoked := 0; ; revoked++ {
		out, err := c.send(ctx, write{
			request: i.request(), parse: i.parse, readBackTimeout: c.timeouts.PendingWrite,
			applied: func(ctx context.Context) (bool, error) {
				if i.Key == "" {
					return i.findOrphans(ctx, c)
				}
				return i.readBack(ctx, c)
			},
		})
		switch {
		case err != nil && out.uncertain:
			return orphanError{err, i.unknownOrphan()}
		case err != nil || !out.uncertain:
			return err
		case out.accepted:
			// An attempt that had not shown when it was given up may have applied since.
			if found, err := i.findOrphans(ctx, c); !found {
				return err
			}
		}
		if out.crashed {
			return orphanError{fmt.Errorf("%w. The node issued %s anyway, and its secret is lost. Revoke it after you have restarted the node",
				out.failed500, i.orphans[0]), andyx.Token{TokenID: i.orphans[0]}}
		}
		if err := i.revokeOrphan(ctx, c); err != nil || out.accepted {
			return err
		}
		if out.failed500 != nil {
			return fmt.Errorf("%w. The node issued a token anyway, and the provider has revoked it", out.failed500)
		}
		if revoked >= max(c.retries, 1) {
			return errors.New("in every attempt, the response with the secret was lost. The provider has revoked each token that the node issued")
		}
	}
}

func (i *issuer) unknownOrphan() andyx.Token {
	return andyx.Token{TokenID: andyx.TokenID{Scope: i.Scope}, Grant: i.Grant}
}

func (i *issuer) request() request {
	w := wireToken{ExpireDate: i.ExpiresAt, Description: i.Description}
	for _, role := range i.Roles {
		w.Roles = append(w.Roles, encodeEnum(role))
	}
	if i.Scope.Kind() == andyx.Component {
		w.IssuedFor = &i.IssuedFor // a token without it never works
	}
	r := target{i.Scope, routeTokens}.request(http.MethodPost)
	r.body, r.secret = encode(w), true
	return r
}

func (i *issuer) parse(body []byte) error {
	var got struct{ Key, Secret string }
	if json.Unmarshal(body, &got) != nil || !andyx.IsKey(got.Key) || got.Secret == "" {
		return errors.New("it holds no key and secret")
	}
	i.Key, i.Secret = got.Key, got.Secret
	return nil
}

func (i *issuer) readBack(ctx context.Context, c lockedClient) (bool, error) {
	token, err := c.Token(ctx, i.TokenID)
	if errors.Is(err, andyx.ErrMissing) {
		return false, nil
	}
	return err == nil && token.Active && token.Equal(i.Grant), err
}

func (i *issuer) findOrphans(ctx context.Context, c lockedClient) (bool, error) {
	listed, err := c.listTokens(ctx, c.fresh, i.Scope)
	i.orphans = nil
	for _, candidate := range listed {
		if !candidate.Active || candidate.Key == i.Key || hasKey(i.before, candidate.Key) {
			continue
		}
		whole, err := c.Token(ctx, candidate.TokenID)
		if err != nil {
			return false, err
		}
		if whole.Equal(i.Grant) {
			i.orphans = append(i.orphans, whole.TokenID)
		}
	}
	return len(i.orphans) > 0, err
}

func (i *issuer) revokeOrphan(ctx context.Context, c lockedClient) error {
	if len(i.orphans) > 1 {
		var keys []string
		for _, orphan := range i.orphans {
			keys = append(keys, orphan.Key)
		}
		return orphanError{fmt.Errorf("the response with the secret was lost, and %s has %d new tokens with the same fields, so none was revoked: %s. "+
			"Revoke the one that no client uses, then apply again", i.Scope, len(keys), strings.Join(keys, ", ")), i.unknownOrphan()}
	}
	if err := c.revoke(ctx, i.orphans[0], i.now); err != nil {
		return orphanError{fmt.Errorf("the response with the secret of %s was lost, and it could not be revoked: %w", i.orphans[0], err), andyx.Token{TokenID: i.orphans[0]}}
	}
	return nil
}
