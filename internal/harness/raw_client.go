package harness

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
)

// RawClient calls the admin API as an operator with curl would, sharing no code with the provider.
type RawClient struct {
	Endpoint, Username, Password string
	Client                       *http.Client // http.DefaultClient when nil
}

// Route is the API's route for an id of up to four names.
func Route(id string) string {
	var route string
	for i, name := range strings.Split(id, "/") {
		route += "/" + []string{"tenants", "products", "components", "topics"}[i] + "/" + url.PathEscape(name)
	}
	return route
}

// Do sends one request, and returns the status and the body.
func (h RawClient) Do(method, route, body string) (int, []byte, error) {
	base := strings.TrimSuffix(strings.TrimRight(h.Endpoint, "/"), "/api/v3")
	req, err := http.NewRequest(method, base+"/api/v3"+route, strings.NewReader(body))
	if err != nil {
		return 0, nil, err
	}
	req.SetBasicAuth(h.Username, h.Password)
	req.Header.Set("Accept", "application/json")
	if body != "" {
		req.Header.Set("Content-Type", "application/json")
	}
	resp, err := cmp.Or(h.Client, http.DefaultClient).Do(req)
	if err != nil {
		return 0, nil, err
	}
	defer func() { _ = resp.Body.Close() }()
	answer, err := io.ReadAll(resp.Body)
	return resp.StatusCode, answer, err
}

// Must is Do for a request that has to be answered with 200.
func (h RawClient) Must(method, route, body string) ([]byte, error) {
	status, answer, err := h.Do(method, route, body)
	if err == nil && status != http.StatusOK {
		err = fmt.Errorf("%s %s answered %d %s", method, route, status, answer)
	}
	return answer, err
}
