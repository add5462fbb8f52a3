package andyx

import "testing"

func TestEqualJSONIsEqualInItsNumbersToo(t *testing.T) {
	for _, c := range []struct {
		a, b  string
		equal bool
	}{
		{`{"version": 1.0}`, `{"version":1}`, true},
		{`[{"a": [1.50, 1E3, -0.0, 25e-3, -10]}]`, `[{"a":[1.5,1000,0,0.025,-1e+1]}]`, true},
		{`[1e999999999]`, `[10e999999998]`, true},
		{`[1]`, `[10]`, false},
		{`[1]`, `[-1]`, false},
		{`[1]`, `["1"]`, false},
		{`["1.0"]`, `["1"]`, false},
		{`[9007199254740993]`, `[9007199254740992]`, false},
		{`[1e99999999999999999999]`, `[2e99999999999999999999]`, false},
		{`1.0`, `1`, false},
	} {
		if got := NormalizeJSON(c.a) == NormalizeJSON(c.b); got != c.equal {
			t.Errorf("%s and %s are equal: %t, want %t", c.a, c.b, got, c.equal)
		}
	}
}
