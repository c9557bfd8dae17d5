package watch

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/skillcue/skillcue"
)

const folder = "project/.agents/skills/"

func TestEditsAndFolders(t *testing.T) {
	b := newBench(t)
	b.write(folder+"a/SKILL.md", "a1")
	b.watch(skillcue.Options{})
	b.edit(folder+"a/SKILL.md", "a2", "a2")
	b.write(folder+"group/deep/b/SKILL.md", "b1")
	b.want("a2 b1")
	b.edit(folder+"group/deep/b/SKILL.md", "b2", "a2 b2")
	b.rename(folder+"group", folder+"other")
	b.edit(folder+"other/deep/b/SKILL.md", "b3", "a2 b3")
	b.remove(folder + "a")
	b.want("b3")
}

func TestFolderMissingAtStart(t *testing.T) {
	b := newBench(t)
	b.remove("home")
	b.watch(skillcue.Options{})
	b.write("home/.claude/skills/a/SKILL.md", "a1")
	b.want("a1")
	b.edit("home/.claude/skills/a/SKILL.md", "a2", "a2")
}

func TestFolderMadeAgain(t *testing.T) {
	b := newBench(t)
	b.write(folder+"a/SKILL.md", "a1")
	b.watch(skillcue.Options{})
	for _, gone := range []string{folder + "a", folder, "project/.agents"} {
		b.remove(gone)
		b.write(folder+"a/SKILL.md", "again")
		b.want("again")
		b.edit(folder+"a/SKILL.md", "edited", "edited")
	}
	b.rename("project/.agents", "project/old")
	b.want("")
	b.write("project/new/skills/a/SKILL.md", "swapped")
	b.rename("project/new", "project/.agents")
	b.want("swapped")
	b.edit(folder+"a/SKILL.md", "last", "last")
}

func TestSaveByRename(t *testing.T) {
	for _, name := range []string{folder + "a/SKILL.md", "project/AGENTS.md", "project/agents.md"} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t)
			b.write(name, "first")
			b.watch(skillcue.Options{})
			for _, text := range []string{"second", "third"} {
				b.write(name+".tmp", text)
				b.rename(name+".tmp", name)
				b.want(text)
			}
			b.rename(name, name+"~")
			b.want("")
			b.edit(name, "fourth", "fourth")
		})
	}
}

func TestLinks(t *testing.T) {
	for name, c := range map[string]struct{ link, below string }{
		"file":          {"home/.agents/skills/a/SKILL.md", "/skills/a/SKILL.md"},
		"skill":         {"home/.agents/skills/a", "/skills/a"},
		"skills folder": {"home/.agents/skills", "/skills"},
		"its parent":    {"home/.agents", ""},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t)
			b.write("store/v1/skills/a/SKILL.md", "one")
			b.write("store/v2/skills/a/SKILL.md", "two")
			b.link("store/current", "store/v1")
			b.link(c.link, "store/current"+c.below)
			b.watch(skillcue.Options{})
			b.edit("store/v1/skills/a/SKILL.md", "edited", "edited")

			b.link("store/current", "store/v2")
			b.want("two")
			b.edit("store/v2/skills/a/SKILL.md", "edited again", "edited again")

			b.link(c.link, "store/later/v3"+c.below)
			b.want("")
			b.write("store/later/v3/skills/a/SKILL.md", "three")
			b.want("three")
		})
	}
}

func TestLinkCycleEnds(t *testing.T) {
	b := newBench(t)
	b.link("home/.agents", "home/loop")
	b.link("home/loop", "home/.agents")
	b.watch(skillcue.Options{})
	b.remove("home/loop")
	b.write("home/loop/skills/a/SKILL.md", "a")
	b.want("a")
}

func TestImportedFile(t *testing.T) {
	b := newBench(t)
	b.write("project/CLAUDE.md", "@docs/style.md")
	b.watch(skillcue.Options{Profile: skillcue.ClaudeCode()})
	b.write("project/docs/style.md", "tabs")
	b.until("the import", func() bool { return strings.Contains(b.bodies(), "tabs") })
}

func TestChangedGitignore(t *testing.T) {
	b := newBench(t)
	b.remove("project/.git")
	b.must(exec.CommandContext(t.Context(), "git", "init", "-q", b.path("project")).Run())
	b.write("project/notes/a.txt", "one")
	b.link("project/.claude/rules/a.md", "project/notes/a.txt")
	b.watch(skillcue.Options{})
	b.want("one")
	b.edit("project/notes/.gitignore", "a.txt", "")
	b.edit("project/notes/.gitignore", "", "one")
}

func TestUnrelatedFilesCauseNoReload(t *testing.T) {
	b := newBench(t)
	b.write(folder+"a/SKILL.md", "a")
	b.write("home/.claude/settings.json", "{}")
	b.watch(skillcue.Options{})
	for _, name := range []string{
		"project/main.go", "project/src/README.md", "project/.git/index", "project/.agents/notes.md",
		"home/.profile", "home/.claude/settings.json", "home/.claude/projects/log.jsonl", "beside.md",
	} {
		b.write(name, "x")
		b.must(os.Chmod(b.path(name), 0o600))
		b.remove(name)
	}
	// Events come in order, so the others have been judged once this one has.
	b.edit(folder+"a/SKILL.md", "b", "b")
	b.watcher.Close()
	for _, e := range b.events[1:] {
		if !slices.Equal(e.Changed, []string{b.path(folder + "a/SKILL.md")}) {
			t.Errorf("a reload was caused by %q", e.Changed)
		}
	}
}

func TestSettingsAndManifests(t *testing.T) {
	b := newBench(t)
	b.write("project/.claude/skills/a/SKILL.md", "A")
	b.write("kit/skills/b/SKILL.md", "---\ndescription: B.\n---\nB")
	b.write("kit/more/c/SKILL.md", "---\ndescription: C.\n---\nC")
	b.watch(skillcue.Options{Profile: skillcue.ClaudeCode(), Plugins: []skillcue.Source{{Path: b.path("kit")}}})
	b.want("A B")
	b.edit("project/.claude/settings.json", `{"skillOverrides": {"a": "off"}}`, "B")
	b.edit("kit/.claude-plugin/plugin.json", `{"name": "kit", "skills": "./more"}`, "B C")
}
