package client_test

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"terraform-provider-andyx/internal/acctest"
	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/client"
	"terraform-provider-andyx/internal/harness"
	"terraform-provider-andyx/internal/sandbox"
)

func TestOnlyTheNodesOwnWordsProveMissing(t *testing.T) {
	for name, c := range map[string]struct {
		fault sandbox.Fault
		says  []string
	}{
		"5xx":            {sandbox.Fault{Status: 502, Body: "upstream down"}, []string{`502 with "upstream down"`, "gateway"}},
		"timeout":        {sandbox.Fault{Delay: time.Hour}, []string{"not answered", "raise request_timeout"}},
		"dropped":        {sandbox.Fault{Drop: true}, []string{"not answered", "node is running"}},
		"empty 404":      {sandbox.Fault{Status: 404}, []string{"404 with an empty body", "wrong path", "switched off"}},
		"HTML 404":       {sandbox.Fault{Status: 404, Body: "<h1>Not Found</h1>"}, []string{"<h1>Not Found</h1>", "wrong path"}},
		"JSON 404":       {sandbox.Fault{Status: 404, Body: `{"message":"no route"}`}, []string{"no route", "wrong path"}},
		"null 404":       {sandbox.Fault{Status: 404, Body: "null"}, []string{"wrong path"}},
		"HTML 200":       {sandbox.Fault{Status: 200, Body: "<html>Log in"}, []string{"200", "login page"}},
		"cut-off JSON":   {sandbox.Fault{Truncate: true}, []string{"200", "truncates its responses"}},
		"foreign head":   {sandbox.Fault{Status: 200, Body: "{}"}, []string{"does not describe"}},
		"empty settings": {sandbox.Fault{Path: "/settings$", Status: 200, Body: "{}"}, []string{"lacks a usable isAuthorizationEnabled"}},
		"null TTLs":      {sandbox.Fault{Path: "/retentions$", Status: 200, Body: "null"}, []string{"not a list"}},
		"cut-off body":   {sandbox.Fault{Status: 200, Body: "{", Header: http.Header{"Content-Length": {"99"}}}, []string{"answered 200", "truncates its responses"}},
		"too large":      {sandbox.Fault{Status: 200, Body: strings.Repeat(" ", 32<<20+1)}, []string{"larger than 32 MiB"}},
		"long words":     {sandbox.Fault{Status: 500, Body: strings.Repeat("x", 9000)}, []string{`xxx"...`}},
	} {
		t.Run(name, func(t *testing.T) {
			options := client.Options{MaxRetries: "1"}
			if c.fault.Delay > 0 {
				options.RequestTimeout, options.MaxRetries = "300ms", "8" // on a busy machine, the last read needs them
			}
			n, node := start(t, options)
			n.Inject(c.fault)
			_, err := node.Get(t.Context(), shop)
			says(t, err, append(c.says, "GET "+n.Endpoint+"/api/v3/tenants/default/products/shop")...)
			equal(t, "reads as missing", errors.Is(err, andyx.ErrMissing), false)
			equal(t, "is bounded", len(err.Error()) < 600, true)

			n.ClearFaults()
			_, err = node.Get(t.Context(), shop)
			check(t, err) // the failure was not remembered
		})
	}
}

func TestErrorsAreTyped(t *testing.T) {
	n, node := start(t, client.Options{})
	_, missing := node.Get(t.Context(), placed)
	_, exists := node.Create(t.Context(), shop, asIs)
	_, unauthorized := connect(t, client.Options{Endpoint: n.Endpoint, Password: "wrong"}).Get(t.Context(), shop)
	_, forbidden := connect(t, client.Options{Endpoint: n.Endpoint, Username: "readonly", Password: "readonly"}).Create(t.Context(), placed, asIs)
	for want, got := range map[error]error{
		andyx.ErrMissing: missing, client.ErrExists: exists, client.ErrUnauthorized: unauthorized, client.ErrForbidden: forbidden,
	} {
		if !errors.Is(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
	says(t, unauthorized, "401", "password is wrong")
	says(t, forbidden, "403", "readonly role")
}

func TestReadsRetryUpToTheLimit(t *testing.T) {
	n, node := start(t, client.Options{MaxRetries: "2"})
	n.Inject(sandbox.Fault{Status: 500, Times: 5})
	_, err := node.Version(t.Context())
	says(t, err, "500")
	equal(t, "requests", len(n.Requests()), 3)
	version, err := node.Version(t.Context())
	check(t, err)
	equal(t, "version", version, "v3.0.0")
}

func TestRetryAfterIsHonoured(t *testing.T) {
	for _, method := range []string{http.MethodGet, http.MethodPut} {
		t.Run(method, func(t *testing.T) {
			n, node := start(t, client.Options{})
			n.Inject(sandbox.Fault{Method: method, Times: 1, Status: 429, Header: http.Header{"Retry-After": {"1"}}})
			began := time.Now()
			_, err := update(t.Context(), node, shop, describe("new"))
			check(t, err)
			equal(t, "waited as asked", time.Since(began) >= time.Second, true)

			n.Inject(sandbox.Fault{Method: method, Status: 429, Header: http.Header{"Retry-After": {"86400"}}})
			_, err = update(t.Context(), node, orders, andyx.Patch{andyx.SettingAuthorization: andyx.Flag(true)})
			says(t, err, "429", "a pause of 24h0m0s")
		})
	}
}

func TestConcurrentReadersShareOneRequestUntilAWrite(t *testing.T) {
	n, node := start(t, client.Options{})
	n.Inject(sandbox.Fault{Delay: 10 * time.Millisecond})
	var readers sync.WaitGroup
	for range 20 {
		readers.Go(func() {
			if _, err := node.Chain(t.Context(), orders); err != nil {
				t.Error(err)
			}
		})
	}
	readers.Wait()
	equal(t, "requests for three levels", len(n.Requests()), 9)

	_, err := update(t.Context(), node, shop, describe("new"))
	check(t, err)
	n.ResetRequests()
	chain, err := node.Chain(t.Context(), orders)
	check(t, err)
	equal(t, "description", chain[1].Description, "new")
	equal(t, "requests for the level that was written", len(n.Requests()), 3)
}

func TestAReaderThatGivesUpDoesNotFailAnother(t *testing.T) {
	n, node := start(t, client.Options{})
	impatient, giveUp := context.WithCancel(t.Context())
	other := make(chan error)
	n.Inject(sandbox.Fault{Times: 1, Delay: time.Hour, Before: func() {
		go func() {
			_, err := node.Get(t.Context(), shop)
			other <- err
		}()
		time.AfterFunc(20*time.Millisecond, giveUp)
	}})
	_, err := node.Get(impatient, shop)
	equal(t, "cancelled", errors.Is(err, context.Canceled), true)
	check(t, <-other)
}

func TestAWriteByAnotherAliasIsSeen(t *testing.T) {
	n, node := start(t, client.Options{})
	other := connect(t, client.Options{Endpoint: n.Endpoint})
	for _, change := range [][2]string{{"", "one"}, {"one", "two"}} {
		want := change[1]
		_, err := other.Update(t.Context(), shop, andyx.Settings{Description: change[0]}, andyx.Settings{Description: want})
		check(t, err)
		o, err := node.Get(t.Context(), shop)
		check(t, err)
		equal(t, "description", o.Description, want)
		time.Sleep(20 * time.Millisecond) // a file's time moves in ticks
	}
}

func TestASecretIsHiddenBehindJSONEscapesToo(t *testing.T) {
	n, node := start(t, client.Options{Headers: map[string]string{"X-Key": "ab+cd/<key>", "X-Version": "1"}})
	n.Inject(sandbox.Fault{Status: 400, Body: `{"code":1,"got":"ab\u002Bcd\/<key>"}`})
	_, err := node.Version(t.Context())
	says(t, err, `{\"code\":1,\"got\":\"***\"}`)
}

func TestAReadThatBeganBeforeAWriteIsNotKeptAfterIt(t *testing.T) {
	n, _ := start(t, client.Options{})
	var once sync.Once
	var node *client.Client
	// The answer to the first read is computed, and then held back until a write has finished.
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		answer, first := httptest.NewRecorder(), false
		n.ServeHTTP(answer, r)
		if once.Do(func() { first = true }); first {
			if _, err := update(r.Context(), node, shop, describe("new")); err != nil {
				t.Error(err)
			}
		}
		w.WriteHeader(answer.Code)
		_, _ = w.Write(answer.Body.Bytes())
	}))
	defer harness.Stop(server)
	node = connect(t, client.Options{Endpoint: server.URL})
	for _, want := range []string{"", "new"} {
		o, err := node.Get(t.Context(), shop)
		check(t, err)
		equal(t, "description", o.Description, want)
	}
}

func TestASecretIsHiddenHoweverMuchOfItIsPercentEncoded(t *testing.T) {
	n, node := start(t, client.Options{Headers: map[string]string{"X-Key": "Bearer ab+cd/é="}})
	for _, echo := range []string{"Bearer%20ab%2Bcd/%C3%A9%3D", "Bearer+ab%2bcd%2f%c3%a9=", "ab%252Bcd/é%253D"} {
		n.ClearFaults()
		n.Inject(sandbox.Fault{Status: 400, Body: "got " + echo + " here"})
		_, err := node.Version(t.Context())
		says(t, err, "got *** here")
	}
}

func TestEachSandboxHasAFingerprintOfItsOwnThatANewTenantKeeps(t *testing.T) {
	first, second := acctest.StartSandbox(t, sandbox.Recorded), acctest.StartSandbox(t, sandbox.Recorded)
	before := first.Fingerprint()
	first.Fill("a")
	equal(t, "the fingerprint", first.Fingerprint(), before)
	equal(t, "the two are the same", second.Fingerprint() == before, false)
}
