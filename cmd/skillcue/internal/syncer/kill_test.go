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
	agents, _ := config.Agents([]string{"claude-code", "codex", "cursor"})
	edittest.KillAtEachStep(t, project, texts, sync(t, syncer.Options{Agents: agents, Move: true}))
}

func TestKilledWhileLinksBecomeCopiesAndBack(t *testing.T) {
	project := edittest.Write(t, map[string]string{
		".agents/skills/ship/SKILL.md": "---\nname: ship\ndescription: Use to ship.\n---\nTag it.\n",
		".agents/skills/ship/run.sh":   "make\n",
	})
	for _, isCopy := range []bool{false, true, false} {
		opts := syncer.Options{Agents: []skillcue.Profile{skillcue.ClaudeCode()}, Copy: isCopy}
		edittest.KillAtEachStep(t, project, []string{"Tag it.", "make"}, sync(t, opts))
	}
}
