package sandbox

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

const (
	get, post, put, del = http.MethodGet, http.MethodPost, http.MethodPut, http.MethodDelete

	tenants      = "/api/v3/tenants"
	tenant       = tenants + "/t"
	product      = tenant + "/products/p"
	component    = product + "/components/c"
	topics       = component + "/topics"
	topic        = topics + "/x"
	producer     = topic + "/producers/w"
	subscription = topic + "/subscriptions/s"
)

type fixture struct {
	*Node
	t      *testing.T
	url    string
	client *http.Client
}

type response struct {
	status int
	header http.Header
	body   string
}

// serve puts a node behind a real server.
func serve(t *testing.T, opts Options) *fixture {
	t.Helper()
	node := New(opts)
	server := httptest.NewServer(node)
	t.Cleanup(server.Close)
	return &fixture{node, t, server.URL, server.Client()}
}

// direct calls a node without a network, so that a test can run on synctest's clock.
func direct(t *testing.T, opts Options) *fixture {
	t.Helper()
	node := New(opts)
	return &fixture{node, t, "http://node", &http.Client{Transport: inProcess{node}}}
}

type inProcess struct{ node *Node }

func (p inProcess) RoundTrip(r *http.Request) (*http.Response, error) {
	recorder := httptest.NewRecorder()
	p.node.ServeHTTP(recorder, r)
	if err := r.Context().Err(); err != nil {
		return nil, err
	}
	return recorder.Result(), nil
}

// populate creates one object of each kind.
func (f *fixture) populate() *fixture {
	f.t.Helper()
	for _, path := range []string{tenant, product, component, topic, producer, subscription} {
		f.want(post, path, "{}", 200)
	}
	return f
}

func (f *fixture) try(ctx context.Context, method, path, body string, edits ...func(*http.Request)) (response, error) {
	r, err := http.NewRequestWithContext(ctx, method, f.url+path, strings.NewReader(body))
	if err != nil {
		return response{}, err
	}
	r.SetBasicAuth("admin", "admin")
	r.Header.Set("Accept", "application/json")
	if body != "" {
		r.Header.Set("Content-Type", "application/json")
	}
	for _, edit := range edits {
		edit(r)
	}
	got, err := f.client.Do(r)
	if err != nil {
		return response{}, err
	}
	defer func() { _ = got.Body.Close() }()
	data, err := io.ReadAll(got.Body)
	return response{got.StatusCode, got.Header, string(data)}, err
}

func (f *fixture) do(method, path, body string, edits ...func(*http.Request)) response {
	f.t.Helper()
	got, err := f.try(f.t.Context(), method, path, body, edits...)
	if err != nil {
		f.t.Errorf("%s %s: %v", method, path, err)
	}
	return got
}

// want checks an answer's status and returns its body.
func (f *fixture) want(method, path, body string, status int, edits ...func(*http.Request)) string {
	f.t.Helper()
	got := f.do(method, path, body, edits...)
	if got.status != status {
		f.t.Errorf("%s %.200s: got %d %s, want %d", method, path, got.status, got.body, status)
	}
	return got.body
}

// wantRead checks that a read succeeds and that its body holds the fragment.
func (f *fixture) wantRead(path, fragment string) {
	f.t.Helper()
	if body := f.want(get, path, "", 200); !strings.Contains(body, fragment) {
		f.t.Errorf("GET %s: got %s, want it to hold %s", path, body, fragment)
	}
}

func (f *fixture) wantHarm(count int) {
	f.t.Helper()
	if harm := f.Harm(); len(harm) != count {
		f.t.Errorf("got harm %q, want %d lines", harm, count)
	}
}

// issue creates a token and returns its key.
func (f *fixture) issue(owner, body string) string {
	f.t.Helper()
	return follow(f.t, f.want(post, owner+"/tokens", body, 200), "/key")
}

// simulate runs a test against a populated node on a fake clock, which moves only when every goroutine waits.
func simulate(t *testing.T, opts Options, test func(*testing.T, *fixture)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) { test(t, direct(t, opts).populate()) })
}

// pass moves the fake clock on, and lets what was due finish.
func pass(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

func parse[T any](t *testing.T, text string) T {
	t.Helper()
	var value T
	must(t, json.Unmarshal([]byte(text), &value))
	return value
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
