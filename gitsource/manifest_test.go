package gitsource

import (
	"os"
	"path/filepath"
	"testing"
)

func TestADamagedCacheIsHealedOrRefused(t *testing.T) {
	remove := func(name string) func(string) error {
		return func(dir string) error { return os.RemoveAll(filepath.Join(dir, name)) }
	}
	write := func(name, content string) func(string) error {
		return func(dir string) error { return os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644) }
	}
	for name, damage := range map[string]func(skills string) error{
		"a missing file":      remove("a/SKILL.md"),
		"no skills folder":    remove("."),
		"a truncated file":    write("a/SKILL.md", ""),
		"a changed file":      write("a/SKILL.md", "eno"),
		"a missing link":      remove("b"),
		"a link's target":     remove("../shared/b/SKILL.md"),
		"a link on the way":   remove("../via"),
		"a truncated record":  write("../../left-out.json", ""),
		"no listing":          remove("../../manifest"),
		"a truncated listing": write("../../manifest", ""),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRepo(t)
			commit := r.commit(map[string]string{
				"skills/a/SKILL.md": "one", "shared/b/SKILL.md": "two", "skills/b": "-> ../via/b",
				"via": "-> shared", "skills/a/up": "-> ..",
			})
			c := r.fetch("")
			for _, ref := range []string{"", "#" + commit} {
				must(t, damage(c.Dir))
				must(t, os.Rename(r.dir, r.dir+".down"))
				r.wantError(ref, "is damaged")
				must(t, os.Rename(r.dir+".down", r.dir))
				c = r.fetch(ref)
				wantFile(t, c, "a/SKILL.md", "one")
				wantFile(t, c, "b/SKILL.md", "two")
			}
		})
	}
}

func TestAnAddedSkillIsRefusedAndOtherAddedFilesStay(t *testing.T) {
	r := newRepo(t)
	pin := "#" + r.commit(map[string]string{"skills/a/SKILL.md": "one"})
	c := r.fetch("")
	for _, name := range []string{"added.pyc", "a/output.md"} {
		must(t, os.WriteFile(filepath.Join(c.Dir, name), []byte("kept"), 0o644))
		must(t, os.Remove(filepath.Join(c.Dir, "../../manifest")))
		wantFile(t, r.fetch(pin), name, "kept")
	}
	must(t, os.WriteFile(filepath.Join(c.Dir, "mine.md"), []byte("kept"), 0o644))
	r.wantError(pin, "not in the commit")
	r.wantError("", "mine.md")
	wantFile(t, c, "mine.md", "kept")
}
