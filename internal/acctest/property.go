package acctest

import (
	"testing"

	"pgregory.net/rapid"
)

type inProperty struct {
	*testing.T
	property *rapid.T
}

// InProperty makes a failure fail the property, so that rapid can shrink it.
func InProperty(t *testing.T, property *rapid.T) testing.TB { return inProperty{t, property} }

func (p inProperty) Fatal(args ...any)                 { p.property.Fatal(args...) }
func (p inProperty) Fatalf(format string, args ...any) { p.property.Fatalf(format, args...) }
func (p inProperty) Errorf(format string, args ...any) { p.property.Errorf(format, args...) }
func (p inProperty) Cleanup(f func())                  { p.property.Cleanup(f) }
