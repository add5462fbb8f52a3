package sandbox

import (
	"encoding/json"
	"net/http"
	"regexp"
	"time"
)

// Fault makes the node misbehave on the requests that match it.
type Fault struct {
	Method string // "" matches any
	Path   string // a regular expression on the escaped path without the query; "" matches any
	Skip   int    // lets this many matching requests pass first, on to any later fault
	Times  int    // how many requests it hits; 0 means until ClearFaults

	// Before runs first, outside the node's mutex and before the request counts as in flight, so it may call controls
	// or the node itself.
	Before func()
	// Delay is a wait before handling. A write is in flight meanwhile, and is applied even if its client has gone.
	// A read's wait ends when its client hangs up.
	Delay time.Duration

	// Status is answered instead, with Body and Header. An empty 500 to a create, without Apply, is the node's failed
	// insert, which its next write stores damaged.
	Status int
	Body   string
	Header http.Header
	Drop   bool // closes the connection with no answer
	Apply  bool // with Status or Drop: handles the request first

	Truncate  bool          // sends only the first half of the real body, with a matching Content-Length
	Invisible time.Duration // a create succeeds, but reads and lists miss the new object for this long
	Damage    bool          // a create is stored without settings; a producer or subscription is listed twice instead
}

type armedFault struct {
	Fault
	path    *regexp.Regexp
	matched int
}

// Inject adds a fault. The first matching fault that is not used up applies. It panics if Path does not compile.
func (n *Node) Inject(f Fault) {
	armed := &armedFault{Fault: f, path: regexp.MustCompile(f.Path)}
	n.mu.Lock()
	defer n.mu.Unlock()
	n.faults = append(n.faults, armed)
}

// ClearFaults removes every fault.
func (n *Node) ClearFaults() {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.faults = nil
}

func (n *Node) takeFault(r Request) Fault {
	for _, f := range n.faults {
		if f.Method != "" && f.Method != r.Method || !f.path.MatchString(r.Path) {
			continue
		}
		f.matched++
		if hit := f.matched - f.Skip; hit > 0 && (f.Times == 0 || hit <= f.Times) {
			return f.Fault
		}
	}
	return Fault{}
}

// preempts reports whether the request is never handled.
func (f Fault) preempts() bool { return (f.Status != 0 || f.Drop) && !f.Apply }

// distort turns the real answer into the one that is sent.
func (f Fault) distort(a *answer) *answer {
	if f.Status != 0 {
		a = empty(f.Status)
		a.body = []byte(f.Body)
		if json.Valid(a.body) {
			a.header.Set("Content-Type", jsonType)
		}
	}
	for name, values := range f.Header {
		a.header[http.CanonicalHeaderKey(name)] = values
	}
	if f.Truncate {
		a.body = a.body[:len(a.body)/2]
	}
	return a
}
