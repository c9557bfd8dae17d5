package mcpserver

import (
	"strings"
	"testing"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/skill"
)

func TestASkillThatWaitsForACallIsAskedFor(t *testing.T) {
	s := &skill.Skill{Name: "release", Kind: skill.Tool, TriggerBefore: []string{"Bash(git tag *)"}, Body: "BODY"}
	v := &view{tool: toolOf(skillcue.Tool{}), shelf: newShelf([]*skill.Skill{s}, skill.Limits{})}
	warnings := 0
	v.describe(skillcue.Prompt{}, func(string) { warnings++ })
	got := v.instructions
	if !strings.Contains(got, "Bash(git tag *)") || strings.Contains(got, "BODY") || warnings != 1 {
		t.Errorf("%d warnings, and the instructions are %q", warnings, v.instructions)
	}
	data, _, err := generate(s, s.Name)
	if err != nil || !strings.Contains(string(data), "trigger-before:") {
		t.Errorf("the resource is %q, %v", data, err)
	}
}
