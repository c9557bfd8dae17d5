package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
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

func TestPublishNeverOverwrites(t *testing.T) {
	dir := t.TempDir()
	file, folder, taken := filepath.Join(dir, "file"), filepath.Join(dir, "folder"), filepath.Join(dir, "taken")
	err := errors.Join(Create(file, strings.NewReader("new"), 0o644), os.Mkdir(folder, 0o755), Create(taken, strings.NewReader("old"), 0o644))
	if err != nil {
		t.Fatal(err)
	}
	for _, staged := range []string{file, folder} {
		if err := Publish(staged, taken); !errors.Is(err, fs.ErrExist) {
			t.Errorf("publishing %s over a file: %v", staged, err)
		}
		if err := Publish(staged, staged+"-moved"); err != nil {
			t.Error(err)
		}
		if _, err := os.Lstat(staged); err == nil {
			t.Errorf("%s is still there", staged)
		}
	}
	if got, _ := os.ReadFile(taken); string(got) != "old" {
		t.Errorf("the file in the way now holds %q", got)
	}
}
