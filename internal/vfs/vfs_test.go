package vfs

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/skillcue/skillcue/internal/fspath"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// describe returns every answer about a path below root.
func describe(f *FS, root, name string) string {
	path := filepath.Join(root, name)
	kind := func(info fs.FileInfo, err error) string {
		if err != nil {
			return fmt.Sprint("absent: ", errors.Is(err, fs.ErrNotExist))
		}
		return info.Mode().Type().String()
	}
	data, _ := f.ReadFile(path)
	entries, _ := f.ReadDir(path)
	answers := fmt.Sprintln(kind(f.Stat(path)), kind(f.Lstat(path)), f.Real(path), string(data), entries)
	return strings.ReplaceAll(answers, root, "")
}

// change makes one change to the disk below root and, if the disk takes it, the same to f below over.
func change(t *testing.T, random *rand.Rand, names []string, root string, f *FS, over string) {
	t.Helper()
	name := names[random.IntN(len(names))]
	path, shown := filepath.Join(root, name), filepath.Join(over, name)
	if os.MkdirAll(filepath.Dir(path), 0o755) != nil {
		return
	}
	_, unreachable := os.Stat(path)
	_, absence := os.Lstat(path)
	text := fmt.Sprint(random.Int())
	target := filepath.FromSlash([]string{"a", "b", "a/b", "../a", "b/../a"}[random.IntN(5)])
	staysInside := strings.Contains(fspath.From(root, fspath.Real(filepath.Dir(path)))+"/", "a/")
	switch kind := random.IntN(3); {
	case kind == 0 && absence == nil:
		must(t, os.RemoveAll(path))
		f.Remove(shown)
	case kind == 1 && absence != nil && (staysInside || !strings.Contains(target, "..")):
		must(t, os.Symlink(target, path))
		must(t, f.Link(shown, target))
	case (absence != nil || unreachable == nil) && os.WriteFile(path, []byte(text), 0o644) == nil:
		must(t, f.Write(shown, text))
	}
}

// An overlay answers as a disk with the same changes does, and a reader that is not stale was told the truth.
func TestChangesAgreeWithTheDisk(t *testing.T) {
	if filepath.Separator != '/' {
		t.Skip("Windows has other rules for links")
	}
	names := strings.Fields("a b a/a a/b b/a b/b a/a/a a/a/b a/b/a b/a/b")
	for seed := range uint64(20) {
		root, over := fspath.Real(t.TempDir()), fspath.Real(t.TempDir())
		for _, dir := range []string{root, over} { // both start alike
			random := rand.New(rand.NewPCG(seed, 0))
			for range 6 {
				change(t, random, names, dir, new(FS), dir)
			}
		}
		f, random := new(FS), rand.New(rand.NewPCG(seed, 1))
		untouched := describe(nil, over, "a") + describe(nil, over, "b")
		for step := range 12 {
			readers, told := map[string]*FS{}, map[string]string{}
			for _, name := range names {
				readers[name] = f.Traced()
				told[name] = describe(readers[name], over, name)
			}
			change(t, random, names, root, f, over)
			for _, name := range names {
				got, want := describe(f, over, name), describe(nil, root, name)
				if got != want {
					t.Fatalf("seed %d, step %d, %s:\n got %swant %s", seed, step, name, got, want)
				}
				if got != told[name] && !readers[name].IsStale() {
					t.Fatalf("seed %d, step %d: %s has changed, and its reader is not stale", seed, step, name)
				}
			}
		}
		if describe(nil, over, "a")+describe(nil, over, "b") != untouched {
			t.Fatalf("seed %d: the disk was changed", seed)
		}
	}
}

func TestOnlyAWantedEntryMakesAReaderStale(t *testing.T) {
	root, f := t.TempDir(), new(FS)
	reader := f.Traced()
	_, err := reader.Select(root, func(e fs.DirEntry) bool { return e.Name() == "wanted" })
	must(t, err)
	must(t, f.Write(filepath.Join(root, "other"), ""))
	if reader.IsStale() {
		t.Error("another entry made it stale")
	}
	must(t, f.Write(filepath.Join(root, "wanted"), ""))
	if !reader.IsStale() {
		t.Error("the wanted entry did not make it stale")
	}
}
