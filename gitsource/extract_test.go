//go:build unix

package gitsource

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"testing"

	"github.com/skillcue/skillcue/skill"
)

func wantLeftOut(t *testing.T, c Checkout, want map[string]skill.Code) {
	t.Helper()
	got := map[string]skill.Code{}
	for _, d := range c.Diagnostics {
		name, err := filepath.Rel(c.Dir, d.Path)
		must(t, err)
		got[name] = d.Code
		if _, err := os.Lstat(d.Path); err == nil {
			t.Errorf("%s was written", name)
		}
	}
	if !maps.Equal(got, want) {
		t.Errorf("left out %v, want %v", got, want)
	}
}

func TestLinksStayInTheCheckout(t *testing.T) {
	r := newRepo(t)
	r.commit(map[string]string{
		"plugins/a/SKILL.md": "a",
		"skills/inside":      "-> ../plugins/a",
		"skills/top":         "-> ..",
		"skills/chained":     "-> top/../" + leftOutFile,
		"skills/relative":    "-> ../..",
		"skills/absolute":    "-> " + t.TempDir(),
		"skills/dangling":    "-> nothing",
		"skills/loop":        "-> loop",
		"elsewhere":          "-> ..",
	})
	for range 2 { // the second comes from the cache
		c := r.fetch("")
		wantFile(t, c, "inside/SKILL.md", "a")
		wantLeftOut(t, c, map[string]skill.Code{
			"chained": skill.CodeOutsideProject, "relative": skill.CodeOutsideProject,
			"absolute": skill.CodeOutsideProject,
			"dangling": skill.CodeUnreadable, "loop": skill.CodeUnreadable,
		})
		if _, err := os.Lstat(filepath.Join(c.Dir, "top", "elsewhere")); err == nil {
			t.Error("a link outside the skills folder leads out")
		}
	}
}

func TestSkillsFolderIsALink(t *testing.T) {
	r := newRepo(t)
	r.commit(map[string]string{".agents/skills/a.md": "a", "skills": "-> .agents/skills"})
	wantFile(t, r.fetch(""), "a.md", "a")
	r.commit(map[string]string{"skills": "-> " + t.TempDir()})
	r.wantError("", "leads out of the repository")
}

func TestFilesArriveAsCommittedAndNothingRuns(t *testing.T) {
	r := newRepo(t)
	const content = "$Id$ $Format:%H$\n"
	first := r.commit(map[string]string{
		".gitattributes": "*.md filter=mark ident export-subst export-ignore eol=crlf",
		"skills/a.md":    content,
		"skills/run.sh":  "#!/bin/sh\n",
	})
	r.git("", "update-index", "--add", "--cacheinfo", modeSubmodule, first, "skills/sub")
	r.commit(nil)

	home := t.TempDir()
	hook, mark := filepath.Join(home, "reference-transaction"), filepath.Join(home, "ran")
	must(t, os.WriteFile(hook, fmt.Appendf(nil, "#!/bin/sh\ntouch '%s'\n", mark), 0o755))
	config := fmt.Appendf(nil, "[core]\nhooksPath=%s\n[filter \"mark\"]\nsmudge=%s\n[submodule]\nrecurse=true\n",
		home, hook)
	must(t, os.WriteFile(filepath.Join(home, "config"), config, 0o644))
	t.Setenv("GIT_CONFIG_GLOBAL", filepath.Join(home, "config"))

	c := r.fetch("")
	wantFile(t, c, "a.md", content)
	wantLeftOut(t, c, map[string]skill.Code{"sub": skill.CodeNotRead})
	if info, err := os.Stat(filepath.Join(c.Dir, "run.sh")); err != nil || info.Mode()&0o100 == 0 {
		t.Errorf("run.sh is not executable: %v", err)
	}
	if _, err := os.Stat(mark); err == nil {
		t.Error("a hook or filter ran")
	}
}

func TestNamesThatGitItselfWouldRefuse(t *testing.T) {
	r := newRepo(t)
	blob := r.git("text", "hash-object", "-w", "--stdin")
	inner := r.git("100644 blob "+blob+"\tconfig\n", "mktree")
	entries := fmt.Sprintf("040000 tree %[1]s\t..\n040000 tree %[1]s\t.Git\n100644 blob %s\ta.md\n", inner, blob)
	skills := r.git(entries, "mktree")
	top := r.git("040000 tree "+skills+"\tskills\n", "mktree")
	r.git("", "update-ref", "HEAD", r.git("", "commit-tree", "-m", "odd", top))
	c := r.fetch("")
	wantFile(t, c, "a.md", "text")
	wantLeftOut(t, c, map[string]skill.Code{"../config": skill.CodeUnreadable, ".Git/config": skill.CodeUnreadable})
}
