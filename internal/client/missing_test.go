package client_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"terraform-provider-andyx/internal/acctest"
	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/client"
	"terraform-provider-andyx/internal/sandbox"
)

// notFound is a gateway's 404 in the form of the node's own.
func notFound(path string, times int) sandbox.Fault {
	return sandbox.Fault{Method: http.MethodGet, Path: path, Times: times, Status: http.StatusNotFound, Body: `"Not Found"`}
}

func issue(t *testing.T, node *client.Client) andyx.TokenID {
	t.Helper()
	issued, err := node.Issue(t.Context(), orders, grant, time.Now)
	check(t, err)
	return issued.TokenID
}

func errorOf[T any](_ T, err error) error { return err }

func TestEveryReadRouteNeedsTwoAnswersToBeMissing(t *testing.T) {
	type reader func(context.Context, *client.Client, andyx.TokenID) error
	get := func(ctx context.Context, c *client.Client, _ andyx.TokenID) error { return errorOf(c.Get(ctx, orders)) }
	for route, read := range map[string]reader{
		"/orders$": get, "/settings$": get, "/retentions$": get,
		"/topics$": func(ctx context.Context, c *client.Client, _ andyx.TokenID) error {
			return errorOf(c.Names(ctx, orders, andyx.Topic))
		},
		"/tokens$": func(ctx context.Context, c *client.Client, _ andyx.TokenID) error {
			return errorOf(c.Tokens(ctx, orders))
		},
		"/tokens/.": func(ctx context.Context, c *client.Client, id andyx.TokenID) error {
			return errorOf(c.Token(ctx, id))
		},
	} {
		t.Run(route, func(t *testing.T) {
			n, node := start(t, client.Options{})
			id := issue(t, node)
			newRun := func() error { return read(t.Context(), connect(t, client.Options{Endpoint: n.Endpoint}), id) }

			n.Inject(notFound(route, 1))
			check(t, newRun())

			n.Inject(notFound(route, 0))
			err := newRun()
			says(t, err, "404", "still lists it", "gateway")
			equal(t, "missing while it is listed", errors.Is(err, andyx.ErrMissing), false)

			n.ClearFaults()
			n.Check(n.Remove(sandbox.Component, orders.ID()))
			equal(t, "missing once it is removed", errors.Is(newRun(), andyx.ErrMissing), true)
			n.Check(n.Remove(sandbox.Product, shop.ID()))
			equal(t, "missing with its parent", errors.Is(newRun(), andyx.ErrMissing), true)
		})
	}
}

func TestAListThatCannotBeReadProvesNothing(t *testing.T) {
	for name, fault := range map[string]sandbox.Fault{
		"false 404": notFound("/topics$", 0), "forbidden": {Path: "/topics$", Status: 403}, "cut off": {Path: "/topics$", Truncate: true},
	} {
		t.Run(name, func(t *testing.T) {
			n, node := start(t, client.Options{})
			n.Inject(fault)
			_, err := node.Get(t.Context(), placed)
			says(t, err, "/orders/topics answered")
			equal(t, "reads as missing", errors.Is(err, andyx.ErrMissing), false)
		})
	}
}

func TestAStaleListDoesNotConfirmAFalse404(t *testing.T) {
	n, node := start(t, client.Options{})
	check(t, errorOf(node.Names(t.Context(), orders, andyx.Topic)))
	n.Fill(placed.ID())
	n.Inject(notFound("/placed$", 1))
	check(t, errorOf(node.Get(t.Context(), placed)))

	n.Inject(notFound("/placed$", 1))
	created, err := node.Create(t.Context(), placed, asIs)
	equal(t, "exists", errors.Is(err, client.ErrExists), true)
	equal(t, "origin", created.Origin, client.NotCreated)
}

func TestAStaleListDoesNotStopACreate(t *testing.T) {
	n, node := start(t, client.Options{})
	n.Fill(placed.ID())
	check(t, errorOf(node.Names(t.Context(), orders, andyx.Topic)))
	n.Check(n.Remove(sandbox.Topic, placed.ID()))
	check(t, errorOf(node.Create(t.Context(), placed, asIs)))
}

func TestAListThatLagsBehindADeleteIsReadAgain(t *testing.T) {
	n, node := start(t, client.Options{})
	n.Inject(sandbox.Fault{Path: "/topics$", Times: 1, Status: 200, Body: `["placed"]`})
	_, err := node.Get(t.Context(), placed)
	equal(t, "missing", errors.Is(err, andyx.ErrMissing), true)
}

func TestAFalse404SkipsNoRevocation(t *testing.T) {
	n, node := start(t, client.Options{})
	id := issue(t, node)
	n.Inject(notFound("/tokens/.", 0))
	says(t, node.Revoke(t.Context(), id, time.Now), "still lists it")
	n.ClearFaults()
	n.Inject(notFound("/tokens/.", 1))
	check(t, node.Revoke(t.Context(), id, time.Now))
	equal(t, "live tokens", len(n.ActiveKeys(orders.ID())), 0)
}

func TestAFalse404DoesNotPassForADelete(t *testing.T) {
	for _, behavior := range []sandbox.Behavior{sandbox.Recorded, sandbox.Documented} {
		t.Run(string(behavior), func(t *testing.T) {
			n := acctest.Sandbox(t, behavior)
			n.Fill(placed.ID())
			n.Inject(sandbox.Fault{Path: "/placed$", Status: http.StatusNotFound, Body: `"Not Found"`})
			_, err := connect(t, client.Options{Endpoint: n.Endpoint}).Delete(t.Context(), placed)
			says(t, err, "DELETE", "404")
		})
	}
}

func TestACreateWithALostAnswerIsKeptDespiteFalse404s(t *testing.T) {
	n, node := start(t, client.Options{})
	n.Inject(sandbox.Fault{Method: http.MethodPost, Times: 1, Drop: true, Apply: true})
	n.Inject(notFound("/placed$", 0))
	created, err := node.Create(t.Context(), placed, asIs)
	says(t, err, "could not confirm")
	equal(t, "origin", created.Origin, client.Created)
}

func TestCreatesShareOneReadOfTheListEvenIfTheyShowLate(t *testing.T) {
	n, node := start(t, client.Options{})
	n.Inject(sandbox.Fault{Method: http.MethodPost, Invisible: 20 * time.Millisecond})
	n.ResetRequests()
	for i := range 5 {
		check(t, errorOf(node.Create(t.Context(), mustPath(andyx.Topic, fmt.Sprint(placed.ID(), i)), asIs)))
	}
	lists := 0
	for _, request := range n.Requests() {
		if strings.HasSuffix(request.Path, "/topics") {
			lists++
		}
	}
	equal(t, "reads of the list", lists, 1)
}
