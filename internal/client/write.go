package client

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptrace"
	"sync/atomic"
	"time"
)

// slowFactor stretches the bound for a write that timed out.
const slowFactor = 3

// lockedClient is a client that holds the write lock. All writes go through one, because two at once corrupt the node.
type lockedClient struct {
	*Client
	interrupted context.Context // ends at Ctrl-C, when no further write may start
}

// withLock runs work under the write lock. Its context outlives ctx by the grace period.
func (c *Client) withLock(ctx context.Context, work func(context.Context, lockedClient) error) error {
	if err := c.lock.acquire(ctx); err != nil {
		return err
	}
	if err := c.lock.activity.awaitPending(ctx, c.timeouts.PendingWrite); err != nil {
		return errors.Join(err, c.lock.release())
	}
	graceful, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(c.timeouts.Grace, cancel) })()
	haltedBefore := c.halt.cause != nil
	err := work(graceful, lockedClient{c, ctx})
	if !haltedBefore && c.halt.cause != nil {
		completed := err == nil
		if completed {
			err = c.halt.cause
		} else if errors.Is(err, ErrHalted) {
			err = fmt.Errorf("%w. That write was stored, but the settings that need further writes were not sent", c.halt.cause)
		}
		err = &CrashError{completed, err}
	}
	return errors.Join(err, c.lock.release())
}

// write is a request that changes the node, with the read that proves it.
type write struct {
	request
	// applied reads whether the change is on the node. It is nil when no read can tell.
	applied func(context.Context) (bool, error)
	// readBackTimeout is how long an accepted write may take to show. It defaults to Timeouts.ReadBack.
	readBackTimeout time.Duration
	// parse takes the body of a success. If it fails, the answer counts as lost.
	parse func([]byte) error
	// quirk reports whether a known fault of the node explains an empty 500, which then does no harm.
	quirk func(context.Context) bool
}

// outcome is what is known of a write, also of one that failed.
type outcome struct {
	accepted  bool // the node answered with success
	uncertain bool // some attempt may have been applied without such an answer
	running   bool // it was given up, by an interrupt or a timeout, and may yet land
	// failed500 is the answer 500, after which the write is never sent again.
	failed500 error
	crashed   bool // that answer was empty
}

// send makes a write and settles it by reading. It tries again only once reading has shown, for as long
// as the write could still be running, that it did not land; and never after a 500.
func (c lockedClient) send(ctx context.Context, w write) (outcome, error) {
	if c.halt.active() {
		return outcome{}, ErrHalted
	}
	if err := c.lock.activity.setPending(true); err != nil {
		return outcome{}, err
	}
	out, err := c.attempts(ctx, w)
	if out.crashed && (w.quirk == nil || !w.quirk(ctx)) {
		err = errors.Join(err, c.halt.begin(out.failed500))
	}
	out.running = err != nil && !out.accepted && (out.running || out.uncertain && ctx.Err() != nil)
	if out.running {
		err = fmt.Errorf("%w. The write may still be running on the node", err)
	}
	return out, errors.Join(err, c.lock.activity.setPending(out.running))
}

func (c lockedClient) attempts(ctx context.Context, w write) (outcome, error) {
	var out outcome
	for attempt := 0; ; attempt++ {
		if err := c.interrupted.Err(); err != nil {
			return out, err
		}
		a, sent := c.once(ctx, w.request)
		if w.accepts(a) {
			out.accepted = true
			return out, c.confirm(ctx, w)
		}
		failed := c.failure(a)
		if a.status() == http.StatusInternalServerError {
			out.failed500, out.crashed = failed, a.crashed()
		}
		bound, uncertain, repeatable := c.classify(ctx, w, a, sent)
		out.running = sent && timedOut(a.err)
		out.uncertain = out.uncertain || uncertain
		if out.uncertain {
			applied, err := c.settle(ctx, w, bound)
			if applied {
				return out, nil
			}
			if err != nil {
				return out, fmt.Errorf("%w; checking whether it was stored: %w", failed, err)
			}
		}
		if !repeatable || attempt >= c.retries {
			return out, failed
		}
		if err := sleep(c.interrupted, c.pause(attempt, a.resp)); err != nil {
			return out, err
		}
	}
}

// accepts reports a success that can be the node's own, which a gateway's login page is not.
func (w write) accepts(a answer) bool {
	return a.status()/100 == 2 && (len(a.body) == 0 || json.Valid(a.body)) && (w.parse == nil || w.parse(a.body) == nil)
}

// once sends a request a single time, and reports whether it can have left this machine.
func (c lockedClient) once(ctx context.Context, r request) (a answer, sent bool) {
	var connected atomic.Bool
	trace := &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }}
	a = c.do(httptrace.WithClientTrace(ctx, trace), r, never)
	return a, connected.Load()
}

// classify says of a failed attempt how long to read for it, whether it may have been applied, and whether
// it may be sent again.
func (c lockedClient) classify(ctx context.Context, w write, a answer, sent bool) (bound time.Duration, uncertain, repeatable bool) {
	repeatable, _ = c.transient(ctx, a.resp, a.err)
	switch status := a.status(); {
	case !sent:
		return 0, false, repeatable
	case timedOut(a.err):
		// The likeliest of all to be running still. Only a write that can be repeated is, and much later.
		return slowFactor * c.timeouts.PendingWrite, true, a.method != http.MethodPost
	case status == 0 || status == http.StatusBadGateway || status == http.StatusGatewayTimeout:
		return c.timeouts.PendingWrite, true, repeatable // unanswered by the node, where it may still be running
	case status == http.StatusServiceUnavailable:
		return c.timeouts.ReadBack, true, repeatable // some gateways say this of a request that they did pass on
	case status >= http.StatusInternalServerError:
		return max(c.timeouts.ReadBack, w.readBackTimeout), true, false
	case status < http.StatusMultipleChoices:
		return c.timeouts.ReadBack, true, true // a success that could not be parsed
	}
	return 0, false, repeatable
}

// confirm reads back a write that the node accepted.
func (c lockedClient) confirm(ctx context.Context, w write) error {
	if w.applied == nil {
		return nil
	}
	applied, err := poll(ctx, max(w.readBackTimeout, c.timeouts.ReadBack), w.applied)
	switch {
	case err != nil:
		return fmt.Errorf("%s %s was accepted, but reading it back failed: %w", w.method, apiRoot+w.route, err)
	case !applied:
		return ErrNotStored
	}
	return nil
}

// settle reads for a write that may still be running. A failed read does not end the wait, because the
// lock must be held regardless; it is reported if it is the last.
func (c lockedClient) settle(ctx context.Context, w write, bound time.Duration) (bool, error) {
	if w.applied == nil {
		return false, sleep(ctx, bound)
	}
	// Each read has retries of its own, which must not stretch the bound without end.
	ctx, cancel := context.WithTimeout(ctx, bound+c.timeout)
	defer cancel()
	var last error
	applied, err := poll(ctx, bound, func(ctx context.Context) (applied bool, _ error) {
		applied, last = w.applied(ctx)
		return applied, nil
	})
	return applied, cmp.Or(last, err)
}

// poll asks at once, and then at growing intervals until the answer is yes or the bound has passed.
func poll(ctx context.Context, bound time.Duration, ask func(context.Context) (bool, error)) (bool, error) {
	deadline := time.Now().Add(bound)
	for pause := 10 * time.Millisecond; ; pause = min(2*pause, 500*time.Millisecond) {
		left := time.Until(deadline)
		if yes, err := ask(ctx); yes || err != nil || left <= 0 {
			return yes, err
		}
		if err := sleep(ctx, min(pause, left)); err != nil {
			return false, err
		}
	}
}
