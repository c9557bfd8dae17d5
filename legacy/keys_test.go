package legacy_test

import (
	"strings"
	"testing"

	"github.com/skillcue/skillcue/legacy"
)

func TestKeyMeant(t *testing.T) {
	for written, want := range map[string]string{
		"Trigger_Scope": "trigger-scope", "applyto": "paths", "keywords": "triggers", "colour": "",
	} {
		if got := legacy.KeyMeant(written).Name; got != want {
			t.Errorf("KeyMeant(%q) = %q, want %q", written, got, want)
		}
	}
}

func TestIsSpecName(t *testing.T) {
	for name, want := range map[string]bool{
		"a": true, "pdf-2-text": true, strings.Repeat("a", 64): true,
		"": false, "-a": false, "a-": false, "a--b": false, "aBc": false, "a b": false, "a\n": false,
		strings.Repeat("a", 65): false,
	} {
		if got := legacy.IsSpecName(name); got != want {
			t.Errorf("IsSpecName(%q) = %v", name, got)
		}
	}
}
