package format

import (
	"slices"
	"testing"

	"terraform-provider-andyx/internal/andyx"
)

func TestReportTellsALevelsOwnTokenFromInheritedOnes(t *testing.T) {
	product, _ := andyx.ParsePath(andyx.Product, "prod/shop")
	chain := andyx.Chain{{Path: product.Parent()}, {Path: product}}
	chain[0].Authorization, chain[1].Authorization = true, true
	want := []fact{inheritedFact("kept for ever"), inheritedFact(`needs a token of "prod"`), ownFact("needs its own token"), problemFact("tenant inactive")}
	if got := levelFacts(product, chain); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
