package client

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"time"

	"github.com/hashicorp/go-cleanhttp"
	"github.com/hashicorp/go-retryablehttp"
	"github.com/hashicorp/terraform-plugin-log/tflog"
)

const (
	maxResponseBytes = 32 << 20
	// A server that asks for a longer pause gets an error instead of a run that seems to hang.
	maxRetryAfter = 2 * time.Minute
	// Enough idle connections for Terraform's default parallelism and a walk.
	idleConnections = 32
)

var errTooLarge = errors.New("the response is larger than 32 MiB")

// brokenBody is a response whose body could not be had.
type brokenBody struct {
	status int
	error
}

func (b brokenBody) Unwrap() error { return b.error }

func timedOut(err error) bool {
	slow, ok := errors.AsType[net.Error](err)
	return ok && slow.Timeout()
}

// transport signs and logs each request. It reads the whole body, so that a connection that breaks
// halfway fails like any other. Headers, queries and bodies may hold secrets and are never logged.
type transport struct {
	config
	userAgent string
	next      http.RoundTripper
}

func newHTTPClient(cfg config, userAgent string) *http.Client {
	pooled := cleanhttp.DefaultPooledTransport()
	pooled.TLSClientConfig = cfg.tls
	pooled.MaxIdleConnsPerHost = idleConnections
	return &http.Client{
		Transport:     transport{cfg, userAgent, pooled},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

func (t transport) RoundTrip(req *http.Request) (*http.Response, error) {
	// With a transport of one's own, http.Client's Timeout would cost a goroutine for each request.
	ctx, cancel := context.WithTimeout(req.Context(), t.timeout)
	defer cancel()
	req = req.Clone(ctx)
	req.Header.Set("User-Agent", t.userAgent)
	for name, values := range t.headers {
		req.Header[name] = values
	}
	req.Host = cmp.Or(t.headers.Get("Host"), req.Host)
	req.Header.Set("Accept", "application/json")
	if req.ContentLength > 0 {
		req.Header.Set("Content-Type", "application/json")
	}
	req.SetBasicAuth(t.username, t.password)

	start := time.Now()
	resp, err := t.buffered(req)
	fields := map[string]any{"method": req.Method, "path": req.URL.EscapedPath(), "duration": time.Since(start).String()}
	if err != nil {
		tflog.Debug(req.Context(), "Andy X did not answer", fields)
		return nil, err
	}
	fields["status"] = resp.StatusCode
	tflog.Debug(req.Context(), "Andy X answered", fields)
	return resp, nil
}

func (t transport) buffered(req *http.Request) (*http.Response, error) {
	resp, err := t.next.RoundTrip(req)
	if err != nil {
		return nil, err
	}
	defer func() { _ = resp.Body.Close() }()
	body, err := io.ReadAll(io.LimitReader(resp.Body, maxResponseBytes+1))
	if err != nil {
		return nil, brokenBody{resp.StatusCode, err}
	}
	if len(body) > maxResponseBytes {
		return nil, brokenBody{resp.StatusCode, errTooLarge}
	}
	whole := *resp
	whole.Body = io.NopCloser(bytes.NewReader(body))
	return &whole, nil
}

// answer is how one request ended: with a response, or with the reason why none came.
type answer struct {
	request
	resp *http.Response // nil when err is set
	body []byte
	err  error
}

// request is one call of the API.
type request struct {
	method string
	route  string // below apiRoot, escaped
	query  string
	body   []byte
	secret bool // the response may hold a secret, so no error quotes it
}

func (r request) answered(resp *http.Response, err error) answer {
	if err != nil {
		return answer{request: r, err: err}
	}
	body, err := io.ReadAll(resp.Body)
	return answer{r, resp, body, errors.Join(err, resp.Body.Close())}
}

func (a answer) status() int {
	if a.resp == nil {
		return 0
	}
	return a.resp.StatusCode
}

// do sends a request, again for as long as again says so and retries are left.
func (c *Client) do(ctx context.Context, r request, again retryablehttp.CheckRetry) answer {
	address := c.endpoint.String() + apiRoot + r.route
	if r.query != "" {
		address += "?" + r.query
	}
	req, err := retryablehttp.NewRequestWithContext(ctx, r.method, address, nil)
	if err == nil && r.body != nil {
		err = req.SetBody(r.body)
	}
	if err != nil {
		return answer{request: r, err: err}
	}
	retrying := &retryablehttp.Client{
		HTTPClient:   c.http,
		RetryMax:     c.retries,
		CheckRetry:   again,
		ErrorHandler: retryablehttp.PassthroughErrorHandler,
		Backoff: func(_, _ time.Duration, attempt int, resp *http.Response) time.Duration {
			return c.pause(attempt, resp)
		},
	}
	return r.answered(retrying.Do(req))
}

func never(context.Context, *http.Response, error) (bool, error) { return false, nil }

// transient reports whether trying again could end differently.
func (c *Client) transient(ctx context.Context, resp *http.Response, err error) (bool, error) {
	if errors.Is(err, errTooLarge) || errors.Is(err, http.ErrSchemeMismatch) {
		return false, nil
	}
	again, err := retryablehttp.DefaultRetryPolicy(ctx, resp, err)
	return again && c.pause(0, resp) <= maxRetryAfter, err
}

// pause is the wait before a retry: what Retry-After says, or else a backoff with jitter.
func (c *Client) pause(attempt int, resp *http.Response) time.Duration {
	return retryablehttp.RateLimitLinearJitterBackoff(c.timeouts.RetryWait, 3*c.timeouts.RetryWait, attempt, resp)
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}
