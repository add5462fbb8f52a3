package client

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"golang.org/x/text/unicode/norm"

	"terraform-provider-andyx/internal/andyx"
)

// wireToken is a token in a request, a read or a list. A list has no roles and no issuedFor.
type wireToken struct {
	Key         string    `json:"key,omitempty"` // in a list
	ID          string    `json:"id,omitempty"`  // in a read
	IsActive    *bool     `json:"isActive,omitempty"`
	Roles       []string  `json:"roles"`
	ExpireDate  time.Time `json:"expireDate"`
	IssuedDate  time.Time `json:"issuedDate,omitzero"` // in a read
	Description string    `json:"description"`
	IssuedFor   *string   `json:"issuedFor,omitempty"`
}

func (w wireToken) token(id andyx.TokenID) (andyx.Token, error) {
	roles, err := andyx.ParseRoles(w.Roles)
	if err != nil || w.IsActive == nil || !andyx.IsKey(id.Key) {
		return andyx.Token{}, errors.Join(errors.New("it does not describe a token"), err)
	}
	token := andyx.Token{
		TokenID: id, IssuedAt: w.IssuedDate, Active: *w.IsActive, LacksIssuedFor: id.Scope.Kind() == andyx.Component && w.IssuedFor == nil,
		Grant: andyx.Grant{Roles: roles, ExpiresAt: w.ExpireDate, Description: norm.NFC.String(w.Description)},
	}
	if w.IssuedFor != nil {
		token.IssuedFor = norm.NFC.String(*w.IssuedFor)
	}
	return token, nil
}

func tokenTarget(id andyx.TokenID, action subroute) target {
	return target{id.Scope, routeTokens + subroute("/"+id.Key) + action}
}

// Token reads a token. The node does not check that it belongs to the scope; Tokens does.
func (c *Client) Token(ctx context.Context, id andyx.TokenID) (andyx.Token, error) {
	var token andyx.Token
	err := read(ctx, c, c.fresh, tokenTarget(id, routeSelf), &token, func(body []byte, into *andyx.Token) (err error) {
		var w wireToken
		if json.Unmarshal(body, &w) != nil || w.ID != id.Key {
			return fmt.Errorf("it does not describe %s", id)
		}
		*into, err = w.token(id)
		return err
	})
	return token, err
}

// Tokens lists a scope's tokens, dead ones too, without their roles and whom they were issued for.
func (c *Client) Tokens(ctx context.Context, scope andyx.Path) ([]andyx.Token, error) {
	return c.listTokens(ctx, c.cached, scope)
}

func (c *Client) listTokens(ctx context.Context, get getter, scope andyx.Path) ([]andyx.Token, error) {
	var tokens []andyx.Token
	err := read(ctx, c, get, target{scope, routeTokens}, &tokens, func(body []byte, into *[]andyx.Token) error {
		var listed []wireToken
		if err := decodeList(body, &listed); err != nil {
			return err
		}
		for _, w := range listed {
			token, err := w.token(andyx.TokenID{Scope: scope, Key: w.Key})
			if err != nil {
				return err
			}
			*into = append(*into, token)
		}
		return nil
	})
	if errors.Is(err, andyx.ErrMissing) {
		err = c.NameMissing(ctx, scope, err)
	}
	return tokens, err
}

func hasKey(tokens []andyx.Token, key string) bool {
	return slices.ContainsFunc(tokens, func(token andyx.Token) bool { return token.Key == key })
}

// OwnedToken reads a token, after checking that its scope lists it.
func (c *Client) OwnedToken(ctx context.Context, id andyx.TokenID) (andyx.Token, error) {
	tokens, err := c.Tokens(ctx, id.Scope)
	if err != nil {
		return andyx.Token{}, err
	}
	if !hasKey(tokens, id.Key) {
		return andyx.Token{}, fmt.Errorf("%s has no token with this key; it may belong to another scope", id.Scope)
	}
	return c.Token(ctx, id)
}

// Revoke makes sure that a token is dead. One that is missing, revoked or expired already is left alone: the node fails
// in a different way for each level if asked to revoke it. Each check runs under the write lock, and its error stops that.
func (c *Client) Revoke(ctx context.Context, id andyx.TokenID, now func() time.Time, checks ...func(context.Context) error) error {
	return c.withLock(ctx, func(ctx context.Context, c lockedClient) error {
		for _, check := range checks {
			if err := check(ctx); err != nil {
				return err
			}
		}
		return c.revoke(ctx, id, now)
	})
}

func (c lockedClient) revoke(ctx context.Context, id andyx.TokenID, now func() time.Time) error {
	defer c.cache.forget(target{id.Scope, routeTokens})
	dead := func(ctx context.Context) (bool, error) {
		token, err := c.Token(ctx, id)
		if errors.Is(err, andyx.ErrMissing) {
			return true, nil
		}
		return err == nil && !token.Live(now()), err
	}
	if already, err := dead(ctx); already || err != nil {
		return err
	}
	_, err := c.send(ctx, write{request: tokenTarget(id, "/revoke").request(http.MethodPut), applied: dead, quirk: func(ctx context.Context) bool {
		token, err := c.Token(ctx, id) // it may have expired or vanished since the read above
		return errors.Is(err, andyx.ErrMissing) || err == nil && token.Expired(now())
	}})
	return err
}
