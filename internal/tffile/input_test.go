package tffile

import (
	"crypto/rand"
	"errors"
	"io"
	"strings"
	"testing"
)

func TestLimitOfAPipe(t *testing.T) {
	const limit = 2*chunkSize + 1
	full := strings.Repeat("x", limit)
	if text, err := readText(strings.NewReader(full), limit); err != nil || string(text) != full {
		t.Errorf("at the limit: got %d bytes and the error %v", len(text), err)
	}
	endless := io.MultiReader(strings.NewReader(full), rand.Reader)
	if _, err := readText(endless, limit); !errors.Is(err, errTooLarge) {
		t.Errorf("without an end: got the error %v", err)
	}
}
