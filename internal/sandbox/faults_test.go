package sandbox

import (
	"context"
	"net/http"
	"testing"
	"time"
)

func TestTheFirstMatchingFaultThatIsNotUsedUpApplies(t *testing.T) {
	f := serve(t, Options{}).populate()
	f.Inject(Fault{Method: put, Status: 501})
	f.Inject(Fault{Path: "/topics/x$", Skip: 1, Times: 2, Status: 502})
	f.want(get, topics, "", 200)
	f.want(get, topic+"?query=ignored", "", 200)
	f.Inject(Fault{Status: 503})
	for _, status := range []int{502, 502, 503, 503} {
		f.want(get, topic, "", status)
	}
	f.ClearFaults()
	f.want(get, topic, "", 200)
}

func TestAFaultAnswersWithItsOwnBodyAndHeader(t *testing.T) {
	f := serve(t, Options{})
	f.Inject(Fault{Status: 429, Body: `"later"`, Header: http.Header{"Retry-After": {"3"}}})
	got := f.do(get, tenants, "")
	if got.status != 429 || got.body != `"later"` || got.header.Get("Retry-After") != "3" ||
		got.header.Get("Content-Type") != jsonType {
		t.Errorf("got %+v", got)
	}
}

func TestAFailedWriteIsStoredOnlyWithApply(t *testing.T) {
	for name, c := range map[string]struct {
		fault    Fault
		settings int
	}{
		"status":                 {Fault{Status: 503}, 404},
		"status and apply":       {Fault{Status: 500, Apply: true}, 200},
		"status, apply, damage":  {Fault{Status: 500, Apply: true, Damage: true}, 204},
		"drop":                   {Fault{Drop: true}, 404},
		"drop and apply":         {Fault{Drop: true, Apply: true}, 200},
		"damage behind a 200 OK": {Fault{Damage: true}, 204},
	} {
		t.Run(name, func(t *testing.T) {
			f := serve(t, Options{})
			c.fault.Times = 1
			f.Inject(c.fault)
			got, err := f.try(t.Context(), post, tenant, "{}")
			if (err != nil) != c.fault.Drop || err == nil && got.status != max(c.fault.Status, 200) {
				t.Errorf("got %d, %v", got.status, err)
			}
			f.want(get, tenant+"/settings", "", c.settings)
			f.want(post, tenants+"/next", "{}", 200)
			f.wantHarm(0)
		})
	}
}

func TestBeforeMayUseTheNodeWithoutOverlapping(t *testing.T) {
	f := serve(t, Options{})
	f.Inject(Fault{Times: 1, Before: func() { f.want(post, tenant, "{}", 200) }})
	f.want(post, tenant, "{}", 400)
	f.wantHarm(0)
}

func TestTruncateSendsHalfTheBodyAsIfItWereWhole(t *testing.T) {
	f := serve(t, Options{})
	f.Inject(Fault{Truncate: true})
	if body := f.want(get, tenants, "", 200); body != `["default","pu` {
		t.Errorf("got %s", body)
	}
}

func TestAnInvisibleObjectIsMissedByReadsForAWhile(t *testing.T) {
	simulate(t, Options{}, func(_ *testing.T, f *fixture) {
		f.Inject(Fault{Times: 1, Invisible: time.Minute})
		f.want(post, topics+"/new", "{}", 200)
		f.want(get, topics+"/new", "", 404)
		f.wantRead(topics, `["x"]`)
		f.want(post, topics+"/new", "{}", 400)
		pass(time.Minute)
		f.want(get, topics+"/new", "", 200)
		f.wantRead(topics, `["x","new"]`)
	})
}

func TestADelayedReadEndsWhenItsClientHangsUp(t *testing.T) {
	simulate(t, Options{}, func(t *testing.T, f *fixture) {
		f.Inject(Fault{Delay: time.Hour})
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		start := time.Now()
		if _, err := f.try(ctx, get, tenants, ""); err == nil || time.Since(start) != time.Second {
			t.Errorf("got %v after %s on the fake clock", err, time.Since(start))
		}
	})
}
