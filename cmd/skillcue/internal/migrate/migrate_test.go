package migrate

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/edit"
	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/git"
)

// files maps a path to its content. "-> X" is a link, and "#!" starts an executable.
type files map[string]string

func (f files) write(t *testing.T) string {
	t.Helper()
	root := fspath.Real(t.TempDir())
	for name, content := range f {
		path, mode := filepath.Join(root, name), fs.FileMode(0o666)
		if strings.HasPrefix(content, "#!") {
			mode = 0o777
		}
		err := os.MkdirAll(filepath.Dir(path), 0o755)
		if target, ok := strings.CutPrefix(content, "-> "); !ok {
			err = errors.Join(err, os.WriteFile(path, []byte(content), mode))
		} else if err := os.Symlink(target, path); err != nil {
			t.Skip("links are not available:", err)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func snapshot(t *testing.T, root string) edit.Tree {
	t.Helper()
	got, err := edit.ReadTree(root)
	if err != nil {
		t.Fatal(err)
	}
	return got
}

func optionsFor(root string) skillcue.Options {
	return skillcue.Options{Workdir: root, Home: filepath.Join(root, "no-home")}
}

// applyWith applies a plan that was made earlier, and calls beforeStep before each change on disk.
func applyWith(t *testing.T, p *Plan, beforeStep func(what string) error) error {
	t.Helper()
	editor, err := edit.Open(t.Context(), p.opts.Workdir)
	if err != nil {
		t.Fatal(err)
	}
	editor.BeforeStep = beforeStep
	return errors.Join(p.Apply(t.Context(), editor), editor.Close())
}

func planFor(t *testing.T, root string) *Plan {
	t.Helper()
	p, err := New(t.Context(), optionsFor(root))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func migrateAll(t *testing.T, root string) *Plan {
	t.Helper()
	p, err := Write(t.Context(), optionsFor(root))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// bodies returns what universal loads, by name.
func bodies(t *testing.T, root string) map[string]string {
	t.Helper()
	skills, err := skillcue.Open(t.Context(), skillcue.Options{Workdir: root, Home: filepath.Join(root, "no-home")})
	if err != nil {
		t.Fatal(err)
	}
	byName := map[string]string{}
	for _, s := range skills.Loaded().Skills {
		byName[s.Name] = string(s.Kind) + " " + s.Body
	}
	return byName
}

const (
	micro = ".openhands/microagents/"
	older = ".openhands/skills/"
	newer = Folder + "/"
)

func sameTree(t *testing.T, want, got edit.Tree) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("the files differ (-want +got):\n%s", diff)
	}
}

// sample returns a project before and after its migration.
func sample(t *testing.T) (before files, want edit.Tree) {
	before = files{
		micro + "git.md":                   "---\ntype: knowledge\ntriggers: [404]\n---\nGit.",
		micro + "twin.md":                  "Twin.",
		older + "twin.md":                  "Twin.",
		older + "ops/ship/SKILL.md":        "---\ndescription: Use when: shipping\n---\nShip.",
		older + "ops/ship/notes.md":        "Not a skill.",
		older + "ops/ship/scripts/ship.sh": "#!/bin/sh",
		older + "ops/ship/run":             "-> scripts/ship.sh",
	}
	want = snapshot(t, files{
		newer + "git.md":               "---\ntriggers:\n  - \"404\"\n---\nGit.",
		newer + "twin.md":              "Twin.",
		newer + "ship/SKILL.md":        "---\ndescription: \"Use when: shipping\"\n---\nShip.",
		newer + "ship/notes.md":        "Not a skill.",
		newer + "ship/scripts/ship.sh": "#!/bin/sh",
		newer + "ship/run":             "-> scripts/ship.sh",
	}.write(t))
	return before, want
}

func TestKilledAtEachStep(t *testing.T) {
	before, want := sample(t)
	root := before.write(t)
	loaded, p, steps := bodies(t, root), planFor(t, root), 0
	err := applyWith(t, p, func(what string) error {
		steps++
		t.Log("killed before:", what)
		killed := files{}.write(t) // gets what a kill would leave now
		if err := os.CopyFS(killed, os.DirFS(root)); err != nil {
			t.Fatal(err)
		}
		for _, m := range p.Moves {
			original, _ := edit.ReadTree(filepath.Join(killed, m.From))
			copied, _ := edit.ReadTree(filepath.Join(killed, m.To))
			if !maps.Equal(original, m.old) && !maps.Equal(copied, m.new) {
				t.Fatalf("%s is whole in neither place", m.From)
			}
		}
		if diff := cmp.Diff(loaded, bodies(t, killed)); diff != "" {
			t.Fatalf("other skills load meanwhile:\n%s", diff)
		}
		migrateAll(t, killed)
		sameTree(t, want, snapshot(t, killed))
		return nil
	})
	if err != nil || steps < 20 {
		t.Errorf("got %v after %d steps", err, steps)
	}
	sameTree(t, want, snapshot(t, root))
}

func TestASecondRunWaitsAtEachStep(t *testing.T) {
	before, want := sample(t)
	root := before.write(t)
	first, stale := planFor(t, root), planFor(t, root)
	err := applyWith(t, first, func(what string) error {
		paused := snapshot(t, root)
		ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
		defer cancel()
		if p, err := Write(ctx, optionsFor(root)); p != nil || err == nil {
			t.Fatalf("a second run started before %q", what)
		}
		sameTree(t, paused, snapshot(t, root))
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	if err := applyWith(t, stale, nil); !errors.Is(err, edit.ErrChanged) {
		t.Errorf("a plan from before the first run gave %v", err)
	}
	sameTree(t, want, snapshot(t, root))
}

// An earlier version, or a person, does not wait for the lock.
func TestACopyStaysIfItsOriginalIsBeingRemoved(t *testing.T) {
	root := files{older + "s/SKILL.md": "s", older + "s/a.txt": "a", older + "s/b.txt": "b"}.write(t)
	want := snapshot(t, filepath.Join(root, older, "s"))
	err := applyWith(t, planFor(t, root), func(what string) error {
		if what == "remove "+older+"s" {
			return os.Remove(filepath.Join(root, older, "s/b.txt"))
		}
		return nil
	})
	if !errors.Is(err, edit.ErrChanged) {
		t.Errorf("got %v", err)
	}
	sameTree(t, want, snapshot(t, filepath.Join(root, newer, "s")))
}

func TestOtherMovesGoOnAfterOneFails(t *testing.T) {
	root := files{micro + "a.md": "a", micro + "b.md": "b"}.write(t)
	p := planFor(t, root)
	err := applyWith(t, p, func(what string) error {
		if what == "remove "+micro+"b.md" {
			return fs.ErrPermission
		}
		return nil
	})
	if !errors.Is(err, fs.ErrPermission) || len(p.Moves) != 1 || len(p.Left) != 1 {
		t.Errorf("got %v, with %v left", err, p.Left)
	}
	sameTree(t, snapshot(t, files{newer + "a.md": "a", micro + "b.md": "b"}.write(t)), snapshot(t, root))
}

func TestLeavesAndNames(t *testing.T) {
	const skillFile = "---\ndescription: d\n---\nBody."
	for _, tc := range []struct {
		name         string
		files        files
		left, reason string
		moved        int
	}{
		{"target differs", files{micro + "a.md": "---\nname: x\n---\nold", newer + "a.md": "new"}, micro + "a.md",
			"exists, and differs", 0},
		{"loser would win", files{micro + "b.md": "---\nname: a\n---\nloser", older + "a.md": "winner"}, micro + "b.md",
			"is taken by", 1},
		{"same path twice", files{micro + "a.md": "---\nname: b\n---\ntwo", older + "a.md": "one"}, micro + "a.md",
			"differs", 1},
		{"profiles pick different files", files{micro + "a.md": "one", micro + "b.md": "---\nname: a\n---\ntwo"},
			micro + "a.md", "OpenHands gives the name", 0},
		{"new folder is down", files{micro + "a.md": "a", newer + "bad.md": "---\ntriggers: [404]\n---\n"},
			micro + "a.md", ".agents/skills/bad.md is repaired", 0},
		{"project is down", files{micro + "a.md": "a", "AGENTS.md": "caf\xe9"}, micro + "a.md", "AGENTS.md is repaired",
			0},
		{"inside a skill's folder", files{micro + "s/a.md": "a", newer + "s/SKILL.md": skillFile}, micro + "s/a.md",
			"folder of a skill", 0},
		{"name unfit for a folder", files{older + "s/SKILL.md": "---\nname: My Skill\n---\n"}, older + "s/SKILL.md",
			"lower-case", 0},
		{"name that climbs", files{older + "s/SKILL.md": "---\nname: ../s\n---\n"}, older + "s/SKILL.md",
			"cannot be that of its folder", 0},
		{"new folder links to the old", files{older + "a.md": "a", Folder: "-> ../.openhands/skills"}, older + "a.md",
			"link", 0},
		{"old folder links to the new",
			files{newer + "a.md": "a", ".openhands/skills": "-> ../.agents/skills"}, ".openhands/skills", "link", 0},
		{"target links to the original",
			files{older + "a.md": "a", newer + "a.md": "-> ../../.openhands/skills/a.md"}, older + "a.md", "link", 0},
		{"linked file", files{"docs/a.md": "a", micro + "a.md": "-> ../../docs/a.md"}, micro + "a.md", "link", 0},
		{"linked from another tool",
			files{older + "s/SKILL.md": skillFile, ".claude/skills/s": "-> ../../.openhands/skills/s"},
			older + "s/SKILL.md", ".claude/skills/s", 0},
		{"bundled link leaves",
			files{older + "s/SKILL.md": skillFile, older + "s/x": "-> ../../setup.sh", ".openhands/setup.sh": "x"},
			older + "s/SKILL.md", "lead elsewhere", 0},
		{"own old path", files{older + "s/SKILL.md": "Run .openhands/skills/s/go.sh", older + "s/go.sh": "x"},
			older + "s/SKILL.md", "its own files", 0},
		{"file beside it", files{micro + "a.md": "Run ./go.sh.", micro + "go.sh": "x"}, micro + "a.md", "go.sh", 0},
		{"path that climbs", files{micro + "a.md": "See [it](../setup.sh).", ".openhands/setup.sh": "x"},
			micro + "a.md", "../setup.sh", 0},
		{"imported",
			files{micro + "a.md": "a", micro + "b.md": "See ../../CLAUDE.md", "CLAUDE.md": "@" + micro + "a.md"},
			micro + "a.md", "imports", 1},
		{"linked from a sub-folder",
			files{micro + "a.md": "a", "sub/AGENTS.md": "-> ../" + micro + "a.md"}, micro + "a.md", "sub/AGENTS.md", 0},
		{"submodule", files{older + "s/SKILL.md": skillFile, older + "s/.git": "gitdir: x"}, older + "s/SKILL.md",
			"submodule", 0},
		{"repository further down", files{older + "s/SKILL.md": skillFile, older + "s/lib/.git": "gitdir: x"},
			older + "s/SKILL.md", "submodule", 0},
		{"README", files{micro + "a.md": "Update README.md", micro + "README.md": "x"}, micro + "README.md", "no skill",
			1},
		{"not text", files{micro + "a.md": "caf\xe9", micro + "b.md": "b"}, micro + "a.md", "UTF-8", 1},
	} {
		t.Run(tc.name, func(t *testing.T) {
			root := tc.files.write(t)
			loaded, left := bodies(t, root), snapshot(t, filepath.Join(root, tc.left))
			p := migrateAll(t, root)
			reasons := map[string]string{}
			for _, l := range p.Left {
				reasons[l.Path] = l.Reason
			}
			if !strings.Contains(reasons[tc.left], tc.reason) || len(p.Moves) != tc.moved {
				t.Errorf("moved %d and left %q; want %d, and %s left with %q",
					len(p.Moves), reasons, tc.moved, tc.left, tc.reason)
			}
			sameTree(t, left, snapshot(t, filepath.Join(root, tc.left)))
			if diff := cmp.Diff(loaded, bodies(t, root)); diff != "" {
				t.Errorf("other skills load now:\n%s", diff)
			}
			after := snapshot(t, root)
			migrateAll(t, root)
			sameTree(t, after, snapshot(t, root))
		})
	}
}

func TestChangesAfterThePlanAreKept(t *testing.T) {
	for _, changed := range []string{micro + "a.md", newer + "a.md", newer + "bad.md"} {
		t.Run(changed, func(t *testing.T) {
			const content = "---\ntriggers: [404]\n---\n"
			want := files{micro + "a.md": "a", newer + "other.md": "other"}
			root := want.write(t)
			p := planFor(t, root)
			if err := os.WriteFile(filepath.Join(root, changed), []byte(content), 0o666); err != nil {
				t.Fatal(err)
			}
			if err := applyWith(t, p, nil); err == nil || len(p.Moves) != 0 || len(p.Left) != 1 {
				t.Errorf("got %v, with %v left", err, p.Left)
			}
			want[changed] = content
			sameTree(t, snapshot(t, want.write(t)), snapshot(t, root))
		})
	}
}

func TestGitIgnoresTheSameFilesAfterwards(t *testing.T) {
	for ignore, reason := range map[string]string{
		micro + "a.md":        "a.md would not be",
		".agents/":            "a.md would be",
		"a.md":                "",
		".*/\n!.*/\n*.secret": "",
	} {
		root := files{
			".gitignore": ignore, micro + "a.md": "a",
			older + "s/SKILL.md": "s", older + "s/.gitignore": "*.log", older + "s/run.log": "x",
		}.write(t)
		if _, err := git.Run(t.Context(), root, "init", "-q"); err != nil {
			t.Fatal(err)
		}
		p := planFor(t, root)
		hasReason := len(p.Left) > 0 && strings.Contains(p.Left[0].Reason, reason)
		if reason == "" && len(p.Moves) != 2 || reason != "" && !hasReason {
			t.Errorf("ignoring %q: moved %d and left %v, want %q", ignore, len(p.Moves), p.Left, reason)
		}
	}
}

func TestAFolderThatTheProjectNamesStays(t *testing.T) {
	root := files{micro + "a.md": "a", older + "b.md": "b"}.write(t)
	sources := []skillcue.Source{{Path: filepath.Join(root, micro)}}
	p, err := New(t.Context(), skillcue.Options{Workdir: root, Home: root, Sources: sources})
	if err != nil || len(p.Moves) != 1 || len(p.Left) != 1 || !strings.Contains(p.Left[0].Reason, ".skillcue.yaml") {
		t.Errorf("got %+v, %v", p, err)
	}
}
