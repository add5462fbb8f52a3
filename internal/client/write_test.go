package client_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"testing"
	"time"

	"terraform-provider-andyx/internal/acctest"
	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/client"
	"terraform-provider-andyx/internal/harness"
	"terraform-provider-andyx/internal/sandbox"
)

func TestACreateIsSettledByReading(t *testing.T) {
	for name, c := range map[string]struct {
		fault  sandbox.Fault
		writes int
	}{
		"answer lost":        {sandbox.Fault{Drop: true, Apply: true}, 1},
		"request lost":       {sandbox.Fault{Drop: true}, 2},
		"a gateway's 500":    {sandbox.Fault{Status: 500, Body: "gateway", Apply: true}, 1},
		"504 and whole":      {sandbox.Fault{Status: 504, Apply: true}, 1},
		"500 and invisible":  {sandbox.Fault{Status: 500, Body: "gateway", Apply: true, Invisible: 100 * time.Millisecond}, 1},
		"a login page":       {sandbox.Fault{Status: 200, Body: "<html>"}, 2},
		"503":                {sandbox.Fault{Status: 503}, 2},
		"briefly invisible":  {sandbox.Fault{Invisible: 100 * time.Millisecond}, 1},
		"lost and invisible": {sandbox.Fault{Drop: true, Apply: true, Invisible: 100 * time.Millisecond}, 1},
	} {
		t.Run(name, func(t *testing.T) {
			n, node := start(t, client.Options{})
			c.fault.Method, c.fault.Times = http.MethodPost, 1
			n.Inject(c.fault)
			created, err := node.Create(t.Context(), placed, describe("mine"))
			check(t, err)
			equal(t, "origin", created.Origin, client.Created)
			equal(t, "writes", len(n.Writes()), c.writes)
			check(t, n.Holds(harness.Route(placed.ID()), `{"description":"mine"}`))
		})
	}
}

func TestAClientThatGetsThereFirstKeepsItsObject(t *testing.T) {
	for name, fault := range map[string]sandbox.Fault{"answered": {}, "answer lost": {Drop: true, Apply: true}} {
		t.Run(name, func(t *testing.T) {
			n, node := start(t, client.Options{})
			fault.Method, fault.Before = http.MethodPost, func() { n.Fill(placed.ID()) }
			n.Inject(fault)
			created, err := node.Create(t.Context(), placed, describe("mine"))
			equal(t, "exists", errors.Is(err, client.ErrExists), true)
			equal(t, "origin", created.Origin, client.NotCreated)
			equal(t, "writes", len(n.Writes()), 1)
		})
	}
}

func TestACreateThatCannotBeReadBackIsKept(t *testing.T) {
	n, node := start(t, client.Options{})
	n.Inject(sandbox.Fault{Method: http.MethodPost, Drop: true, Apply: true, Before: func() { n.Inject(sandbox.Fault{Status: 401}) }})
	created, err := node.Create(t.Context(), placed, asIs)
	says(t, err, "not answered", "checking whether it was stored", "401")
	equal(t, "origin", created.Origin, client.Created)
	equal(t, "writes", len(n.Writes()), 1)
}

// The sandbox fails the test if the second write arrives while the first still runs.
func TestTheLockIsHeldWhileAnUnansweredWriteStillRuns(t *testing.T) {
	timeouts := acctest.ShortTimeouts
	timeouts.PendingWrite = time.Minute
	n, node := start(t, client.Options{RequestTimeout: "300ms", Timeouts: timeouts})
	var second sync.WaitGroup
	n.Inject(sandbox.Fault{Method: http.MethodPost, Times: 1, Delay: time.Second, Before: func() {
		second.Go(func() {
			if _, err := update(t.Context(), connect(t, client.Options{Endpoint: n.Endpoint}), shop, describe("new")); err != nil {
				t.Error(err)
			}
		})
	}})
	_, err := node.Create(t.Context(), placed, asIs)
	check(t, err)
	second.Wait()
	equal(t, "writes", len(n.Writes()), 2)
}

func TestAHarmfulNameIsNeverSent(t *testing.T) {
	n, node := start(t, client.Options{})
	_, err := node.Create(t.Context(), mustPath(andyx.Topic, "default/shop/orders/a;b"), asIs)
	says(t, err, "starting again")
	equal(t, "requests", len(n.Requests()), 0)
}

func TestADeleteNeedsTheNodesOwnAnswer(t *testing.T) {
	n, node := start(t, client.Options{})
	n.Inject(sandbox.Fault{Method: http.MethodDelete, Times: 1, Status: 200, Body: "<html>Log in"})
	result, err := node.Delete(t.Context(), orders)
	check(t, err)
	equal(t, "result", result, client.StillServed)
	equal(t, "marked as deleted", n.Deleted(sandbox.Component, orders.ID()), true)
}

func TestChangingRetentionNeverDeletesWhatBothRetentionsKeep(t *testing.T) {
	var all []andyx.Retention
	for _, soft := range []andyx.OptionalTTL{{}, andyx.Keep(20), andyx.Keep(40)} {
		for _, hard := range []andyx.OptionalTTL{{}, andyx.Keep(40), andyx.Keep(60)} {
			all = append(all, andyx.Retention{Soft: soft, Hard: hard})
		}
	}
	parent := acctest.TTLs{acctest.Hard: 5}
	deletes := func(own acctest.TTLs, age int64, consumed bool) bool {
		if len(own) == 0 {
			own = parent
		}
		soft, hasSoft := own[acctest.Soft]
		hard, hasHard := own[acctest.Hard]
		return hasHard && age > hard || consumed && hasSoft && age > soft
	}
	n, node := start(t, client.Options{})
	n.SetTTLs(shop.ID(), parent)
	var mu sync.Mutex
	var passed []acctest.TTLs
	for _, method := range []string{http.MethodPost, http.MethodPut, http.MethodDelete} {
		n.Inject(sandbox.Fault{Method: method, Before: func() {
			mu.Lock()
			defer mu.Unlock()
			passed = append(passed, n.TTLs(orders.ID()))
		}})
	}
	var current andyx.Retention
	set := func(r andyx.Retention) (end acctest.TTLs, onTheWay []acctest.TTLs) {
		seen, err := node.Update(t.Context(), orders, andyx.Settings{Retention: current}, andyx.Settings{Retention: r})
		current = r
		check(t, err)
		equal(t, "retention", seen.Retention, r)
		mu.Lock()
		defer mu.Unlock()
		onTheWay, passed = passed, nil
		return n.TTLs(orders.ID()), onTheWay
	}
	for _, from := range all {
		for _, to := range all {
			old, _ := set(from)
			next, onTheWay := set(to)
			equal(t, fmt.Sprint("writes were seen from ", from, " to ", to), len(onTheWay) > 0, from != to)
			for _, between := range onTheWay {
				for _, age := range []int64{10, 30, 50, 70} {
					for _, consumed := range []bool{true, false} {
						if deletes(between, age, consumed) && !deletes(old, age, consumed) && !deletes(next, age, consumed) {
							t.Errorf("from %v to %v passes through %v", old, next, between)
						}
					}
				}
			}
		}
	}
}

func TestAnInterruptLetsTheWriteInFlightFinishAndStartsNoOther(t *testing.T) {
	n, node := start(t, client.Options{})
	ctx, interrupt := context.WithCancel(t.Context())
	n.Inject(sandbox.Fault{Method: http.MethodPost, Before: interrupt, Delay: 20 * time.Millisecond})
	created, err := node.Create(ctx, mustPath(andyx.Tenant, "new"), andyx.Patch{andyx.SettingHardTTL: andyx.Keep(60)})
	says(t, err, "interrupted")
	equal(t, "origin", created.Origin, client.Created)
	equal(t, "was read back", created.CreatedAt.IsZero(), false)
	equal(t, "writes", len(n.Writes()), 1)
}

// Each wait would otherwise outlast the test.
func TestAnInterruptEndsEveryWait(t *testing.T) {
	for name, fault := range map[string]sandbox.Fault{
		"to retry a read":    {Method: http.MethodGet, Status: 429},
		"to retry a write":   {Method: http.MethodPut, Status: 429},
		"for a lost write":   {Method: http.MethodPut, Drop: true},
		"for a slow reading": {Method: http.MethodGet, Delay: time.Hour},
	} {
		t.Run(name, func(t *testing.T) {
			n, node := start(t, client.Options{RequestTimeout: "1h", Timeouts: client.Timeouts{RetryWait: 40 * time.Second, PendingWrite: time.Hour, Grace: 100 * time.Millisecond}})
			ctx, interrupt := context.WithCancel(t.Context())
			queued := make(chan error)
			fault.Times, fault.Before = 1, func() {
				go func() {
					_, err := update(ctx, node, orders, asIs)
					queued <- err
				}()
				time.AfterFunc(20*time.Millisecond, interrupt)
			}
			n.Inject(fault)
			_, err := update(ctx, node, shop, describe("new"))
			says(t, err, "interrupted")
			says(t, <-queued, "interrupted", "write lock")
		})
	}
}

// The sandbox fails the test if the second run writes while the abandoned write still runs.
func TestTheNextRunWaitsForAWriteThatAnInterruptAbandoned(t *testing.T) {
	timeouts := acctest.ShortTimeouts
	timeouts.Grace = 20 * time.Millisecond
	n, node := start(t, client.Options{Timeouts: timeouts})
	ctx, interrupt := context.WithCancel(t.Context())
	abandoned := make(chan struct{})
	n.Inject(sandbox.Fault{Method: http.MethodPost, Before: func() { interrupt(); <-abandoned }, Delay: 200 * time.Millisecond})
	created, err := node.Create(ctx, placed, asIs)
	close(abandoned)
	says(t, err, "interrupted")
	equal(t, "origin", created.Origin, client.Created)

	timeouts.PendingWrite = 3 * time.Second
	_, err = update(t.Context(), connect(t, client.Options{Endpoint: n.Endpoint, Timeouts: timeouts}), shop, describe("new"))
	check(t, err)
}

func TestASettingThatDoesNotStickHoldsBackNoOther(t *testing.T) {
	_, node := start(t, client.Options{})
	seen, err := update(t.Context(), node, orders, andyx.Patch{andyx.SettingDescription: andyx.Text("new"), andyx.SettingHardTTL: andyx.Keep(60)})
	equal(t, "error", fmt.Sprint(err), `the node accepted the write and did not store it. These changes are missing: description`)
	equal(t, "hard TTL", seen.Retention.Hard, andyx.Keep(60))
}

func TestAnAdoptionThatCannotWorkWritesNothing(t *testing.T) {
	n, node := start(t, client.Options{AdoptExisting: "true"})
	_, err := node.Create(t.Context(), shop, andyx.Patch{andyx.SettingAuthorization: andyx.Flag(true), andyx.SettingComponentAutoCreation: andyx.Flag(false)})
	says(t, err, "accept and ignore", "component_auto_creation")
	_, err = node.Create(t.Context(), orders, andyx.Patch{andyx.SettingAuthorization: andyx.Flag(true), andyx.SettingDescription: andyx.Text("new")})
	says(t, err, "cannot change under the same name", "description")
	equal(t, "writes", len(n.Writes()), 0)
}

func TestADecomposedDescriptionReadsAsTerraformKeepsIt(t *testing.T) {
	n, node := start(t, client.Options{})
	n.OutOfBand(http.MethodPut, harness.Route(shop.ID())+"?description=e%CC%81", "")
	o, err := node.Get(t.Context(), shop)
	check(t, err)
	equal(t, "description", o.Description, "\u00e9")
}

func TestACreateThatMayStillBeRunningIsKeptAndNotSentAgain(t *testing.T) {
	timeouts := acctest.ShortTimeouts
	timeouts.PendingWrite = 20 * time.Millisecond
	n, node := start(t, client.Options{RequestTimeout: "300ms", Timeouts: timeouts})
	abandoned := make(chan struct{})
	n.Inject(sandbox.Fault{Method: http.MethodPost, Before: func() { <-abandoned }, Delay: 200 * time.Millisecond})
	created, err := node.Create(t.Context(), placed, asIs)
	close(abandoned)
	says(t, err, "may still be running", "The next refresh checks whether it exists")
	equal(t, "origin", created.Origin, client.Created)

	timeouts.PendingWrite = 3 * time.Second
	next := connect(t, client.Options{Endpoint: n.Endpoint, Timeouts: timeouts})
	check(t, next.AwaitPendingWrite(t.Context()))
	_, err = next.Get(t.Context(), placed)
	check(t, err)
	equal(t, "writes", len(n.Writes()), 1)
}

func TestAWritesErrorSaysHowFarItGot(t *testing.T) {
	n, node := start(t, client.Options{})
	n.Inject(sandbox.Fault{Method: http.MethodPut, Status: 200, Body: "<html>Log in"})
	_, err := update(t.Context(), node, shop, describe("new"))
	says(t, err, `200 with "<html>Log in"`, "login page")

	n.ClearFaults()
	n.Inject(sandbox.Fault{Method: http.MethodPut, Before: func() { n.Inject(sandbox.Fault{Status: 401}) }})
	_, err = update(t.Context(), node, shop, describe("new"))
	says(t, err, "PUT /api/v3/tenants/default/products/shop was accepted", "401")
}
