package sandbox

import (
	"net/http"
	"testing"
)

func TestActivitiesListConnectedProducersAndEverySubscription(t *testing.T) {
	f := direct(t, Options{}).populate()
	check := func(producers, subscriptions string) {
		t.Helper()
		for route, want := range map[string]string{"producers": producers, "subscriptions": subscriptions} {
			got := f.want(get, "/api/v3/activities/"+route, "", 200, func(r *http.Request) { r.SetBasicAuth(readonly, readonly) })
			if got != want {
				t.Errorf("%s: got %s, want %s", route, got, want)
			}
		}
	}
	const idle = `[{"name":"s","location":"t/p/c/x","isActive":false}]`
	check(`[]`, idle)

	must(t, f.SetConnected(Producer, "t/p/c/x/w", true))
	must(t, f.SetConnected(Subscription, "t/p/c/x/s", true))
	check(`[{"key":null,"tenant":"t","name":"w","location":"t/p/c/x","isActive":true,"instancesCount":1}]`,
		`[{"name":"s","location":"t/p/c/x","isActive":true}]`)

	must(t, f.SetConnected(Producer, "t/p/c/x/w", false))
	must(t, f.SetConnected(Subscription, "t/p/c/x/s", false))
	f.want(del, subscription, "", 200)
	check(`[]`, idle)
}

func TestOnlyAProducerOrSubscriptionThatExistsCanBeConnected(t *testing.T) {
	f := direct(t, Options{}).populate()
	for kind, id := range map[Kind]string{Topic: "t/p/c/x", Producer: "t/p/c/x/absent"} {
		if f.SetConnected(kind, id, true) == nil {
			t.Errorf("the %s %q was connected", kind, id)
		}
	}
}
