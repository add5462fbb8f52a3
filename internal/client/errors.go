package client

import (
	"context"
	"errors"
	"fmt"

	"terraform-provider-andyx/internal/andyx"
)

// What errors.Is can tell about a failure.
var (
	ErrExists       = errors.New("exists already")
	ErrUnauthorized = errors.New("the credentials were refused")
	ErrForbidden    = errors.New("the user's role does not allow this")
	ErrNotStored    = errors.New("the node accepted the write and did not store it")
	ErrConflict     = errors.New("was changed outside Terraform after the plan was made")
	ErrNotEmpty     = errors.New("still holds")
	ErrFixed        = errors.New("cannot change under the same name")
)

// RequestError is a request that did not end as the API promises. It holds no secret.
type RequestError struct {
	Method, URL string
	Status      int    // 0 when nothing was answered
	Detail      string // the server's own words, bounded, or why none came
	Hint        string // the likely cause and the way out
	class       error
}

func (e *RequestError) Error() string {
	if e.Status == 0 {
		return fmt.Sprintf("%s %s was not answered: %s", e.Method, e.URL, e.Detail)
	}
	return fmt.Sprintf("%s %s answered %d %s", e.Method, e.URL, e.Status, e.Detail)
}

func (e *RequestError) Unwrap() error { return e.class }

// Advice says what probably caused an error and what to do about it, where the client can tell.
func Advice(err error) string {
	if orphan, ok := errors.AsType[orphanError](err); ok {
		return andyx.Paragraphs(causeAdvice(err), orphan.advice())
	}
	return causeAdvice(err)
}

func causeAdvice(err error) string {
	var failed *RequestError
	switch {
	case errors.As(err, new(*CrashError)) && errors.Is(err, andyx.ErrDamaged):
		return recovery + "\n\n" + andyx.DamageRepair.String()
	case errors.As(err, new(*CrashError)):
		return recovery
	case errors.Is(err, ErrConflict):
		return "Nothing was written to it. Plan again, and review the change against the node's current settings."
	case errors.Is(err, context.Canceled):
		return "The run was interrupted. Run it again to finish."
	case errors.Is(err, andyx.ErrDamaged):
		return andyx.DamageRepair.String()
	case errors.Is(err, ErrNotStored):
		return "This version of the node may not support the change, or something else is writing to the object. " +
			"Set the argument to the node's value, or declare the object under a new name."
	case errors.As(err, &failed):
		return failed.Hint
	}
	return ""
}

func is(path andyx.Path, class error) error { return fmt.Errorf("%s %w", path, class) }
