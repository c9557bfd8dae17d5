// Package edittest holds a command that edits a project to its promise: killed at any step, it loses nothing.
package edittest

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/edit"
)

// A Command changes the project that the editor has open.
type Command func(project string, editor *edit.Editor) error

// KillAtEachStep runs a command on files. Before each change on disk it copies the project, as a
// kill would leave it. Each text must then be in some file, and a rerun must end as an
// undisturbed run does.
func KillAtEachStep(t *testing.T, project string, texts []string, command Command) {
	t.Helper()
	var killed []string
	run(t, project, command, func(string) error {
		dir := filepath.Join(t.TempDir(), filepath.Base(project))
		killed = append(killed, dir)
		return os.CopyFS(dir, os.DirFS(project))
	})
	want := Snapshot(t, project)
	if len(killed) < 3 {
		t.Fatalf("the command took %d steps", len(killed))
	}
	for step, dir := range killed {
		all := strings.Join(slices.Collect(maps.Values(Snapshot(t, dir))), "")
		for _, text := range texts {
			if !strings.Contains(all, text) {
				t.Fatalf("a kill at step %d loses %q", step, text)
			}
		}
		run(t, dir, command, nil)
		if diff := cmp.Diff(want, Snapshot(t, dir)); diff != "" {
			t.Fatalf("after a kill at step %d, a rerun ends otherwise:\n%s", step, diff)
		}
	}
}

func run(t *testing.T, project string, command Command, beforeStep func(string) error) {
	t.Helper()
	editor, err := edit.Open(t.Context(), project)
	if err != nil {
		t.Fatal(err)
	}
	editor.BeforeStep = beforeStep
	if err := errors.Join(command(project, editor), editor.Close()); err != nil {
		t.Fatal(err)
	}
}

// Write returns a new project with files.
func Write(t *testing.T, files map[string]string) string {
	t.Helper()
	tree := fstest.MapFS{}
	for name, text := range files {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	project := filepath.Join(t.TempDir(), "project")
	if err := os.CopyFS(project, tree); err != nil {
		t.Fatal(err)
	}
	return project
}

// Snapshot returns the text of each file and the target of each link, without the editor's own.
func Snapshot(t *testing.T, project string) map[string]string {
	t.Helper()
	files, tree := map[string]string{}, os.DirFS(project)
	err := fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || entry.IsDir() || strings.HasPrefix(name, ".skillcue-edit"):
		case entry.Type() == fs.ModeSymlink:
			files[name], err = fs.ReadLink(tree, name)
		default:
			var data []byte
			data, err = fs.ReadFile(tree, name)
			files[name] = string(data)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}
