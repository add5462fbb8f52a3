// Package client speaks a node's REST API in the domain's types: it retries, lets one writer at a time
// through, and confirms each write by reading. A Client serves one run, and remembers what it has read.
package client

import (
	"cmp"
	"net/http"
	"strings"
	"sync/atomic"
	"time"
)

const apiRoot = "/api/v3"

// Pace is how long the client waits.
type Pace struct {
	// Retry is the shortest pause before the first retry. Later ones grow, with jitter.
	Retry time.Duration
	// Settle bounds the reading for a write that was not answered, or for a new object to show.
	Settle time.Duration
	// Brief bounds the reading for any other write that was answered.
	Brief time.Duration
	// Gone bounds the wait for a deleted object to go.
	Gone time.Duration
}

// DefaultPace suits a real node, where a write takes tens of milliseconds.
var DefaultPace = Pace{Retry: 200 * time.Millisecond, Settle: 10 * time.Second, Brief: 2 * time.Second, Gone: time.Minute}

// Client is safe for concurrent use.
type Client struct {
	config
	pace     Pace
	http     *http.Client
	redactor *strings.Replacer
	cache    cache
	lock     *writeLock
	halt     *halt
	ledger   ledger
	// verified says that a route which must exist has answered as a node does.
	verified atomic.Bool
}

// New checks the options, failing with OptionErrors. It contacts nothing.
func New(options Options) (*Client, error) {
	cfg, err := options.resolve()
	if err != nil {
		return nil, err
	}
	return &Client{
		config:   cfg,
		pace:     cmp.Or(options.Pace, DefaultPace),
		http:     newHTTPClient(cfg, options.UserAgent),
		redactor: newRedactor(cfg),
		lock:     newWriteLock(cfg.endpoint),
		halt:     newHalt(LockPath(cfg.endpoint)),
	}, nil
}

// Adopts reports whether Create takes over an object that exists.
func (c *Client) Adopts() bool { return c.adopt }
