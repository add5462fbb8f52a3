package sandbox

import (
	"net/http"
	"strings"
	"testing"
)

func TestWordsOfTheRoutesWorkAsNames(t *testing.T) {
	f := serve(t, Options{})
	for _, name := range []string{"settings", "delete", "products", "logs", "retentions", "activate", "topics"} {
		path := "/api/v3"
		for _, kind := range lineages[Producer] {
			path += "/" + string(kind) + "s/" + name
			f.want(get, path, "", 404)
			f.want(post, path, "{}", 200)
			f.wantRead(path, `"name":"`+name+`"`)
		}
	}
}

func TestAnEscapedSlashStaysEscapedInTheName(t *testing.T) {
	f := serve(t, Options{}).populate()
	f.want(post, topics+"/a%2Fb%20%22c%5C", "{}", 200)
	f.wantRead(topics, `"a%2Fb \"c\\"`)
	f.want(get, topics+"/a%252Fb%20%22c%5C", "", 200)
}

func TestDotSegmentsGoToAnotherRoute(t *testing.T) {
	f := serve(t, Options{}).populate()
	f.wantRead(topics+"/.", `["x"]`)
	f.wantRead(topics+"/%2E%2E", `"name":"c"`)
	f.want(post, topics+"/%2e", "{}", 405)
	f.want(get, "/../..", "", 404)
}

func TestEveryRouteNamesItsFirstMissingAncestor(t *testing.T) {
	f := serve(t, Options{}).populate()
	for _, r := range routes {
		path := "/" + strings.Join(r.pattern, "/")
		path = strings.Replace(path, "tokens/"+itemSegment, "tokens/"+newGUID(), 1)
		path = strings.Replace(path, itemSegment, "1", 1)
		for i := 0; i < r.kind.depth()-1; i++ {
			body := f.want(r.method, strings.ReplaceAll(path, nameSegment, "none"), "{}", 404)
			if want := `"` + string(lineages[r.kind][i]) + " none "; !strings.HasPrefix(strings.ToLower(body), want) {
				t.Errorf("%s %s: got %s, want it to start with %s", r.method, path, body, want)
			}
			path = strings.Replace(path, nameSegment, []string{"t", "p", "c", "x"}[i], 1)
		}
	}
}

func TestRefusedRequestsStoreNothing(t *testing.T) {
	f := serve(t, Options{}).populate()
	const fresh = topics + "/fresh"
	f.want(post, fresh, "{}", 401, as(""))
	f.want(post, fresh, "{}", 401, as("admin:readonly"))
	f.want(post, fresh, "{}", 403, as("readonly:readonly"))
	f.want(post, fresh, "{}", 415, func(r *http.Request) { r.Header.Set("Content-Type", "text/plain") })
	f.want(post, fresh+"?description="+strings.Repeat("x", 8192), "{}", 414)
	f.want(http.MethodPatch, fresh, "{}", 405)
	for _, body := range []string{"{", "null", `{"maxWriteBufferNumber":"many"}`, `{"maxWriteBufferNumber":2147483648}`} {
		f.want(post, fresh, body, 400)
	}
	f.want(get, fresh, "", 404, as("readonly:readonly"))
}

func TestTheVersionProvesNoLogin(t *testing.T) {
	serve(t, Options{}).want(get, "/api/v3/node/version", "", 200, as("admin:wrong"))
}

func TestTheRoleIsPlainTextWithoutTheAcceptHeader(t *testing.T) {
	got := serve(t, Options{}).do(get, "/api/v3/node/users/role", "", func(r *http.Request) { r.Header.Del("Accept") })
	if got.body != "admin" || got.header.Get("Content-Type") != "text/plain; charset=utf-8" {
		t.Errorf("got %+v", got)
	}
}

func TestADescriptionMayHoldABareSemicolon(t *testing.T) {
	f := serve(t, Options{}).populate()
	f.want(put, topic+"?description=a;b+c", "", 200)
	f.wantRead(topic, `"description":"a;b c"`)
}

func TestAProducerAndASubscriptionMayShareAName(t *testing.T) {
	f := serve(t, Options{}).populate()
	f.want(post, topic+"/subscriptions/w?subscriptionType=failover", "", 200)
	f.wantRead(topic+"/producers", `["w"]`)
	f.wantRead(topic+"/subscriptions", `{"name":"w","type":"Failover"}`)
}

func TestAPolicyIsReachedOnlyThroughItsOwner(t *testing.T) {
	f := serve(t, Options{}).populate()
	f.want(post, tenant+"/retentions", `{"type":"NO_TTL"}`, 400)
	f.want(post, tenant+"/retentions", "{}", 200)
	f.want(del, tenants+"/default/retentions/1", "", 400)
	f.want(del, tenant+"/retentions/one", "", 400)
	f.wantRead(tenant+"/retentions", `"id":1,"name":null,"type":"SOFT_TTL","timeToLiveInMinutes":0`)
}

func TestATokenIsStoredAsSent(t *testing.T) {
	f := serve(t, Options{}).populate()
	for sent, want := range map[string]string{
		`{"expireDate":"2099-01-01T12:00:00.123456789-05:30"}`: `"expireDate":"2099-01-01T12:00:00.1234567-05:30"`,
		`{"roles":["Consume","Produce","Consume"]}`:            `"roles":["Consume","Produce","Consume"]`,
		`{"roles":[]}`:        `"roles":[]`,
		`{}`:                  `"roles":null`,
		`{"description":" "}`: `"description":" "`,
		`{"issuedFor":""}`:    `"issuedFor":""`,
	} {
		f.wantRead(component+"/tokens/"+f.issue(component, sent), want)
	}
	f.want(post, component+"/tokens", `{"roles":["Admin"]}`, 400)
	f.want(post, component+"/tokens", `{"expireDate":"soon"}`, 400)
}

func TestATokenKeyIsAGUIDOfItsOwnLevel(t *testing.T) {
	f := serve(t, Options{}).populate()
	key := f.issue(tenant, "{}")
	f.want(get, tenants+"/default/tokens/"+strings.ToUpper(key), "", 200)
	f.wantRead(tenants+"/default/tokens", "[]")
	f.want(get, product+"/tokens/"+key, "", 404)
	f.want(get, tenant+"/tokens/not-a-guid", "", 400)
	f.want(put, tenant+"/tokens/not-a-guid/revoke", "", 400)
}
