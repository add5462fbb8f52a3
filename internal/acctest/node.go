package acctest

import (
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"strings"
	"testing"

	"terraform-provider-andyx/internal/client"
	"terraform-provider-andyx/internal/harness"
	"terraform-provider-andyx/internal/sandbox"
)

// Node is the node of one test.
type Node struct {
	*sandbox.Node // its controls; nil for a live node
	harness.RawClient
	// Tenant is a name that no earlier run has used, because a real node never frees one.
	Tenant string
	t      testing.TB
}

// AnyNode is the node in ANDYX_ENDPOINT under `make testacc`, and otherwise a v3.0.0 sandbox.
// Live tests run one at a time, because writes by hand take no lock.
func AnyNode(t *testing.T) *Node {
	t.Helper()
	if !Live() {
		return Sandbox(t, sandbox.Recorded)
	}
	settings := &tls.Config{InsecureSkipVerify: os.Getenv("ANDYX_INSECURE_SKIP_VERIFY") == "true"}
	if ca := os.Getenv("ANDYX_CA_CERTIFICATE"); ca != "" {
		settings.RootCAs = x509.NewCertPool()
		settings.RootCAs.AppendCertsFromPEM([]byte(ca))
	}
	return &Node{t: t, Tenant: freshName(), RawClient: harness.RawClient{
		Endpoint: os.Getenv("ANDYX_ENDPOINT"), Username: os.Getenv("ANDYX_USERNAME"), Password: os.Getenv("ANDYX_PASSWORD"),
		Client: &http.Client{Transport: &http.Transport{TLSClientConfig: settings}},
	}}
}

// Sandbox starts a sandbox for a test that needs its controls or a certain behaviour, and makes the test parallel.
func Sandbox(t *testing.T, behavior sandbox.Behavior) *Node {
	t.Helper()
	if Live() {
		t.Skip("needs the sandbox")
	}
	t.Parallel()
	return StartSandbox(t, behavior)
}

// StartSandbox starts a sandbox, and fails the test if anything is done to it that would harm a real node.
func StartSandbox(t testing.TB, behavior sandbox.Behavior) *Node {
	node := sandbox.New(sandbox.Options{Behavior: behavior})
	server := httptest.NewServer(node)
	t.Cleanup(func() {
		harness.Stop(server)
		for _, harm := range node.Harm() {
			t.Errorf("the node was harmed: %s", harm)
		}
	})
	// Every port gets five digits, so that a text which names the endpoint always wraps in the same places.
	address := netip.MustParseAddrPort(server.Listener.Addr().String())
	endpoint := fmt.Sprintf("%s:%05d", server.URL[:strings.LastIndex(server.URL, ":")], address.Port())
	return &Node{node, harness.RawClient{Endpoint: endpoint, Username: "admin", Password: "admin"}, freshName(), t}
}

func freshName() string { return "acc-" + strings.ToLower(rand.Text()[:10]) }

// Provider is a provider block for this node, with any further arguments.
func (n *Node) Provider(arguments ...string) string {
	if !Live() {
		arguments = append(arguments, fmt.Sprintf("endpoint = %q", n.Endpoint), `username = "admin"`, `password = "admin"`)
	}
	return "provider \"andyx\" {\n" + strings.Join(arguments, "\n") + "\n}\n"
}

// Check fails the test on an error of a control.
func (n *Node) Check(err error) {
	n.t.Helper()
	if err != nil {
		n.t.Fatal(err)
	}
}

// OutOfBand changes the node behind Terraform's back.
func (n *Node) OutOfBand(method, route, body string) []byte {
	n.t.Helper()
	answer, err := n.Must(method, route, body)
	n.Check(err)
	return answer
}

// Read decodes what a route answers.
func Read[T any](n *Node, route string) T {
	n.t.Helper()
	var value T
	n.Check(json.Unmarshal(n.OutOfBand(http.MethodGet, route, ""), &value))
	return value
}

// Exists reports whether the node serves a route.
func (n *Node) Exists(route string) bool {
	n.t.Helper()
	status, _, err := n.Do(http.MethodGet, route, "")
	n.Check(err)
	return status == http.StatusOK
}

// Holds reports how a route's answer differs from the fields of a JSON object.
func (n *Node) Holds(route, fields string) error {
	n.t.Helper()
	var want map[string]json.RawMessage
	n.Check(json.Unmarshal([]byte(fields), &want))
	got := Read[map[string]json.RawMessage](n, route)
	for name, value := range want {
		if canonical(got[name]) != canonical(value) {
			return fmt.Errorf("%s has %s = %s, want %s", route, name, got[name], value)
		}
	}
	return nil
}

func canonical(raw json.RawMessage) string {
	var text *string
	if json.Unmarshal(raw, &text) == nil && text != nil {
		return fmt.Sprintf("%q", *text)
	}
	return string(raw)
}

// Fill creates every level of each id as a connecting client would. A fifth name is a producer.
func (n *Node) Fill(ids ...string) {
	n.t.Helper()
	kinds := []sandbox.Kind{sandbox.Tenant, sandbox.Product, sandbox.Component, sandbox.Topic, sandbox.Producer}
	for _, id := range ids {
		names := strings.Split(id, "/")
		for i, name := range names {
			n.Check(n.Connect(kinds[i], strings.Join(names[:i], "/"), name))
		}
	}
}

// Writes lists the requests other than GET since the last ResetRequests, as "METHOD /route".
func (n *Node) Writes() []string {
	var writes []string
	for _, r := range n.Requests() {
		if r.Method != http.MethodGet {
			writes = append(writes, r.Method+" "+strings.TrimPrefix(r.Path, "/api/v3"))
		}
	}
	return writes
}

// Fingerprint is what the provider and the commands know this node by.
func (n *Node) Fingerprint() string {
	n.t.Helper()
	c, err := client.New(client.Options{Endpoint: n.Endpoint, Username: n.Username, Password: n.Password})
	n.Check(err)
	fingerprint, err := c.Fingerprint(n.t.Context())
	n.Check(err)
	return string(fingerprint)
}

// OtherAddress serves the sandbox at a second endpoint.
func (n *Node) OtherAddress() string {
	server := httptest.NewServer(n.Node)
	n.t.Cleanup(func() { harness.Stop(server) })
	return server.URL
}
