package atomicfile

import (
	"os"
	"path/filepath"
	"testing"
)

func TestReplaceLeavesOnlyTheNewFile(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "a")
	for _, content := range []string{"first, and longer", "second"} {
		if err := Replace(path, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
		got, _ := os.ReadFile(path)
		if entries, _ := os.ReadDir(dir); string(got) != content || len(entries) != 1 {
			t.Errorf("got %q among %v, want %q alone", got, entries, content)
		}
	}
}
