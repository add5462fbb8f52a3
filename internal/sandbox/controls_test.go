package sandbox

import (
	"slices"
	"testing"
)

func TestRemoveTakesAllBelowAndItsMarks(t *testing.T) {
	f := serve(t, Options{}).populate()
	f.want(del, topic, "", 200)
	must(t, f.Remove(Product, "t/p"))
	f.want(get, producer, "", 404)
	f.wantRead(tenant+"/products", "[]")
	if f.Deleted(Topic, "t/p/c/x") {
		t.Error("the topic is still marked")
	}
}

func TestADamagedObjectHasNoSettingsAndTakesNone(t *testing.T) {
	f := serve(t, Options{}).populate()
	for _, c := range []struct {
		kind     Kind
		id, path string
		refusal  int
	}{
		{Tenant, "t", tenant, 400}, {Product, "t/p", product, 500},
		{Component, "t/p/c", component, 400}, {Topic, "t/p/c/x", topic, 400},
	} {
		must(t, f.Damage(c.kind, c.id))
		f.want(put, c.path+"/settings", "{}", c.refusal)
		f.want(get, c.path+"/settings", "", 204)
	}
	f.want(del, component, "", 400)
	f.want(del, topic, "", 200)
	f.wantHarm(0)
}

func TestDuplicateListsAnObjectTwice(t *testing.T) {
	f := serve(t, Options{}).populate()
	must(t, f.Duplicate(Topic, "t/p/c/x"))
	f.wantRead(topics, `["x","x"]`)
	f.want(get, topic+"/settings", "", 200)
}

func TestConnectCreatesWhatIsMissingWithDefaults(t *testing.T) {
	f := serve(t, Options{})
	must(t, f.Connect(Tenant, "", "t"))
	must(t, f.Connect(Product, "t", "p"))
	must(t, f.Connect(Component, "t/p", "c"))
	must(t, f.Connect(Topic, "t/p/c", "x"))
	must(t, f.Connect(Topic, "t/p/c", "x"))
	must(t, f.Connect(Producer, "t/p/c/x", "w"))
	must(t, f.Connect(Subscription, "t/p/c/x", "s"))
	f.wantRead(topics, `["x"]`)
	f.wantRead(component+"/settings", `"isTopicAutomaticCreationAllowed":true`)
	f.wantRead(topic+"/settings", `"writeBufferSizeInBytes":64000000`)
	f.wantRead(producer, `"description":"Created automatically with the client request","instanceType":"Multiple"`)
	f.wantRead(subscription, `"subscriptionType":"Unique"`)
}

func TestAProducerWithASlashIsListedButHasNoURL(t *testing.T) {
	f := serve(t, Options{}).populate()
	must(t, f.Connect(Producer, "t/p/c/x", "a/b"))
	f.wantRead(topic+"/producers", `["w","a/b"]`)
	f.want(get, topic+"/producers/a%2Fb", "", 404)
	must(t, f.Remove(Producer, "t/p/c/x/a/b"))
}

func TestControlsRefuseWhatIsNotThere(t *testing.T) {
	f := serve(t, Options{}).populate()
	for name, err := range map[string]error{
		"a missing object":      f.Remove(Topic, "t/p/c/none"),
		"too short an id":       f.Duplicate(Topic, "t/p"),
		"an unknown kind":       f.Remove("queue", "t"),
		"a producer's settings": f.Damage(Producer, "t/p/c/x/w"),
		"a missing parent":      f.Connect(Topic, "t/p/none", "x"),
		"a tenant's parent":     f.Connect(Tenant, "t", "u"),
		"a missing token":       f.PresentExpired(newGUID()),
	} {
		if err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}

func TestDeletedHoldsFromTheDeleteUntilTheNameIsReused(t *testing.T) {
	simulate(t, documented, func(t *testing.T, f *fixture) {
		marks := []bool{f.Deleted(Topic, "t/p/c/x")}
		f.want(del, topic, "", 200)
		marks = append(marks, f.Deleted(Topic, "t/p/c/x"))
		pass(deleteDelay)
		marks = append(marks, f.Deleted(Topic, "t/p/c/x"))
		f.want(post, topic, "{}", 200)
		marks = append(marks, f.Deleted(Topic, "t/p/c/x"))
		if want := []bool{false, true, true, false}; !slices.Equal(marks, want) {
			t.Errorf("got %v, want %v", marks, want)
		}
	})
}

func TestAPresentedExpiredTokenCannotBeRevokedUntilTheNextWrite(t *testing.T) {
	f := serve(t, Options{}).populate()
	key := f.issue(tenant, `{"expireDate":"2001-01-01T00:00:00Z"}`)
	path := tenant + "/tokens/" + key
	must(t, f.PresentExpired(key))
	f.wantRead(path, `"isActive":false`)
	f.want(put, path+"/revoke", "", 500)
	f.want(put, path+"/revoke", "", 500)
	f.want(put, topic, "", 200)
	f.want(put, path+"/revoke", "", 200)
}

func TestRequestsListsEscapedPathsSinceTheReset(t *testing.T) {
	f := serve(t, Options{}).populate()
	f.ResetRequests()
	f.want(post, topics+"/a%20b%2Fc?description=d", "{}", 200)
	f.want(get, tenants, "", 401, as(""))
	if want := []Request{{post, topics + "/a%20b%2Fc"}, {get, tenants}}; !slices.Equal(f.Requests(), want) {
		t.Errorf("got %v, want %v", f.Requests(), want)
	}
}

func TestAMisfiledTokenIsListedElsewhereAndStillReadByItsKey(t *testing.T) {
	f := serve(t, Options{}).populate()
	key := f.issue(tenant, `{"expireDate":"2099-01-01T00:00:00Z","roles":["Produce"]}`)
	must(t, f.MisfileToken(key, "public"))
	f.wantRead(tenants+"/public/tokens", key)
	must(t, f.MisfileToken(key, ""))
	f.wantRead(tenants+"/public/tokens", "[]")
	f.wantRead(tenant+"/tokens", "[]")
	f.wantRead(tenant+"/tokens/"+key, `"isActive":true`)
	if f.MisfileToken(key, "none") == nil || f.MisfileToken("none", "") == nil {
		t.Error("an owner or a token that does not exist was accepted")
	}
}
