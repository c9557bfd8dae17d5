package fspath

import (
	"os"
	"path/filepath"
	"testing"
)

func TestRel(t *testing.T) {
	for _, c := range []struct {
		dir, path, rel string
		inside         bool
	}{
		{"/repo", "/repo", ".", true},
		{"/repo/", "/repo/a/b", "a/b", true},
		{"/", "/repo", "repo", true},
		{"/repo", "/repo/..a", "..a", true},
		{"/repo", "/repo/a/../b", "b", true},
		{"/repo", "/repo-private/key", "", false},
		{"/repo", "/repo/../key", "", false},
		{"/repo/a", "/repo", "", false},
		{"/repo", "a", "", false},
		{"", "a", "", false},
	} {
		rel, inside := Rel(filepath.FromSlash(c.dir), filepath.FromSlash(c.path))
		if rel != c.rel || inside != c.inside || Within(c.dir, c.path) != c.inside {
			t.Errorf("Rel(%q, %q) = %q, %v; want %q, %v", c.dir, c.path, rel, inside, c.rel, c.inside)
		}
	}
}

func TestRealKeepsWhatDoesNotExist(t *testing.T) {
	root := Real(t.TempDir())
	if err := os.MkdirAll(filepath.Join(root, "target", "inner"), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink("target", filepath.Join(root, "link")); err != nil {
		t.Skip("no links here:", err)
	}
	for path, want := range map[string]string{
		"link": "target", "link/inner": "target/inner", "link/new": "target/new",
		"link/a/b/c": "target/a/b/c", "none/link": "none/link",
	} {
		if got := Real(filepath.Join(root, path)); got != filepath.Join(root, want) {
			t.Errorf("Real(%s) = %s, want %s", path, got, want)
		}
	}
}
