package review

import (
	"strings"
	"testing"
	"time"

	"terraform-provider-andyx/internal/andyx"
	"terraform-provider-andyx/internal/finding"
)

func TestAFactThatWasNotReadIsAnErrorAndNoPass(t *testing.T) {
	tenant, err := andyx.ParsePath(andyx.Tenant, "t")
	if err != nil {
		t.Fatal(err)
	}
	gate := NewGate(NewMemory(), time.Now)
	forgetful := check{Rule: Destroyed, Find: func(p *pass) []finding.Finding {
		return []finding.Finding{{Topics: p.topicsIn(tenant)}}
	}}
	judge := func(c check) error {
		_, err := gate.judge(t.Context(), newReader(gate.node, newChangeSet(), time.Now()), &pass{}, []check{c}, nil)
		return err
	}
	if err := judge(forgetful); err == nil || !strings.Contains(err.Error(), "was not read") {
		t.Errorf("got %v", err)
	}
	forgetful.Needs = need(func(*pass) needs { return needs{topics: []andyx.Path{tenant}} })
	if err := judge(forgetful); err != nil {
		t.Error(err)
	}
}
