package sandbox

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"strconv"
)

const jsonType = "application/json; charset=utf-8"

// answer is a response that is not sent yet, so that a fault can still replace it.
type answer struct {
	status int
	header http.Header
	body   []byte
}

func empty(status int) *answer { return &answer{status: status, header: http.Header{}} }

func content(status int, contentType string, body []byte) *answer {
	return &answer{status: status, header: http.Header{"Content-Type": {contentType}}, body: body}
}

func reply[T any](status int, value T) *answer { return content(status, jsonType, encode(value)) }

func ok[T any](value T) *answer { return reply(http.StatusOK, value) }

func encode[T any](value T) json.RawMessage {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err) // every value is one of this package's plain types
	}
	return data
}

func (a *answer) send(w http.ResponseWriter) {
	maps.Copy(w.Header(), a.header)
	w.Header().Set("Content-Length", strconv.Itoa(len(a.body)))
	w.WriteHeader(a.status)
	_, _ = w.Write(a.body) // a client that has gone is not the node's concern
}

// problemDetails is how ASP.NET refuses a request before the node's own code sees it.
type problemDetails struct {
	Type    string              `json:"type"`
	Title   string              `json:"title"`
	Status  int                 `json:"status"`
	TraceID string              `json:"traceId"`
	Errors  map[string][]string `json:"errors,omitempty"`
}

func problem(status int, title string, errors map[string][]string) *answer {
	section := "6.5.1"
	if status == http.StatusUnsupportedMediaType {
		section = "6.5.13"
	}
	return reply(status, problemDetails{
		Type:    "https://tools.ietf.org/html/rfc7231#section-" + section,
		Title:   title,
		Status:  status,
		TraceID: fmt.Sprintf("00-%x-%x-00", randomBytes(16), randomBytes(8)),
		Errors:  errors,
	})
}

func invalid(field, message string) *answer {
	return problem(http.StatusBadRequest, "One or more validation errors occurred.", map[string][]string{field: {message}})
}

func invalidValue(field, value string) *answer {
	return invalid(field, fmt.Sprintf("The value '%s' is not valid.", value))
}

func randomBytes(n int) []byte {
	b := make([]byte, n)
	_, _ = rand.Read(b) // never fails
	return b
}
