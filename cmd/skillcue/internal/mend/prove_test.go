package mend_test

import (
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/edit/edittest"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/mend"
	"github.com/skillcue/skillcue/lint"
	"github.com/skillcue/skillcue/profiles"
)

// loadsToRefuse plans n names that would each hide a skill and n that would not, and counts an agent's loads.
func loadsToRefuse(t *testing.T, n int) int32 {
	t.Helper()
	files := map[string]string{}
	for i := range n {
		for _, s := range []struct{ folder, name string }{
			{".claude/skills/clash", "old"}, {".agents/skills/clash", "clash"}, {".claude/skills/free", "former"},
		} {
			files[fmt.Sprint(s.folder, i, "/SKILL.md")] = fmt.Sprintf(
				"---\nname: %s%d\ndescription: Use for %[1]s%[2]d.\n---\nDo %[1]s%[2]d.\n", s.name, i)
		}
	}
	var loads atomic.Int32
	agent, err := skillcue.ProfileNamed("cursor")
	if err != nil {
		t.Fatal(err)
	}
	settings := agent.Settings
	agent.Settings = func(setup *profiles.Setup) {
		loads.Add(1)
		if settings != nil {
			settings(setup)
		}
	}
	load := skillcue.Options{Workdir: edittest.Write(t, files), NoHome: true}
	plan, err := mend.New(t.Context(), lint.Options{Load: load, Agents: []skillcue.Profile{agent}}, false)
	if err != nil || len(plan.Files) != 2*n {
		t.Fatalf("got %+v, %v; want %d files", plan, err, 2*n)
	}
	for _, f := range plan.Files {
		if (f.Refusal != "") != strings.Contains(f.Path, "clash") {
			t.Errorf("%s has the refusal %q", f.Path, f.Refusal)
		}
	}
	return loads.Load()
}

func TestMoreRefusalsTakeNoMoreLoads(t *testing.T) {
	if few, many := loadsToRefuse(t, 1), loadsToRefuse(t, 20); few == 0 || many != few {
		t.Errorf("one refusal takes %d loads, and twenty take %d", few, many)
	}
}
