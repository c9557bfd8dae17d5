package gitsource

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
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
		"a truncated listing": write("../../manifest", ""),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRepo(t)
			commit := r.commit(map[string]string{
				"skills/a/SKILL.md": "one", "shared/b/SKILL.md": "two", "skills/b": "-> ../via/b", "via": "-> shared", "skills/a/up": "-> ..",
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

func TestACacheWithNoManifestStillServes(t *testing.T) {
	r := newRepo(t)
	pin := "#" + r.commit(map[string]string{"skills/a.md": "one"})
	c := r.fetch("")
	must(t, os.RemoveAll(filepath.Join(c.Dir, "../../manifest")))
	must(t, os.WriteFile(filepath.Join(c.Dir, "added.pyc"), []byte("kept"), 0o644))
	offline := func() Checkout {
		must(t, os.Rename(r.dir, r.dir+".down"))
		defer func() { must(t, os.Rename(r.dir+".down", r.dir)) }()
		return r.fetch(pin)
	}
	if said := fmt.Sprint(offline().Diagnostics); !strings.Contains(said, "cannot be checked") {
		t.Errorf("before a fetch: %s", said)
	}
	wantFile(t, r.fetch(pin), "added.pyc", "kept")
	if said := offline().Diagnostics; len(said) > 0 {
		t.Errorf("after a fetch: %v", said)
	}
}
