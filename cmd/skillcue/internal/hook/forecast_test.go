package hook

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/audit"
)

func TestTheAuditCreditsTheHookWithWhatItSends(t *testing.T) {
	front := func(keys string) string { return "---\n" + keys + "\n---\n" }
	tree := files{
		"CLAUDE.md":                              "Claude's own.",
		"AGENTS.md":                              "Everyone's.",
		".cursorrules":                           "Cursor's own.",
		"docs/agent.md":                          "A page.",
		"docs/GEMINI.md":                         "Gemini's, below.",
		"docs/.agents/skills/nested/SKILL.md":    front("description: Nested.") + "Nested body.",
		".agents/skills/keyword.md":              front("triggers: [docker]") + "Pin images.",
		".agents/skills/pattern.md":              front(`trigger-patterns: ['JIRA-\d+']`) + "Link it.",
		".agents/skills/call.md":                 front("trigger-before: deploy") + "Ask first.",
		".cursor/skills/listed/SKILL.md":         front("description: Listed.") + "Listed body.",
		".cursor/rules/path.mdc":                 front("globs: docs/**") + "Short sentences.",
		".github/instructions/a.instructions.md": front(`applyTo: "**"`) + "For all files.",
	}
	for _, host := range Hosts() {
		t.Run(host.Name, func(t *testing.T) {
			s := newSession(t, tree)
			opts := skillcue.Options{Workdir: s.root, Home: s.home}
			if _, err := host.Install(t.Context(), s.root); err != nil {
				t.Fatal(err)
			}
			q := skillcue.Question{
				Message: "docker JIRA-1", Calls: []skillcue.ToolCall{{Tool: "deploy"}},
				Touches: []string{"docs/agent.md"},
			}
			sent, listed, err := host.Preview(t.Context(), opts, q)
			if err != nil {
				t.Fatal(err)
			}
			maps.Copy(sent, listed)
			audits, _, err := audit.Project(t.Context(), opts, host.Profile)
			if err != nil {
				t.Fatal(err)
			}
			var credited []string
			for _, d := range audits[0].Deliveries {
				if d.ByHook {
					credited = append(credited, d.Source)
				}
			}
			slices.Sort(credited)
			want := slices.Sorted(maps.Keys(sent))
			if len(want) < 4 || !slices.Equal(credited, want) || sent[filepath.Join(s.root, "docs", "agent.md")] {
				t.Errorf("credited\n%s\nsent\n%s", strings.Join(credited, "\n"), strings.Join(want, "\n"))
			}
		})
	}
}
