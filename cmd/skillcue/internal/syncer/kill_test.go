//go:build unix

package syncer_test

import (
	"testing"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/config"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/edit"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/edit/edittest"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/syncer"
)

func sync(t *testing.T, opts syncer.Options) edittest.Command {
	return func(project string, editor *edit.Editor) (err error) {
		opts.Load.Workdir = project
		opts.Agents, _ = config.Agents([]string{"claude-code", "codex", "cursor"})
		plan, err := syncer.New(t.Context(), opts)
		if err != nil {
			return err
		}
		return plan.Apply(t.Context(), editor)
	}
}

func TestKilledAtEachStep(t *testing.T) {
	project := edittest.Write(t, map[string]string{
		"AGENTS.md":                    "Be brief.\n",
		".cursor/rules/style.mdc":      "---\nalwaysApply: true\n---\nIndent with tabs.\n",
		".cursor/rules/review.mdc":     "---\ndescription: Use when reviewing.\n---\nRead the tests.\n",
		".cursor/rules/sql.mdc":        "---\nglobs: **/*.sql\n---\nUse CTEs.\n",
		".agents/skills/ship/SKILL.md": "---\nname: ship\ndescription: Use to ship.\n---\nTag it.\n",
	})
	texts := []string{"Be brief.", "Indent with tabs.", "Read the tests.", "Use CTEs.", "Tag it."}
	edittest.KillAtEachStep(t, project, texts, sync(t, syncer.Options{Move: true}))
}

func TestKilledWhileLinksBecomeCopiesAndBack(t *testing.T) {
	project := edittest.Write(t, map[string]string{
		".agents/skills/ship/SKILL.md": "---\nname: ship\ndescription: Use to ship.\n---\nTag it.\n",
		".agents/skills/ship/run.sh":   "make\n",
	})
	for _, isCopy := range []bool{false, true, false} {
		edittest.KillAtEachStep(t, project, []string{"Tag it.", "make"}, func(project string, editor *edit.Editor) error {
			opts := syncer.Options{Load: skillcue.Options{Workdir: project}, Agents: []skillcue.Profile{skillcue.ClaudeCode()}, Copy: isCopy}
			plan, err := syncer.New(t.Context(), opts)
			if err != nil {
				return err
			}
			return plan.Apply(t.Context(), editor)
		})
	}
}
