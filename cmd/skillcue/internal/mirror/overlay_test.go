package mirror

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/skillcue/skillcue"
)

func TestAChangeReloadsOnlyTheProfilesThatReadThere(t *testing.T) {
	opts := skillcue.Options{Workdir: t.TempDir()}
	o := Over(opts.Workdir, opts)
	agents := skillcue.Profiles()
	before, err := o.LookAll(t.Context(), o.Options(opts), agents...)
	if err != nil {
		t.Fatal(err)
	}
	const rule = ".claude/rules/tabs.md"
	if err := o.Write(rule, "Use tabs."); err != nil {
		t.Fatal(err)
	}
	after, err := o.LookAll(t.Context(), o.Options(opts), agents...)
	if err != nil {
		t.Fatal(err)
	}
	for i, view := range after {
		switch name := view.Profile().Name; {
		case name == "claude-code" && !slices.Contains(view.Sources(), filepath.Join(o.Root, rule)):
			t.Errorf("%s has %q, and not the new rule", name, view.Sources())
		case name == "codex" && view != before[i]:
			t.Errorf("%s was loaded again", name)
		}
	}
}
