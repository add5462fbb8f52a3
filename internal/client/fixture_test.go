package client_test

import (
	"cmp"
	"context"
	"strings"
	"testing"

	"terraform-provider-andyx/internal/acctest"
	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/client"
	"terraform-provider-andyx/internal/sandbox"
)

var (
	shop   = mustPath(andyx.Product, "default/shop")
	orders = mustPath(andyx.Component, "default/shop/orders")
	placed = mustPath(andyx.Topic, "default/shop/orders/placed")
)

func mustPath(kind andyx.Kind, id string) andyx.Path {
	p, err := andyx.ParsePath(kind, id)
	if err != nil {
		panic(err)
	}
	return p
}

// start is a v3.0.0 sandbox that holds default/shop/orders, and a client for it.
func start(t *testing.T, options client.Options) (*acctest.Node, *client.Client) {
	t.Helper()
	n := acctest.Sandbox(t, sandbox.Recorded)
	n.Fill(orders.ID())
	options.Endpoint = n.Endpoint
	return n, connect(t, options)
}

func connect(t *testing.T, options client.Options) *client.Client {
	t.Helper()
	options.Username, options.Password = cmp.Or(options.Username, "admin"), cmp.Or(options.Password, "admin")
	options.AdoptExisting, options.MaxRetries = cmp.Or(options.AdoptExisting, "false"), cmp.Or(options.MaxRetries, "4")
	options.Timeouts = cmp.Or(options.Timeouts, acctest.ShortTimeouts)
	c, err := client.New(options)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

var asIs andyx.Patch

func describe(text string) andyx.Patch {
	return andyx.Patch{andyx.SettingDescription: andyx.Text(text)}
}

// update changes an object from its defaults.
func update(ctx context.Context, node *client.Client, path andyx.Path, patch andyx.Patch) (*andyx.Object, error) {
	prior := andyx.Defaults(path.Kind())
	return node.Update(ctx, path, prior, patch.Apply(prior))
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// says checks an error together with its advice.
func says(t *testing.T, err error, fragments ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error, want one with %q", fragments)
	}
	message := err.Error() + "\n" + client.Advice(err)
	for _, fragment := range fragments {
		if !strings.Contains(message, fragment) {
			t.Errorf("%q is not in: %s", fragment, message)
		}
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}
