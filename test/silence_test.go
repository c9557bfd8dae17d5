package test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/skill"
)

func TestADisabledNameThatMatchesNothingIsReported(t *testing.T) {
	content := files{".agents/skills/docker.md": dockerSkill, "web/AGENTS.md": "Web."}
	loaded := open(t, content, skillcue.Options{Disabled: []string{"Docker", "agents:web"}}).Loaded()
	equal(t, "diagnostics", loaded.Diagnostics, skill.Diagnostic{
		Code: skill.CodeUnknownName, Severity: skill.Warning, Subject: "Docker",
		Message: `"Docker" is disabled, but no skill has that name`, Remedy: `write "docker"`,
	})
}

func TestMentionsPastTheLimitAreReported(t *testing.T) {
	skills := open(t, files{"a.go": ""}, skillcue.Options{Profile: skillcue.ClaudeCode()})
	for count, want := range map[int]bool{256: false, 257: true} {
		result := must(skills.NewConversation().Message(t.Context(), strings.Repeat("@a.go ", count)))(t)
		if _, got := find(result.Diagnostics, skill.CodeOverLimit); got != want {
			t.Errorf("%d mentions: got %v", count, result.Diagnostics)
		}
	}
}

func TestACrowdedFolderHidesNoSpelling(t *testing.T) {
	content := files{"aGents.md": "Top.", "web/aGents.md": "Web."}
	for i := range 1100 {
		content[fmt.Sprint("file-", i)] = ""
		content[fmt.Sprint("web/file-", i)] = ""
	}
	skills := open(t, content, skillcue.Options{})
	equal(t, "loaded", names(skills.Loaded().Skills), "agents")
	equal(t, "touch", fired(must(skills.NewConversation().Touch(t.Context(), "web/a"))(t)), "agents:web")
}

func TestATouchSeesAFileThatWasAddedAfterAnEarlierTouch(t *testing.T) {
	skills := open(t, files{"web/a": ""}, skillcue.Options{})
	conv := skills.NewConversation()
	equal(t, "before", fired(must(conv.Touch(t.Context(), "web/a"))(t)))
	write(t, skills.Workdir(), files{"web/AGENTS.md": "Web."})
	equal(t, "after", fired(must(conv.Touch(t.Context(), "web/a"))(t)), "agents:web")
}
