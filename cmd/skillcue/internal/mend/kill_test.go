package mend_test

import (
	"testing"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/edit"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/edit/edittest"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/mend"
	"github.com/skillcue/skillcue/lint"
)

func TestKilledAtEachStep(t *testing.T) {
	project := edittest.Write(t, map[string]string{
		".cursor/rules/go.md":          "---\nalwaysApply: true\n---\nRun gofmt.\n",
		".agents/skills/ship/SKILL.md": "---\nname: Ship\ndescription: Use when: shipping.\n---\nTag it.\n",
	})
	texts := []string{"Run gofmt.", "Tag it."}
	edittest.KillAtEachStep(t, project, texts, func(project string, editor *edit.Editor) error {
		plan, err := mend.New(t.Context(), lint.Options{Load: skillcue.Options{Workdir: project}}, false)
		if err != nil {
			return err
		}
		return plan.Apply(t.Context(), editor)
	})
}
