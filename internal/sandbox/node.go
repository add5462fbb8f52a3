// Package sandbox is an in-memory Andy X node that serves the admin REST API and carries no messages.
//
// Its contract is the exchanges with a real node in testdata/recordings. It shares no code with the provider, so that
// a mistake in one cannot cancel out in the other.
package sandbox

import (
	"io"
	"net/http"
	"sync"
	"time"
)

// Behavior selects which node the sandbox is.
type Behavior string

const (
	// Recorded is the released node, faults included.
	Recorded Behavior = "v3.0.0"
	// Documented is a node that does what the manual says.
	Documented Behavior = "documented"
)

// Options configure a Node.
type Options struct {
	Behavior Behavior      // "" means Recorded
	Latency  time.Duration // added to every request
	Log      io.Writer     // receives a line for each harm; may be nil
	// ForgetRequests keeps a long-running node's memory from growing with every request.
	ForgetRequests bool
}

// Node is an http.Handler that is safe for concurrent use.
type Node struct {
	documented bool
	latency    time.Duration
	log        io.Writer

	forgetRequests bool

	mu       sync.Mutex
	store    *store
	peers    []shardView
	faults   []*armedFault
	requests []Request
	inFlight int // writes
	overlaps int
	harm     []string
}

// New returns a node as it is after its first start.
func New(opts Options) *Node {
	n := &Node{documented: opts.Behavior == Documented, latency: opts.Latency, log: opts.Log, forgetRequests: opts.ForgetRequests, store: newStore()}
	n.seed()
	return n
}

// ServeHTTP answers one request to the admin API.
func (n *Node) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	request := Request{Method: r.Method, Path: escapedPath(r.URL)}
	fault := n.admit(request)
	c, refusal := newCall(r, fault)
	if fault.Before != nil {
		fault.Before()
	}

	var a *answer
	switch {
	case refusal == nil && c.isWrite():
		a = n.write(c)
	case !n.wait(r, fault):
		return
	case refusal != nil:
		a = refusal
	default:
		a = n.read(c)
	}

	if fault.Drop {
		panic(http.ErrAbortHandler) // net/http's way to close a connection without an answer
	}
	fault.distort(a).send(w)
}

// admit logs a request and picks the fault that hits it, which is most often the zero Fault.
func (n *Node) admit(request Request) Fault {
	n.mu.Lock()
	defer n.mu.Unlock()
	if !n.forgetRequests {
		n.requests = append(n.requests, request)
	}
	return n.takeFault(request)
}

// wait holds back a request that changes nothing, and reports whether its client is still there.
func (n *Node) wait(r *http.Request, fault Fault) bool {
	delay := n.latency + fault.Delay
	if delay <= 0 {
		return true
	}
	select {
	case <-time.After(delay):
		return true
	case <-r.Context().Done():
		return false
	}
}

func (n *Node) read(c *call) *answer {
	n.mu.Lock()
	defer n.mu.Unlock()
	return c.handle(n, c)
}
