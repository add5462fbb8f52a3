//go:build unix

package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"strings"

	"terraform-provider-andyx/internal/harness"
	"terraform-provider-andyx/internal/sandbox"
)

// fixture is the node and the files for one size of one growthCase. It keeps its first error in err.
type fixture struct {
	node   *sandbox.Node
	server *httptest.Server
	dir    string
	files  int
	err    error
}

func newFixture() (*fixture, error) {
	dir, err := os.MkdirTemp("", "andyx-bench-")
	if err != nil {
		return nil, err
	}
	node := sandbox.New(sandbox.Options{ForgetRequests: true})
	return &fixture{node: node, server: httptest.NewServer(node), dir: dir}, nil
}

func (f *fixture) close() {
	harness.Stop(f.server)
	_ = os.RemoveAll(f.dir)
}

func (f *fixture) check(err error) { f.err = cmp.Or(f.err, err) }

var kindsByDepth = []sandbox.Kind{sandbox.Tenant, sandbox.Product, sandbox.Component, sandbox.Topic}

func kindOf(id string) sandbox.Kind { return kindsByDepth[strings.Count(id, "/")] }

// fill puts objects on the node, with the levels above them and the default settings.
func (f *fixture) fill(ids ...string) {
	for _, id := range ids {
		parent := ""
		for depth, name := range strings.Split(id, "/") {
			f.check(f.node.Connect(kindsByDepth[depth], parent, name))
			parent = path.Join(parent, name)
		}
	}
}

func (f *fixture) send(method, route, body string) []byte {
	answer, err := harness.RawClient{Endpoint: f.server.URL, Username: "admin", Password: "admin"}.Must(method, route, body)
	f.check(err)
	return answer
}

// requireToken turns authorization on for a tenant.
func (f *fixture) requireToken(tenant string) {
	f.send(http.MethodPut, harness.Route(tenant)+"/settings", `{"isAuthorizationEnabled": true, "isProductAutomaticCreationAllowed": true}`)
}

// issueTokens gives a level live tokens, and returns their resources.
func (f *fixture) issueTokens(level string, count int) []instance {
	tokens := make([]instance, count)
	for i := range tokens {
		var issued struct{ Key string }
		body := fmt.Sprintf(`{"roles": ["Produce"], "expireDate": %q, "description": ""}`, tokenExpiry)
		f.check(json.Unmarshal(f.send(http.MethodPost, harness.Route(level)+"/tokens", body), &issued))
		tokens[i] = token(level, issued.Key)
	}
	return tokens
}

// write returns the name of a new file.
func (f *fixture) write(extension string, content []byte) string {
	f.files++
	name := filepath.Join(f.dir, fmt.Sprint(f.files, extension))
	f.check(os.WriteFile(name, content, 0o600))
	return name
}

func (f *fixture) writeJSON(document object) string {
	content, err := json.Marshal(document)
	f.check(err)
	return f.write(".json", content)
}

func (f *fixture) plan(resources ...instance) string { return f.writeJSON(planOf(resources)) }

func (f *fixture) state(resources ...instance) string {
	return f.writeJSON(stateOf(fmt.Sprint("lineage-", f.files), resources))
}

func (f *fixture) policy(blocks []string) string {
	return f.write(".hcl", []byte(strings.Join(blocks, "\n")))
}
