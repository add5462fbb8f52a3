package sandbox

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
)

type step struct {
	Method, Path, Auth string
	Request, Response  json.RawMessage
	Status             int
	ContentType        string `json:"content_type"`
	Capture            map[string]string
}

func TestAnswersAsTheRecordedNodeDid(t *testing.T) {
	files, err := filepath.Glob("testdata/recordings/*.json")
	if err != nil || len(files) == 0 {
		t.Fatalf("no recordings: %v", err)
	}
	f := serve(t, Options{})
	captured := map[string]string{}
	for _, file := range files {
		data, err := os.ReadFile(file)
		must(t, err)
		for i, s := range parse[[]step](t, string(data)) {
			for name, value := range captured {
				s.Path = strings.ReplaceAll(s.Path, "{{"+name+"}}", value)
			}
			got := f.do(s.Method, s.Path, string(s.Request), as(s.Auth))
			if got.status != s.Status || got.header.Get("Content-Type") != s.ContentType ||
				!reflect.DeepEqual(stable(t, got.body), stable(t, string(s.Response))) {
				t.Fatalf("%s step %d: %s %.200s\n got %d %s %s\nwant %d %s %s", file, i, s.Method, s.Path,
					got.status, got.header.Get("Content-Type"), got.body, s.Status, s.ContentType, s.Response)
			}
			for name, pointer := range s.Capture {
				captured[name] = follow(t, got.body, pointer)
			}
		}
	}
	f.wantHarm(0)
}

func as(auth string) func(*http.Request) {
	return func(r *http.Request) {
		r.Header.Del("Authorization")
		if user, password, found := strings.Cut(auth, ":"); found {
			r.SetBasicAuth(user, password)
		}
	}
}

var volatile = []string{"id", "key", "secret", "traceId", "createdDate", "updatedDate", "issuedDate"}

// stable parses a body, and replaces each value that differs between runs with its type.
func stable(t *testing.T, body string) any {
	t.Helper()
	if body == "" {
		return "no body"
	}
	value := parse[any](t, body)
	mask(value)
	return value
}

func mask(value any) {
	switch v := value.(type) {
	case []any:
		for _, item := range v {
			mask(item)
		}
	case map[string]any:
		for name, field := range v {
			if slices.Contains(volatile, name) {
				v[name] = fmt.Sprintf("%T", field)
			}
			mask(field)
		}
	}
}

// follow returns the value at a JSON pointer, without its quotes.
func follow(t *testing.T, body, pointer string) string {
	t.Helper()
	for _, part := range strings.Split(pointer, "/")[1:] {
		if i, err := strconv.Atoi(part); err == nil {
			body = string(parse[[]json.RawMessage](t, body)[i])
		} else {
			body = string(parse[map[string]json.RawMessage](t, body)[part])
		}
	}
	return strings.Trim(body, `"`)
}
