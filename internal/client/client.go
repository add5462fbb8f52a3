// Package client speaks a node's REST API in the domain's types: it retries, lets one writer at a time
// through, and confirms each write by reading. A Client serves one run, and remembers what it has read.
package client

import (
	"cmp"
	"context"
	"net/http"
	"sync/atomic"
	"time"

	"terraform-provider-andyx/internal/andyx"
)

const apiRoot = "/api/v3"

// Timeouts is how long the client waits.
type Timeouts struct {
	// RetryWait is the shortest pause before the first retry. Later ones grow, with jitter.
	RetryWait time.Duration
	// PendingWrite bounds the reading for a write that was not answered, or for a new object to show.
	PendingWrite time.Duration
	// ReadBack bounds the reading for any other write that was answered.
	ReadBack time.Duration
	// Delete bounds the wait for a deleted object to go.
	Delete time.Duration
	// Grace is how long a write in flight, and the read that confirms it, may go on after Ctrl-C.
	Grace time.Duration
}

// DefaultTimeouts suits a real node, where a write takes tens of milliseconds.
var DefaultTimeouts = Timeouts{
	RetryWait: 200 * time.Millisecond, PendingWrite: 10 * time.Second, ReadBack: 2 * time.Second, Delete: time.Minute, Grace: 850 * time.Millisecond,
}

// Client is safe for concurrent use.
type Client struct {
	config
	timeouts Timeouts
	http     *http.Client
	redactor redactor
	cache    cache
	lock     *writeLock
	halt     *halt
	history  history
	guard    func(context.Context, andyx.Path) error
	reads    atomic.Int64

	fingerprint atomic.Pointer[andyx.Fingerprint]
}

// New checks the options, failing with OptionErrors. It contacts nothing.
func New(options Options) (*Client, error) {
	cfg, err := options.resolve()
	if err != nil {
		return nil, err
	}
	return &Client{
		config:   cfg,
		timeouts: cmp.Or(options.Timeouts, DefaultTimeouts),
		http:     newHTTPClient(cfg, options.UserAgent),
		redactor: newRedactor(cfg),
		lock:     newWriteLock(cfg.endpoint),
		guard:    func(context.Context, andyx.Path) error { return nil },
		halt:     newHalt(LockPath(cfg.endpoint)),
	}, nil
}

// Guard makes Create and Update ask check, under the write lock, before they write to an object. Its error stops them.
// Call it before the first write.
func (c *Client) Guard(check func(context.Context, andyx.Path) error) {
	c.guard = func(ctx context.Context, path andyx.Path) error {
		if path.Kind().IsLevel() { // a peer may have left since the run began, and must not miss what topics inherit
			c.cache.forget(target{subroute: routeCluster})
		}
		return check(ctx, path)
	}
}

// Adopts reports whether Create takes over an object that exists.
func (c *Client) Adopts() bool { return c.adopt }

// Endpoint is the node's address. It holds no credentials.
func (c *Client) Endpoint() string { return c.endpoint.String() }

// Reads counts the routes that were read from the node so far.
func (c *Client) Reads() int64 { return c.reads.Load() }
