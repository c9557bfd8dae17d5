package edit

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/sync/errgroup"
)

// files maps a path to its content. "-> X" is a link, and "#!" starts an executable.
type files map[string]string

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (f files) write(t *testing.T) string {
	t.Helper()
	root := t.TempDir()
	for name, content := range f {
		path, mode := filepath.Join(root, name), fs.FileMode(0o666)
		if strings.HasPrefix(content, "#!") {
			mode = 0o777
		}
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		if target, ok := strings.CutPrefix(content, "-> "); !ok {
			must(t, os.WriteFile(path, []byte(content), mode))
		} else if err := os.Symlink(target, path); err != nil {
			t.Skip("links are not available:", err)
		}
	}
	return root
}

func treeOf(t *testing.T, path ...string) Tree {
	t.Helper()
	tree, err := ReadTree(filepath.Join(path...))
	must(t, err)
	return tree
}

// expectFiles also fails on a folder that want does not have.
func expectFiles(t *testing.T, root string, want files) {
	t.Helper()
	var trees []Tree
	for _, dir := range []string{want.write(t), root} {
		tree := treeOf(t, dir)
		for rel, n := range tree {
			n.Mode &^= 0o066 // these depend on the umask
			tree[rel] = n
		}
		trees = append(trees, tree)
	}
	if diff := cmp.Diff(trees[0], trees[1]); diff != "" {
		t.Fatalf("the files differ (-want +got):\n%s", diff)
	}
}

func open(t *testing.T, root string) *Editor {
	t.Helper()
	e, err := Open(t.Context(), root)
	must(t, err)
	return e
}

func read(t *testing.T, e *Editor, path string) File {
	t.Helper()
	f, err := e.Read(path)
	must(t, err)
	return f
}

var (
	before = files{
		"run.sh": "#!old\n", "alias": "-> run.sh", "old/s/SKILL.md": "one\n", "old/s/bin/x": "#!x", "old/keep": "",
		"stale": "-> run.sh",
	}
	after = files{
		"run.sh": "#!new\n", "alias": "-> run.sh", "new/s/SKILL.md": "one\ntwo\n", "new/s/bin/x": "#!x", "old/keep": "",
		"a/b/made": "made\n", "a/link": "-> ../run.sh",
	}
)

// everyKind turns before into after.
func everyKind(t *testing.T, e *Editor) Plan {
	t.Helper()
	return Plan{
		Replace(read(t, e, "alias"), "#!new\n"),
		Create("a/b/made", "made\n"),
		Link("a/link", "../run.sh"),
		Move("old/s", "new/s", treeOf(t, e.project, "old/s")).WithText("SKILL.md", "one\n", "one\ntwo\n"),
		Discard("stale", treeOf(t, e.project, "stale")),
	}
}

func TestDiff(t *testing.T) {
	e := open(t, before.write(t))
	defer e.Close()
	const want = "--- run.sh\n+++ run.sh\n@@ -1 +1 @@\n-#!old\n+#!new\n" +
		"--- /dev/null\n+++ a/b/made\n@@ -0,0 +1 @@\n+made\n" +
		"--- /dev/null\n+++ a/link\n@@ -0,0 +1 @@\n+../run.sh\n" +
		"--- old/s/SKILL.md\n+++ new/s/SKILL.md\n@@ -1 +1,2 @@\n one\n+two\n"
	if diff := cmp.Diff(want, everyKind(t, e).Diff()); diff != "" {
		t.Error(diff)
	}
}

func TestAFailureAtAnyStepChangesNothing(t *testing.T) {
	t.Parallel()
	failure := errors.New("failure")
	for failAt := 1; ; failAt++ {
		root := before.write(t)
		e, steps := open(t, root), 0
		step := func(string) error {
			steps++
			if steps == failAt {
				return failure
			}
			return nil
		}
		e.BeforeStep = step
		err := e.Apply(t.Context(), everyKind(t, e), func() error { return step("check") })
		e.BeforeStep = nil
		must(t, e.Close())
		if steps < failAt {
			must(t, err)
			expectFiles(t, root, after)
			return
		}
		if !errors.Is(err, failure) {
			t.Fatalf("step %d: got %v", failAt, err)
		}
		expectFiles(t, root, before)
	}
}

// copyOf returns what a kill would leave of root now.
func copyOf(t *testing.T, root string) string {
	t.Helper()
	killed := t.TempDir()
	must(t, os.CopyFS(killed, os.DirFS(root)))
	return killed
}

func TestAResultThatFailsTheCheckIsTakenBack(t *testing.T) {
	old := files{"a": "old a", "b": "old \xff"}
	root := old.write(t)
	e := open(t, root)
	refused := errors.New("refused")
	err := e.Apply(t.Context(), Plan{Replace(read(t, e, "a"), "bad"), Replace(read(t, e, "b"), "bad")}, func() error {
		if got := read(t, e, "b").Text; got != "bad" {
			t.Errorf("the check sees %q", got)
		}
		return refused
	})
	must(t, e.Close())
	if !errors.Is(err, refused) {
		t.Fatalf("got %v", err)
	}
	expectFiles(t, root, old)
}

func TestAMoveKeepsItsOriginalUnlessTheResultIsIntact(t *testing.T) {
	root := files{"from": "moved"}.write(t)
	e := open(t, root)
	err := e.Apply(t.Context(), Plan{Move("from", "to", treeOf(t, root, "from"))}, func() error {
		return os.WriteFile(filepath.Join(root, "to"), []byte("mine"), 0o666)
	})
	must(t, e.Close())
	if !errors.Is(err, ErrChanged) {
		t.Errorf("got %v", err)
	}
	expectFiles(t, root, files{"from": "moved", "to": "mine"})
}

func TestWhatSomeoneChangesAfterAKillStays(t *testing.T) {
	root := files{"a": "old", "from": "moved"}.write(t)
	e := open(t, root)
	var killed string
	plan := Plan{Replace(read(t, e, "a"), "new"), Move("from", "to", treeOf(t, root, "from"))}
	must(t, e.Apply(t.Context(), plan, func() error {
		killed = copyOf(t, root)
		return nil
	}))
	must(t, e.Close())
	must(t, os.WriteFile(filepath.Join(killed, "a"), []byte("mine"), 0o666))
	must(t, os.Remove(filepath.Join(killed, "from")))
	must(t, open(t, killed).Close())
	expectFiles(t, killed, files{"a": "mine", "to": "moved"})
}

func TestWhatSomeoneWritesAtAnyStepStays(t *testing.T) {
	t.Parallel()
	for _, path := range []string{"run.sh", "a/b/made", "old/s/bin/x", "old/s/added", "new/s/SKILL.md"} {
		for at := 1; ; at++ {
			root := before.write(t)
			e, steps, file := open(t, root), 0, filepath.Join(root, path)
			e.BeforeStep = func(string) error {
				steps++
				if steps == at {
					must(t, os.MkdirAll(filepath.Dir(file), 0o755))
					must(t, os.WriteFile(file, []byte("mine"), 0o666))
				}
				return nil
			}
			err := e.Apply(t.Context(), everyKind(t, e), nil)
			e.BeforeStep = nil
			must(t, e.Close())
			if steps < at {
				break
			}
			if got, _ := os.ReadFile(file); string(got) != "mine" || at == 1 && !errors.Is(err, ErrChanged) {
				t.Fatalf("%s, written at step %d, holds %q (%v)", path, at, got, err)
			}
		}
	}
}

func TestWritesOnlyInsideTheProject(t *testing.T) {
	all := files{
		"p/out": "-> ../p-private", "p/git": "-> .git", "p/same": "-> dir", "p/dir/f": "f", "p/.git/config": "c",
		"p/sub/.git": "gitdir: x", "p-private/f": "f",
	}
	root := all.write(t)
	e := open(t, filepath.Join(root, "p"))
	f := treeOf(t, root, "p/dir/f")
	changes := Plan{
		Discard("out/f", f, Source{Path: "dir/f"}), Move("out/f", "x", f), Move("dir/f", "same/f", f),
		Move("sub", "x", treeOf(t, root, "p/sub")), Link("x", "out/f"), Link("x", "git/config"), Link("x", root),
	}
	outside := []string{".", "../x", filepath.Join(root, "x"), "out/x", "out/new/x"}
	for _, path := range append(outside, "git/x", ".GIT/x", "dir/.git", workFolder+"/x") {
		changes = append(changes, Create(path, "x"), Move("dir/f", path, f))
		if _, err := e.Read(path); err == nil {
			t.Errorf("%s can be read for a replacement", path)
		}
	}
	for _, c := range changes {
		if err := e.Apply(t.Context(), Plan{c}, nil); err == nil {
			t.Errorf("%q to %q was allowed", c.from, c.to)
		}
	}
	must(t, e.Close())
	expectFiles(t, root, all)
}

func TestACommittedWorkFolderLeadsNowhere(t *testing.T) {
	for name, content := range map[string]string{
		workFolder:                    "-> ../outside",
		lockFile:                      "-> ../../outside/new",
		workFolder + "/" + ignoreName: "-> ../../outside/f",
	} {
		root := files{"outside/f": "", "p/" + name: content}.write(t)
		if _, err := Open(t.Context(), filepath.Join(root, "p")); err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("%s: got %v", name, err)
		}
		expectFiles(t, filepath.Join(root, "outside"), files{"f": ""})
	}
}

func TestEditorsTakeTurns(t *testing.T) {
	root := t.TempDir()
	var group errgroup.Group
	for range 20 {
		group.Go(func() error {
			e, err := Open(t.Context(), root)
			if err != nil {
				return err
			}
			f, err := e.Read("count")
			return errors.Join(err, e.Apply(t.Context(), Plan{Replace(f, f.Text+"x")}, nil), e.Close())
		})
	}
	must(t, group.Wait())
	expectFiles(t, root, files{"count": strings.Repeat("x", 20)})
}

func TestCancellingTakesAllBack(t *testing.T) {
	root := before.write(t)
	e := open(t, root)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	err := e.Apply(ctx, everyKind(t, e), func() error {
		cancel()
		return nil
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	must(t, e.Close())
	expectFiles(t, root, before)
}

func TestBelowAMountPoint(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("it has no EXDEV")
	}
	root := files{
		"mnt/a": "#!old", "mnt/" + workFolder + "/new": "left by a kill",
		"mnt/s/SKILL.md": "s", "mnt/s/A.md": "a", "mnt/s/z/z.md": "z",
	}.write(t)
	e := open(t, root)
	e.renameInRoot = func(from, to string) error {
		if strings.HasPrefix(from, "mnt") != strings.HasPrefix(to, "mnt") {
			return syscall.EXDEV
		}
		return e.root.Rename(from, to)
	}
	var deleted []string
	e.BeforeStep = func(what string) error {
		if path, ok := strings.CutPrefix(what, "delete mnt/"); ok {
			deleted = append(deleted, path)
		}
		return nil
	}
	move := Move("mnt/s", "s", treeOf(t, root, "mnt/s")).WithText("SKILL.md", "s", "s")
	must(t, errors.Join(e.Apply(t.Context(), Plan{Replace(read(t, e, "mnt/a"), "#!new"), move}, nil), e.Close()))
	expectFiles(t, root, files{"mnt/a": "#!new", "s/SKILL.md": "s", "s/A.md": "a", "s/z/z.md": "z"})
	if diff := cmp.Diff([]string{"s/z/z.md", "s/z", "s/A.md", "s/SKILL.md", "s"}, deleted); diff != "" {
		t.Error(diff)
	}
}
