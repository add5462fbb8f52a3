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

// grace is how long a write in flight, and the read that confirms it, may go on after Ctrl-C.
const grace = 850 * time.Millisecond

// slowFactor stretches the bound for a write that timed out.
const slowFactor = 3

// turn is the right to write. All writes go through one, because two at once corrupt the node.
type turn struct {
	*Client
	interrupted context.Context // ends at Ctrl-C, when no further write may start
}

// exclusively runs work under the write lock. Its context outlives ctx by the grace period.
func (c *Client) exclusively(ctx context.Context, work func(context.Context, turn) error) error {
	if err := c.lock.acquire(ctx); err != nil {
		return err
	}
	if err := c.lock.activity.awaitPending(ctx, c.pace.Settle); err != nil {
		return errors.Join(err, c.lock.release())
	}
	graceful, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(grace, cancel) })()
	haltedBefore := c.halt.cause != nil
	err := work(graceful, turn{c, ctx})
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
	// landed reads whether the change is on the node. It is nil when no read can tell.
	landed func(context.Context) (bool, error)
	// patience is how long an accepted write may take to show. It defaults to Pace.Brief.
	patience time.Duration
	// parse takes the body of a success. If it fails, the answer counts as lost.
	parse func([]byte) error
	// quirk reports whether a known fault of the node explains an empty 500, which then does no harm.
	quirk func(context.Context) bool
}

// outcome is what is known of a write, also of one that failed.
type outcome struct {
	accepted bool // the node answered with success
	doubted  bool // some attempt may have been applied without such an answer
	running  bool // it was given up, by an interrupt or a timeout, and may yet land
	// failed500 is the answer 500, after which the write is never sent again.
	failed500 error
	crashed   bool // that answer was empty
}

// send makes a write and settles it by reading. It tries again only once reading has shown, for as long
// as the write could still be running, that it did not land; and never after a 500.
func (t turn) send(ctx context.Context, w write) (outcome, error) {
	if t.halt.active() {
		return outcome{}, ErrHalted
	}
	if err := t.lock.activity.setPending(true); err != nil {
		return outcome{}, err
	}
	out, err := t.attempts(ctx, w)
	if out.crashed && (w.quirk == nil || !w.quirk(ctx)) {
		err = errors.Join(err, t.halt.begin(out.failed500))
	}
	if out.running = err != nil && !out.accepted && (out.running || out.doubted && ctx.Err() != nil); out.running {
		err = fmt.Errorf("%w. The write may still be running on the node", err)
	}
	return out, errors.Join(err, t.lock.activity.setPending(out.running))
}

func (t turn) attempts(ctx context.Context, w write) (outcome, error) {
	var out outcome
	for attempt := 0; ; attempt++ {
		if err := t.interrupted.Err(); err != nil {
			return out, err
		}
		a, sent := t.once(ctx, w.request)
		if w.accepts(a) {
			out.accepted = true
			return out, t.confirm(ctx, w)
		}
		failed := t.failure(a)
		if a.status() == http.StatusInternalServerError {
			out.failed500, out.crashed = failed, a.crashed()
		}
		bound, doubtful, repeatable := t.judge(ctx, w, a, sent)
		out.running = sent && timedOut(a.err)
		if out.doubted = out.doubted || doubtful; out.doubted {
			landed, err := t.settle(ctx, w, bound)
			if landed {
				return out, nil
			}
			if err != nil {
				return out, fmt.Errorf("%w; reading what became of it: %w", failed, err)
			}
		}
		if !repeatable || attempt >= t.retries {
			return out, failed
		}
		if err := sleep(t.interrupted, t.pause(attempt, a.resp)); err != nil {
			return out, err
		}
	}
}

// accepts reports a success that can be the node's own, which a gateway's login page is not.
func (w write) accepts(a answer) bool {
	return a.status()/100 == 2 && (len(a.body) == 0 || json.Valid(a.body)) && (w.parse == nil || w.parse(a.body) == nil)
}

// once sends a request a single time, and reports whether it can have left this machine.
func (t turn) once(ctx context.Context, r request) (a answer, sent bool) {
	var connected atomic.Bool
	trace := &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }}
	a = t.do(httptrace.WithClientTrace(ctx, trace), r, never)
	return a, connected.Load()
}

// judge says of a failed attempt how long to read for it, whether it may have been applied, and whether
// it may be sent again.
func (t turn) judge(ctx context.Context, w write, a answer, sent bool) (bound time.Duration, doubtful, repeatable bool) {
	repeatable, _ = t.transient(ctx, a.resp, a.err)
	switch status := a.status(); {
	case !sent:
		return 0, false, repeatable
	case timedOut(a.err):
		// The likeliest of all to be running still. Only a write that can be repeated is, and much later.
		return slowFactor * t.pace.Settle, true, a.method != http.MethodPost
	case status == 0 || status == http.StatusBadGateway || status == http.StatusGatewayTimeout:
		return t.pace.Settle, true, repeatable // unanswered by the node, where it may still be running
	case status == http.StatusServiceUnavailable:
		return t.pace.Brief, true, repeatable // some gateways say this of a request that they did pass on
	case status >= http.StatusInternalServerError:
		return max(t.pace.Brief, w.patience), true, false
	case status < http.StatusMultipleChoices:
		return t.pace.Brief, true, true // a success that could not be parsed
	}
	return 0, false, repeatable
}

// confirm reads back a write that the node accepted.
func (t turn) confirm(ctx context.Context, w write) error {
	if w.landed == nil {
		return nil
	}
	landed, err := poll(ctx, max(w.patience, t.pace.Brief), w.landed)
	switch {
	case err != nil:
		return fmt.Errorf("%s %s was accepted, but reading it back failed: %w", w.method, apiRoot+w.route, err)
	case !landed:
		return ErrNotStored
	}
	return nil
}

// settle reads for a write that may still be running. A failed read does not end the wait, because the
// lock must be held regardless; it is reported if it is the last.
func (t turn) settle(ctx context.Context, w write, bound time.Duration) (bool, error) {
	if w.landed == nil {
		return false, sleep(ctx, bound)
	}
	// Each read has retries of its own, which must not stretch the bound without end.
	ctx, cancel := context.WithTimeout(ctx, bound+t.timeout)
	defer cancel()
	var last error
	landed, err := poll(ctx, bound, func(ctx context.Context) (landed bool, _ error) {
		landed, last = w.landed(ctx)
		return landed, nil
	})
	return landed, cmp.Or(last, err)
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
