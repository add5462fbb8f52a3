package sandbox

import (
	"context"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// whileWriting runs test while the creation of the topic "slow" is in flight.
func (f *fixture) whileWriting(test func()) {
	f.Inject(Fault{Path: "/slow$", Times: 1, Delay: time.Minute})
	go f.want(post, topics+"/slow", "{}", 200)
	synctest.Wait()
	test()
	pass(time.Hour)
}

func TestAnOverlappingWriteFailsAndIsStoredDamaged(t *testing.T) {
	var log strings.Builder
	simulate(t, Options{Log: &log}, func(t *testing.T, f *fixture) {
		f.whileWriting(func() {
			if body := f.want(post, topics+"/a", "{}", 500); body != "" {
				t.Errorf("got the body %s", body)
			}
			f.want(post, topics+"/b", "{}", 500)
			f.want(post, topic+"/producers/v", "", 500)
			f.want(put, topic+"?description=stored", "", 500)
		})
		f.wantRead(topics, `["x","a","b","b","slow"]`)
		f.wantRead(topic+"/producers", `["w","v","v"]`)
		f.wantRead(topic, `"description":"stored"`)
		f.want(get, topics+"/a/settings", "", 204)
		f.want(put, topics+"/a/settings", "{}", 400)
		f.want(get, topics+"/slow/settings", "", 200)
		f.wantHarm(4)
		if want := strings.Join(f.Harm(), "\n") + "\n"; log.String() != want {
			t.Errorf("logged %q, want %q", log.String(), want)
		}
	})
}

func TestWritesSentTogetherOverlapWithoutAnyDelay(t *testing.T) {
	simulate(t, Options{}, func(_ *testing.T, f *fixture) {
		go f.do(post, topics+"/a", "{}")
		go f.do(post, topics+"/b", "{}")
		pass(time.Second)
		f.wantHarm(1)
	})
}

func TestDocumentedNodeNotesAnOverlapButDoesNotPunishIt(t *testing.T) {
	simulate(t, documented, func(_ *testing.T, f *fixture) {
		f.whileWriting(func() { f.want(post, topics+"/a", "{}", 200) })
		f.want(get, topics+"/a/settings", "", 200)
		f.wantHarm(1)
	})
}

func TestReadsAndUnauthorizedWritesOverlapWithNothing(t *testing.T) {
	simulate(t, Options{}, func(_ *testing.T, f *fixture) {
		f.whileWriting(func() {
			f.want(get, topics+"/slow", "", 404)
			f.want(post, topics+"/a", "{}", 403, as("readonly:readonly"))
		})
		f.wantHarm(0)
	})
}

func TestOneWriterBesideAReaderDoesNoHarm(t *testing.T) {
	f := serve(t, Options{}).populate()
	finished := make(chan struct{})
	go func() {
		defer close(finished)
		for range 100 {
			f.want(get, topics, "", 200)
		}
	}()
	for i := range 100 {
		f.want(post, topics+"/"+strconv.Itoa(i), "{}", 200)
	}
	<-finished
	f.wantHarm(0)
}

func TestAWriteOutlivesItsClient(t *testing.T) {
	simulate(t, Options{}, func(t *testing.T, f *fixture) {
		f.Inject(Fault{Times: 1, Delay: time.Minute})
		ctx, hangUp := context.WithCancel(t.Context())
		go func() { _, _ = f.try(ctx, post, topics+"/abandoned", "{}") }()
		synctest.Wait()
		hangUp()
		f.want(post, topics+"/next", "{}", 500)
		pass(time.Hour)
		f.want(get, topics+"/abandoned/settings", "", 200)
	})
}

func TestLatencySlowsReadsAndWrites(t *testing.T) {
	simulate(t, Options{Latency: time.Second}, func(t *testing.T, f *fixture) {
		start := time.Now()
		f.want(get, topic, "", 200)
		f.want(put, topic, "", 200)
		if took := time.Since(start); took != 2*time.Second+minWriteTime {
			t.Errorf("took %s on the fake clock", took)
		}
	})
}

func TestAHarmfulNameFailsAndIsStored(t *testing.T) {
	long := func(n int) string { return strings.Repeat("n", n) }
	for name, c := range map[string]struct {
		kind    Kind
		names   []string
		harmful bool
	}{
		"semicolon in a topic":        {Topic, []string{"t", "p", "c", "a;b"}, true},
		"a topic named tokens":        {Topic, []string{"t", "p", "c", "tokens"}, true},
		"a component named tokens":    {Component, []string{"t", "p", "tokens"}, false},
		"semicolon above a topic":     {Topic, []string{"a;b", "p", "c", "x"}, true},
		"semicolon in a subscription": {Subscription, []string{"t", "p", "c", "x", "a;b"}, true},
		"semicolon in a producer":     {Producer, []string{"t", "p", "c", "x", "a;b"}, false},
		"topic of 240 bytes":          {Topic, []string{"t", "p", "c", long(240)}, true},
		"tenant of 256 bytes":         {Tenant, []string{long(256)}, true},
		"four levels of 100":          {Topic, []string{long(100), long(100), long(100), long(100)}, true},
		"128 bytes in an id of 255":   {Topic, []string{long(122), "p", "c", long(128)}, false},
	} {
		for _, behavior := range []Behavior{Recorded, Documented} {
			t.Run(name+" on "+string(behavior), func(t *testing.T) {
				f := serve(t, Options{Behavior: behavior})
				path, status, harm := "/api/v3", 200, 0
				for i, kind := range lineages[c.kind] {
					path += "/" + string(kind) + "s/" + c.names[i]
					if kind == c.kind && c.harmful {
						harm = 1
						if behavior == Recorded {
							status = 500
						}
					}
					f.want(post, path, "{}", status)
				}
				f.want(get, path, "", 200)
				f.wantHarm(harm)
			})
		}
	}
}

func TestTheNextWriteStoresAFailedInsertUnlessTheNodeRestarts(t *testing.T) {
	for name, c := range map[string]struct {
		restart      bool
		next, listed string
		harm         int
	}{
		"another write":   {false, "b", `["x","b","a"]`, 1},
		"the same create": {false, "a", `["x","a","a"]`, 1},
		"after a restart": {true, "a", `["x","a"]`, 0},
	} {
		t.Run(name, func(t *testing.T) {
			f := serve(t, Options{}).populate()
			f.Inject(Fault{Times: 1, Status: 500})
			f.want(post, topics+"/a", "{}", 500)
			f.want(get, topics+"/a", "", 404)
			if c.restart {
				f.Restart()
			}
			f.want(post, topics+"/"+c.next, "{}", 200)
			f.wantRead(topics, c.listed)
			f.wantHarm(c.harm)
		})
	}
}
