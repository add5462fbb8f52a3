package promise

import (
	"bytes"
	"net"
	"net/http"
	"net/http/httptest"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"terraform-provider-andyx/internal/acctest"
	"terraform-provider-andyx/internal/harness"
	"terraform-provider-andyx/internal/sandbox"
)

var sandboxKinds = []sandbox.Kind{sandbox.Tenant, sandbox.Product, sandbox.Component, sandbox.Topic, sandbox.Producer, sandbox.Subscription}

func route(id string) string {
	if kind := kindOf(id); isClient(kind) {
		return harness.Route(path.Dir(id)) + "/" + kinds[kind] + "s/" + path.Base(id)
	}
	return harness.Route(id)
}

// site is one address and one directory for all the cases of a test, so that neither ports nor files pile up.
type site struct {
	server  *httptest.Server
	dir     string
	tally   *tally
	current atomic.Pointer[node]
}

func newSite(t *testing.T) *site {
	if acctest.Live() {
		t.Skip("needs the sandbox")
	}
	s := &site{dir: t.TempDir(), tally: newTally()}
	s.server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { s.current.Load().serve(w, r) }))
	s.server.Config.ConnState = func(conn net.Conn, state http.ConnState) {
		if tcp, ok := conn.(*net.TCPConn); ok && state == http.StateNew {
			_ = tcp.SetLinger(0) // a closed connection frees its port at once
		}
	}
	s.server.Start()
	t.Cleanup(func() { harness.Stop(s.server) })
	for name, value := range map[string]string{"ENDPOINT": s.server.URL, "USERNAME": "admin", "PASSWORD": "admin", "MAX_RETRIES": "0"} {
		t.Setenv("ANDYX_"+name, value)
	}
	return s
}

// node is the sandbox of one case.
type node struct {
	*sandbox.Node
	t        testing.TB
	deletes  bool         // whether it carries a delete out
	failures atomic.Int32 // the requests that the outage has hit

	mu      sync.Mutex
	history []moment // at the start, and after each write
	peer    *peer    // nil without a cluster
}

func (s *site) start(t testing.TB, c scenario) *node {
	n := &node{Node: sandbox.New(sandbox.Options{Behavior: c.behavior}), t: t, deletes: c.behavior == sandbox.Documented}
	for _, r := range c.resources {
		if r.before != nil {
			r.seed(n)
		}
	}
	if c.publicToken != "" {
		n.issue(public, grant{description: "by hand", roles: "consume", validFor: 80}, c.publicToken)
	}
	w := n.readWorld(root)
	n.history = []moment{{w, n.readKeyring(w)}}
	if c.peer != noPeer {
		n.connectPeer(c.peer != down)
	}
	s.current.Store(n)
	t.Cleanup(s.server.CloseClientConnections)
	return n
}

// serve lets the oracle look after each write, before the writer has its answer or loses its connection.
func (n *node) serve(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodGet {
		defer n.look(r.URL.Path)
	}
	n.ServeHTTP(w, r)
}

func (n *node) look(written string) {
	var names []string
	segments := strings.Split(strings.TrimPrefix(written, "/api/v3/"), "/")
	for ; len(segments) > 1 && segments[0] != "tokens" && segments[0] != "retentions"; segments = segments[2:] {
		names = append(names, segments[1])
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	last, id := n.history[len(n.history)-1], strings.Join(names, "/")
	w := n.reread(last.world, id)
	n.history = append(n.history, moment{w, n.rereadKeyring(last.keys, w, id)})
	if n.peer != nil {
		n.peer.receive(id, slices.Contains(segments, "tokens"), last.world, w)
	}
}

// awaitDeletes returns once the node no longer serves what the oracle knows to be deleted.
func (n *node) awaitDeletes() {
	for n.deletes && len(n.readWorld(root)) > len(n.now().world) {
		time.Sleep(10 * time.Millisecond)
	}
}

func (n *node) moments() []moment {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.history
}

func (n *node) first() moment { return n.moments()[0] }

func (n *node) now() moment {
	moments := n.moments()
	return moments[len(moments)-1]
}

// call reaches the sandbox without a connection. It returns nil for an object that is not there.
// The node ignores the case of a route and a fault does not, so no fault hits these requests.
func (n *node) call(method, route string, body []byte) []byte {
	r, err := http.NewRequest(method, "/API/v3"+route, bytes.NewReader(body))
	check(n.t, err)
	r.SetBasicAuth("admin", "admin")
	r.Header.Set("Content-Type", "application/json")
	w := httptest.NewRecorder()
	n.ServeHTTP(w, r)
	if w.Code == http.StatusNotFound && method == http.MethodGet {
		return nil
	}
	if w.Code != http.StatusOK {
		n.t.Errorf("%s %s answered %d %s", method, route, w.Code, w.Body)
	}
	return w.Body.Bytes()
}

// ask gives the zero value for an object that is not there, such as one whose delete has just taken effect.
func ask[T any](n *node, route string) (value T) {
	if body := n.call(http.MethodGet, route, nil); body != nil {
		value = decode[T](n.t, body)
	}
	return value
}
