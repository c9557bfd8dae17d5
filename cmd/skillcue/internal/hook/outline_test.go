//go:build unix

package hook

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/internal/git"
)

// outlined returns a session whose next event finds an outline.
func outlined(t *testing.T, tree files) *session {
	t.Helper()
	s := newSession(t, tree)
	s.awaitOutline()
	return s
}

func (s *session) awaitOutline() {
	s.Helper()
	s.send("SessionStart.startup")
	for range 100 { // none is saved until the file system's clock has moved on
		time.Sleep(30 * time.Millisecond)
		s.send("UserPromptSubmit", fields{"prompt": "hello"})
		if s.outline() != "" {
			return
		}
	}
	s.Fatal("no outline was saved")
}

func (s *session) outline() string {
	found, _ := filepath.Glob(filepath.Join(s.config().StateDir, "*.outline"))
	return strings.Join(found, "")
}

const keywordSkill = "---\ntriggers: [docker]\n---\nPin it."

func TestAnOutlineIsUsed(t *testing.T) {
	s := outlined(t, files{".agents/skills/a/SKILL.md": keywordSkill})
	data, err := os.ReadFile(s.outline())
	edited := []byte(strings.ReplaceAll(string(data), "docker", "podman"))
	if err := errors.Join(err, os.WriteFile(s.outline(), edited, 0o600)); err != nil {
		t.Fatal(err)
	}
	if got := s.send("UserPromptSubmit", fields{"prompt": "docker"}); got != "" {
		t.Errorf("the skills were loaded, although the outline has no such keyword: %s", got)
	}
	if got := s.send("UserPromptSubmit", fields{"prompt": "podman"}); got != "" {
		t.Errorf("the outline's keyword fired: %s", got)
	}
}

func TestAnOutlineHidesNothingThatFires(t *testing.T) {
	for name, c := range map[string]struct {
		sample string
		fields fields
	}{
		"keyword": {"UserPromptSubmit", fields{"prompt": "use Docker"}},
		"pattern": {"UserPromptSubmit", fields{"prompt": "see ENG-12"}},
		"name":    {"UserPromptSubmit", fields{"prompt": "/named now"}},
		"folder":  {"UserPromptSubmit", fields{"prompt": "/folder now"}},
		"mention": {"UserPromptSubmit", fields{"prompt": "look at @db/a.sql"}},
		"glob":    {"PostToolUse.Read", fields{"file_path": "db/a.sql"}},
		"twin":    {"PostToolUse.Read", fields{"file_path": "a.go"}},
		"nested":  {"PostToolUse.Read", fields{"file_path": "pkg/a.txt"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := outlined(t, files{
				".agents/skills/keyword.md": "---\ntriggers: [docker]\n---\nThe keyword text.",
				".agents/skills/pattern.md": "---\ntrigger-patterns: ['ENG-\\d+']\n---\nThe pattern text.",
				".agents/skills/folder/SKILL.md": "---\nname: named\ndescription: D.\n---\n" +
					"The name text. The folder text.",
				".cursor/rules/r.mdc":                    "---\nglobs: db/*.sql\n---\nThe glob text. The mention text.",
				".github/instructions/r.instructions.md": "---\napplyTo: '*.go'\n---\nThe twin text.",
				"pkg/.cursorrules":                       "The nested text.",
				"db/a.sql":                               "",
			})
			if got := s.send(c.sample, c.fields); !strings.Contains(got, "The "+name+" text.") {
				t.Errorf("got %q", got)
			}
		})
	}
}

func TestAnOutlineOutlivesNoChange(t *testing.T) {
	const other = "---\ntriggers: [podman]\n---\nPin it."
	put := func(tree files) func(*session) error {
		return func(s *session) error {
			s.write(tree)
			return nil
		}
	}
	inHome := func(tree files) func(*session) error {
		return func(s *session) error { return put(tree)(&session{T: s.T, root: s.home}) }
	}
	for name, change := range map[string]func(*session) error{
		"an edit":              put(files{".agents/skills/a/SKILL.md": keywordSkill}),
		"a new skill":          put(files{".agents/skills/new/SKILL.md": keywordSkill}),
		"a filled folder":      put(files{".agents/skills/empty/SKILL.md": keywordSkill}),
		"a new skills folder":  put(files{".cursor/skills/new/SKILL.md": keywordSkill}),
		"a new always-on file": put(files{".cursorrules": "Pin it."}),
		"a repair":             put(files{".agents/skills/broken.md": keywordSkill}),
		"a link's target":      put(files{"docs/target.md": keywordSkill}),
		"a missing target":     put(files{"docs/missing.md": keywordSkill}),
		"a personal skill":     inHome(files{".agents/skills/mine.md": keywordSkill}),
		"a personal plugin": inHome(files{
			".claude/skills/kit/.claude-plugin/plugin.json": `{"name": "kit"}`,
			".claude/skills/kit/skills/k/SKILL.md":          keywordSkill,
		}),
		"a shadow that goes": func(s *session) error {
			return os.Remove(filepath.Join(s.root, ".agents/skills/twin.md"))
		},
		"an edit that keeps size and time": func(s *session) error {
			path := filepath.Join(s.root, ".agents/skills/a/SKILL.md")
			info, err := os.Stat(path)
			if err != nil {
				return err
			}
			return errors.Join(os.WriteFile(path, []byte(keywordSkill), 0o644),
				os.Chtimes(path, info.ModTime(), info.ModTime()))
		},
		"a damaged outline": func(s *session) error {
			s.write(files{".agents/skills/a/SKILL.md": keywordSkill})
			return os.WriteFile(s.outline(), []byte("{}"), 0o600)
		},
		"another option": func(s *session) error {
			s.sources = []skillcue.Source{{Path: filepath.Join(s.root, "extra")}}
			return nil
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := outlined(t, files{
				".agents/skills/a/SKILL.md": other, ".agents/skills/empty/notes.txt": "",
				".agents/skills/broken.md": "\xff",
				".agents/skills/linked.md": "-> ../../docs/target.md", "docs/target.md": other,
				".agents/skills/dangling.md": "-> ../../docs/missing.md",
				".agents/skills/twin.md":     other, ".openhands/skills/twin.md": keywordSkill,
				"extra/e.md": keywordSkill,
			})
			if err := change(s); err != nil {
				t.Fatal(err)
			}
			if got := s.send("UserPromptSubmit", fields{"prompt": "docker"}); !strings.Contains(got, "Pin it.") {
				t.Errorf("got %q", got)
			}
		})
	}
}

func TestAnOutlineOutlivesNoChangeOfAVariable(t *testing.T) {
	s, env := newSession(t, files{"other/skills/mine/SKILL.md": keywordSkill}), map[string]string{}
	s.getenv = func(name string) string { return env[name] }
	s.awaitOutline()
	env["CLAUDE_CONFIG_DIR"] = filepath.Join(s.root, "other")
	s.contains(s.say("docker"), "Pin it.")
}

// Git's answers depend on files that the load does not read.
func TestALoadThatAskedGitLeavesNoOutline(t *testing.T) {
	s := newSession(t, files{".agents/skills/a.md": "-> ../../notes.txt", "notes.txt": keywordSkill})
	if out, err := git.Run(t.Context(), s.root, "init", "-q"); err != nil {
		t.Fatal(err, string(out))
	}
	s.write(files{".git/info/exclude": "notes.txt\n"})
	s.start()
	outlined(t, nil) // once a later project has an outline, the clock is no reason to save none
	if got := s.say("docker"); got != "" || s.outline() != "" {
		t.Errorf("got %q, and the outline %q", got, s.outline())
	}
	s.write(files{".git/info/exclude": ""})
	s.contains(s.say("docker"), "Pin it.")
}

func TestAnOutlineHidesNoHold(t *testing.T) {
	s := outlined(t, callRules)
	s.expect(s.call(1, "git tag v1"), "TAG")
	s.contains(s.call(1, "git tag v2"), "did not run either")
	s.expect(s.call(2, "touch db/a.sql"), "SQL")
	s.expect(s.call(3, "touch pkg/a.pb.go"), "GEN")
	s.runs(s.call(4, "git tag v3; touch db/b.sql pkg/b.pb.go"))
}
