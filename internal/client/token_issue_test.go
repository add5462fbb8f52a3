package client_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"terraform-provider-andyx/internal/acctest"
	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/client"
	"terraform-provider-andyx/internal/sandbox"
)

var grant = andyx.Grant{Roles: []andyx.Role{andyx.Produce}, ExpiresAt: time.Date(2099, 1, 1, 0, 0, 0, 0, time.UTC)}

const (
	sameFields  = `{"expireDate":"2099-01-01T02:00:00+02:00","roles":["Produce"],"issuedFor":""}`
	otherFields = `{"expireDate":"2099-01-01T00:00:00Z","roles":["Consume"],"issuedFor":""}`
)

func TestALostAnswerLeavesExactlyOneLiveToken(t *testing.T) {
	for name, fault := range map[string]sandbox.Fault{
		"answer lost": {Drop: true, Apply: true}, "answer cut off": {Truncate: true},
		"gateway gave up": {Status: 504, Apply: true}, "request lost": {Drop: true},
	} {
		t.Run(name, func(t *testing.T) {
			n, node := start(t, client.Options{MaxRetries: "1"})
			want := []string{n.IssueToken(orders.ID(), sameFields)}
			stranger := make(chan string, 1)
			fault.Method, fault.Times = http.MethodPost, 1
			fault.Before = func() { stranger <- n.IssueToken(orders.ID(), otherFields) }
			n.Inject(fault)
			issued, err := node.Issue(t.Context(), orders, grant, time.Now)
			check(t, err)
			equal(t, "live keys", fmt.Sprint(n.ActiveKeys(orders.ID())), fmt.Sprint(append(want, <-stranger, issued.Key)))
		})
	}
}

func TestATokenThatLandsLateIsRevokedToo(t *testing.T) {
	n, node := start(t, client.Options{})
	n.Inject(sandbox.Fault{Method: http.MethodPost, Times: 1, Drop: true})
	n.Inject(sandbox.Fault{Method: http.MethodPost, Times: 1, Before: func() { n.IssueToken(orders.ID(), sameFields) }})
	issued, err := node.Issue(t.Context(), orders, grant, time.Now)
	check(t, err)
	equal(t, "only the one with a secret is live", slices.Equal(n.ActiveKeys(orders.ID()), []string{issued.Key}), true)
}

func TestWithSeveralCandidatesNoneIsRevoked(t *testing.T) {
	n, node := start(t, client.Options{})
	n.Inject(sandbox.Fault{Method: http.MethodPost, Times: 1, Drop: true, Apply: true, Before: func() { n.IssueToken(orders.ID(), sameFields) }})
	issued, err := node.Issue(t.Context(), orders, grant, time.Now)
	live := n.ActiveKeys(orders.ID())
	equal(t, "live tokens", len(live), 2)
	says(t, err, append(live, "none was revoked")...)
	equal(t, "key", issued.Key, "")
}

func TestATokenMadeDespiteAGateways500IsRevokedAndNotIssuedAgain(t *testing.T) {
	n, node := start(t, client.Options{})
	n.Inject(sandbox.Fault{Method: http.MethodPost, Times: 1, Status: 500, Body: "gateway", Apply: true})
	_, err := node.Issue(t.Context(), shop, grant, time.Now)
	says(t, err, "500", "the provider has revoked it")
	equal(t, "live tokens", len(n.ActiveKeys(shop.ID())), 0)
	equal(t, "writes", len(n.Writes()), 2)
}

func TestAnswersThatAreAlwaysLostLeaveNoLiveToken(t *testing.T) {
	n, node := start(t, client.Options{})
	n.Inject(sandbox.Fault{Method: http.MethodPost, Truncate: true})
	_, err := node.Issue(t.Context(), shop, grant, time.Now)
	says(t, err, "in every attempt")
	equal(t, "live tokens", len(n.ActiveKeys(shop.ID())), 0)
}

func TestAnErrorNeverQuotesAnAnswerThatMayHoldASecret(t *testing.T) {
	n, node := start(t, client.Options{MaxRetries: "0"})
	n.Inject(sandbox.Fault{Method: http.MethodPost, Status: 200, Body: `{"secret":"s3cret","key":`})
	_, err := node.Issue(t.Context(), shop, grant, time.Now)
	says(t, err, "not shown")
	equal(t, "it is quoted", strings.Contains(err.Error(), "s3cret"), false)
}

func TestAnOrphanThatCannotBeRevokedComesWithTheCommandsThatRevokeIt(t *testing.T) {
	n, node := start(t, client.Options{MaxRetries: "0"})
	n.Inject(sandbox.Fault{Method: http.MethodPost, Truncate: true})
	n.Inject(sandbox.Fault{Method: http.MethodPut, Status: http.StatusForbidden})
	_, err := node.Issue(t.Context(), shop, grant, time.Now)
	orphan := andyx.TokenID{Scope: shop, Key: n.ActiveKeys(shop.ID())[0]}
	says(t, errors.New(client.Advice(err)), orphan.HowToRevoke().String())
}

func TestAnAbandonedIssueAdvisesToLookForItsToken(t *testing.T) {
	timeouts := acctest.ShortTimeouts
	timeouts.Grace = 20 * time.Millisecond
	n, node := start(t, client.Options{Timeouts: timeouts})
	ctx, interrupt := context.WithCancel(t.Context())
	abandoned := make(chan struct{})
	n.Inject(sandbox.Fault{Method: http.MethodPost, Before: func() { interrupt(); <-abandoned }})
	_, err := node.Issue(ctx, orders, grant, time.Now)
	close(abandoned)
	says(t, errors.New(client.Advice(err)), "may have issued the token", orders.ID(), "drift --quick --allow-missing --scope=", "2099-01-01T00:00:00Z", "interrupted")
}
