package client

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"terraform-provider-andyx/internal/andyx"
)

const notTheNode = "That response is not from Andy X's admin API. Check that endpoint has the right port and path. " +
	"Also check that no gateway or login page answers instead of the node, or truncates its responses."

// failure turns an answer that cannot be used into an error.
func (c *Client) failure(a answer) *RequestError {
	e := &RequestError{Method: a.method, URL: c.endpoint.String() + apiRoot + a.route, Status: a.status()}
	if a.err != nil {
		cause := a.err
		if wrapped, ok := errors.AsType[*url.Error](cause); ok {
			cause = wrapped.Err // the wrapper repeats the URL, with its query
		}
		e.Detail, e.Hint = c.redactor.Replace(cause.Error()), c.unansweredHint(a.err)
		if broken, ok := errors.AsType[brokenBody](cause); ok {
			e.Status, e.Detail = broken.status, "with a body that could not be read: "+e.Detail
		}
		if errors.Is(cause, context.Canceled) {
			e.class = context.Canceled
		}
		return e
	}
	e.Detail, e.Hint = c.words(a), c.statusHint(a)
	switch {
	case e.Status == http.StatusUnauthorized:
		e.class = ErrUnauthorized
	case e.Status == http.StatusForbidden:
		e.class = ErrForbidden
	case a.saysMissing():
		e.class = andyx.ErrMissing
	}
	return e
}

// sentence is the body when it is a JSON string, which is how the node itself words a refusal.
func (a answer) sentence() (string, bool) {
	var text *string
	if json.Unmarshal(a.body, &text) != nil || text == nil {
		return "", false
	}
	return *text, true
}

// saysMissing recognises the node's own "does not exist". The wording varies, and any other 404 comes
// from a wrong path, a gateway or an API that is switched off.
func (a answer) saysMissing() bool {
	if a.method != http.MethodGet || a.status() != http.StatusNotFound {
		return false
	}
	_, ok := a.sentence()
	return ok
}

func (c *Client) words(a answer) string {
	text, ok := a.sentence()
	switch {
	case len(a.body) == 0:
		return "with an empty body"
	case a.secret && (!ok || a.status() < http.StatusBadRequest):
		return "with a body that is not shown, because it may contain a secret"
	case !ok && bytes.Contains(a.body, []byte(`"description"`)):
		return "with a body that is not shown, because it contains a description, which may be sensitive"
	case !ok:
		text = unescaped(a.body)
	}
	if query, _ := url.ParseQuery(a.query); query.Get("description") != "" { // a gateway may repeat the URL
		text = hiding(query.Get("description")).Replace(text)
	}
	return "with " + andyx.Quote(strings.TrimSpace(c.redactor.Replace(text)))
}

// unescaped undoes the escapes that a JSON body is free to use, behind which a secret would not be found.
func unescaped(body []byte) string {
	var value any
	if json.Unmarshal(body, &value) != nil {
		return string(body)
	}
	return string(encode(value))
}

func (c *Client) statusHint(a answer) string {
	_, fromNode := a.sentence()
	switch status := a.status(); {
	case status == http.StatusUnauthorized:
		return c.credentialsHint()
	case status == http.StatusForbidden && a.method == http.MethodGet:
		return "Both the admin and the readonly role may read, so either the user has neither role or a gateway refused " +
			"the request. Check username and headers."
	case status == http.StatusForbidden:
		return "The user probably has the readonly role, which can plan but not write. Use a user with the admin role."
	case status == http.StatusNotFound && !fromNode:
		return "This 404 does not mean that the object is missing. Either endpoint has the wrong path, or the admin API is " +
			"switched off (ANDYX_EXPOSE_CONFIG_ENDPOINTS=false on the node)."
	case status == http.StatusInternalServerError && a.method != http.MethodGet:
		return "The write was not sent again. Check the logs of the node, and of any gateway in front of it."
	case c.pause(0, a.resp) > maxRetryAfter:
		return fmt.Sprintf("The server asks for a pause of %s, and the provider waits at most %s. Try again after that pause.",
			c.pause(0, a.resp).Round(time.Second), maxRetryAfter)
	case status >= http.StatusInternalServerError || status == http.StatusTooManyRequests:
		return "The node, or a gateway in front of it, is failing or overloaded. Check its log and try again, or raise max_retries."
	case status == http.StatusBadRequest && !fromNode && c.endpoint.Scheme == "http":
		return "If the port in endpoint is for HTTPS, write https://. Otherwise check that no gateway rewrites the request."
	case status >= http.StatusBadRequest:
		return ""
	case status >= http.StatusMultipleChoices:
		return c.redirectHint(a.resp)
	}
	return notTheNode
}

func (c *Client) redirectHint(resp *http.Response) string {
	const why = "Redirects are not followed, because that would send the credentials to another address. "
	to, err := resp.Location()
	if err != nil {
		return why + notTheNode
	}
	base, _, isAPI := strings.Cut(to.EscapedPath(), apiRoot+"/")
	address := to.Scheme + "://" + to.Host + c.redactor.Replace(base)
	if !isAPI {
		return fmt.Sprintf("%sThis one leads to %q, which looks like a login page. Set endpoint to the node's own "+
			"address, or set the gateway's credentials in headers.", why, address)
	}
	return fmt.Sprintf("%sIf you trust it, set endpoint to %q.", why, address)
}

func (c *Client) unansweredHint(err error) string {
	var untrusted *tls.CertificateVerificationError
	var network *net.OpError
	switch {
	case errors.As(err, new(brokenBody)) && !timedOut(err):
		return notTheNode
	case errors.Is(err, http.ErrSchemeMismatch):
		return "The endpoint uses HTTPS on an HTTP port. Write http://, or use the node's HTTPS port (6541 by default)."
	case errors.As(err, &untrusted):
		return "The server's certificate is not trusted for this address. Set ca_certificate to the certificate of its issuer, and use a " +
			"host name that the certificate lists."
	case errors.As(err, &network) && network.Op == "remote error":
		return "The server refused the TLS handshake. If it requires mutual TLS, check client_certificate and client_key."
	case timedOut(err):
		return fmt.Sprintf("The request timed out after %s. Check that the node is reachable and not overloaded, or raise "+
			"request_timeout.", c.timeout)
	}
	return "Check that the node is running, and that endpoint has its scheme, host and port (by default, 6540 for " +
		"http:// and 6541 for https://)."
}
