package client_test

import (
	"fmt"
	"sync"
	"testing"
	"time"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/client"
	"terraform-provider-andyx/internal/sandbox"
)

// awaitReads holds the matching reads until this many are in the node at once. It returns the most that ever were.
func awaitReads(t *testing.T, node *sandbox.Node, route string, count int) (peak func() int) {
	var mu sync.Mutex
	var held, most int
	reached := make(chan struct{})
	release := sync.OnceFunc(func() { close(reached) })
	giveUp := time.AfterFunc(20*time.Second, release) // only so that a failure ends
	t.Cleanup(func() { giveUp.Stop() })
	node.Inject(sandbox.Fault{Path: route, Before: func() {
		mu.Lock()
		if held++; held == count {
			time.AfterFunc(50*time.Millisecond, release) // lets a read too many arrive
		}
		most = max(most, held)
		mu.Unlock()
		<-reached
		mu.Lock()
		held--
		mu.Unlock()
	}})
	return func() int {
		mu.Lock()
		defer mu.Unlock()
		return most
	}
}

var wholeWalk = client.WalkOptions{List: andyx.Kinds, Read: andyx.Kinds, Tokens: true}

func TestAWalkReadsALevelItsTokensAndItsChildrenSideBySide(t *testing.T) {
	n, node := start(t, client.Options{})
	peak := awaitReads(t, n.Node, "/components/orders", 3)
	_, err := node.Walk(t.Context(), []andyx.Path{shop}, wholeWalk)
	check(t, err)
	equal(t, "reads of one component at once", peak(), 3)
}

func TestAWalkHasEightReadsInFlightAndNoMore(t *testing.T) {
	n, node := start(t, client.Options{})
	for i := range 20 {
		n.Fill(fmt.Sprintf("%s/c%d/topic", shop.ID(), i))
	}
	peak := awaitReads(t, n.Node, "/components/", 8)
	found, err := node.Walk(t.Context(), []andyx.Path{shop}, wholeWalk)
	check(t, err)
	equal(t, "topics", len(found.Of(andyx.Topic)), 20)
	equal(t, "reads at once", peak(), 8)
}

func TestASnapshotFindsEachOfSeveralScopesInOneList(t *testing.T) {
	n, node := start(t, client.Options{})
	n.Fill("default/shop/twice", "default/shop/unasked")
	check(t, n.Duplicate(sandbox.Component, "default/shop/twice"))
	twice, absent := mustPath(andyx.Component, "default/shop/twice"), mustPath(andyx.Component, "default/shop/absent")
	found, err := node.Snapshot(t.Context(), []andyx.Path{absent, orders, twice}, client.WalkOptions{})
	check(t, err)
	equal(t, "paths", fmt.Sprint(found.Paths), fmt.Sprint(append(orders.Lineage(), twice)))
	equal(t, "damaged", len(found.Damaged), 1)
	says(t, found.Damaged[twice], "lists it 2 times")
}
