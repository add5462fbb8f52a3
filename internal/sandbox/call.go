package sandbox

import (
	"encoding/json"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/url"
	"strings"
)

const (
	maxRequestLine = 8192
	maxBodyBytes   = 30_000_000 // Kestrel's default
)

// The shipped users. Each one's name is also its password and its role.
const (
	admin    = "admin"
	readonly = "readonly"
)

// call is a request that has passed routing and authorization.
type call struct {
	Request
	route
	names  []string // the path's names, from the tenant down
	item   string   // the token key or policy id in the path
	role   string
	header http.Header
	query  url.Values
	body   []byte

	fault       Fault
	punished    bool // it overlapped with another write
	listTwice   bool
	failsInsert bool // it is a create whose row stays in the node's memory
}

// newCall does what ASP.NET does before it runs a controller, in the same order. Like every function here that
// returns a value and an answer, it refuses the request by returning an answer.
func newCall(r *http.Request, fault Fault) (*call, *answer) {
	c := &call{Request: Request{Method: r.Method, Path: escapedPath(r.URL)}, header: r.Header, fault: fault}

	// Reading the body first lets a delayed write outlive its client, and lets net/http notice a hang-up.
	if r.Body != nil {
		var err error
		c.body, err = io.ReadAll(http.MaxBytesReader(nil, r.Body, maxBodyBytes))
		if err != nil {
			return nil, empty(http.StatusBadRequest)
		}
	}
	if len(r.Method+" "+r.URL.RequestURI()+" HTTP/1.1\r\n") > maxRequestLine {
		return nil, empty(http.StatusRequestURITooLong)
	}
	if refusal := c.findRoute(); refusal != nil {
		return nil, refusal
	}
	if user, password, _ := r.BasicAuth(); user == password && (user == admin || user == readonly) {
		c.role = user
	}
	switch {
	case c.role == "" && !c.public:
		return nil, empty(http.StatusUnauthorized)
	case c.role != admin && c.isWrite():
		return nil, empty(http.StatusForbidden)
	}
	// Go drops a parameter with a bare semicolon, which ASP.NET reads as text.
	c.query, _ = url.ParseQuery(strings.ReplaceAll(r.URL.RawQuery, ";", "%3B"))
	return c, nil
}

func (c *call) isWrite() bool { return c.Method != http.MethodGet }

// description is null when it is empty or blank.
func (c *call) description() *string {
	text := c.query.Get("description")
	if strings.TrimSpace(text) == "" {
		return nil
	}
	return &text
}

// decode reads the JSON body over initial, whose values stand for omitted fields.
func decode[T any](c *call, initial T) (T, *answer) {
	mediaType, _, _ := mime.ParseMediaType(c.header.Get("Content-Type"))
	if !strings.HasSuffix(mediaType, "/json") && !strings.HasSuffix(mediaType, "+json") {
		return initial, problem(http.StatusUnsupportedMediaType, "Unsupported Media Type", nil)
	}
	if text := strings.TrimSpace(string(c.body)); text == "" || text == "null" {
		return initial, invalid("", "A non-empty request body is required.")
	}
	if err := json.Unmarshal(c.body, &initial); err != nil {
		return initial, invalid("$", err.Error())
	}
	return initial, nil
}

// enum lists the values of a .NET enum. The first is the default, and any letter case is read.
type enum []string

func (e enum) parse(text string) (string, bool) {
	for _, value := range e {
		if strings.EqualFold(value, text) {
			return value, true
		}
	}
	return "", false
}

func (e enum) fromQuery(c *call, parameter string, into *string) *answer {
	if !c.query.Has(parameter) {
		*into = e[0]
		return nil
	}
	value, known := e.parse(c.query.Get(parameter))
	if !known {
		return invalidValue(parameter, c.query.Get(parameter))
	}
	*into = value
	return nil
}

// fromBody rewrites a decoded field in the node's own letter case.
func (e enum) fromBody(field string, text *string) *answer {
	value, known := e.parse(*text)
	if !known {
		return invalid("$."+field, fmt.Sprintf("%q is not one of %s.", *text, strings.Join(e, ", ")))
	}
	*text = value
	return nil
}
