package mework

import "testing"

func TestLineValue(t *testing.T) {
	for src, want := range map[string]string{
		"k: one\n  two\n\n  three\nother: x": "one two\nthree",
		"k:\n  'quoted'\n":                   "quoted",
		"k: >\n  a\n    kept\n  b\n":         "a\n  kept\nb",
		"k: |2-\n    deep\n  flat\n":         "  deep\nflat",
		"k: first\nk:\n":                     "",
	} {
		if got := lineValue(src, "k"); got != want {
			t.Errorf("%q: got %q, want %q", src, got, want)
		}
	}
}
