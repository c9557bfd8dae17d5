package replay_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/replay"
)

// writeOld writes a file that is older than any conversation.
func writeOld(t *testing.T, path, content string) {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(path), 0o755))
	check(t, os.WriteFile(path, []byte(content), 0o644))
	check(t, os.Chtimes(path, time.Time{}, time.Unix(1e9, 0)))
}

// described returns a project whose skills every agent finds.
func described(t *testing.T, description string, names ...string) skillcue.Options {
	t.Helper()
	dir := t.TempDir()
	for _, name := range names {
		for _, folder := range []string{".agents", ".claude"} {
			content := fmt.Sprintf("---\nname: %s\ndescription: %s\n---\nDo it.\n", name, description)
			writeOld(t, filepath.Join(dir, folder, "skills", name, "SKILL.md"), content)
		}
	}
	return skillcue.Options{Workdir: dir, Home: t.TempDir()}
}

func unpack(t *testing.T, archive *txtar.Archive) string {
	t.Helper()
	dir := t.TempDir()
	for _, f := range archive.Files {
		writeOld(t, filepath.Join(dir, f.Name), string(f.Data))
	}
	return dir
}

func replayOf(t *testing.T, input string, opts skillcue.Options) *replay.Report {
	t.Helper()
	r, err := replay.Run(t.Context(), []string{input}, replay.Options{Skills: opts})
	check(t, err)
	return r
}

// usesOf gives each used skill's uses by the model and by the user.
func usesOf(r *replay.Report) map[string][2]int {
	uses := map[string][2]int{}
	for _, s := range r.Skills {
		if s.Status == replay.Used {
			uses[s.Name] = [2]int{s.Uses.ByModel, s.Uses.ByUser}
		}
	}
	return uses
}

func TestEachAgentsUsesAreCountedAndItsSettingGainsWhatWasSaid(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/sessions.txtar")
	check(t, err)
	sessions := unpack(t, archive)
	for agent, want := range map[string]map[string][2]int{
		"claude-code": {"release-check": {1, 1}, "fix": {0, 1}, "lint": {1, 0}},
		"codex":       {"release-check": {1, 2}, "gofmt": {0, 1}},
		"gemini":      {"release": {1, 1}},
		"copilot":     {"release-check": {1, 2}, "fix-issue": {0, 1}},
		"opencode":    {"release": {1, 1}},
	} {
		t.Run(agent, func(t *testing.T) {
			opts := described(t, "Helps.", "release", "release-check", "fix", "fix-issue", "lint", "gofmt")
			input := filepath.Join(sessions, agent)
			r := replayOf(t, input, opts)
			equal(t, "uses", usesOf(r), want)
			for name := range want {
				equal(t, "year of the last use", skillNamed(t, r, name).Uses.Last.Year(), 2026)
			}
			removal := r.Unused[0]
			equal(t, "profile", removal.Profile, agent)
			equal(t, "unused skills", len(removal.Skills), 6-len(want))

			opts.Profile, err = skillcue.ProfileNamed(agent)
			check(t, err)
			before := replayOf(t, input, opts)
			file := regexp.MustCompile(`into (\S+):$`).FindStringSubmatch(removal.Remedy)[1]
			path := filepath.Join(opts.Workdir, file)
			if rest, isPersonal := strings.CutPrefix(file, "~/"); isPersonal {
				path = filepath.Join(opts.Home, rest)
			}
			if strings.HasSuffix(file, ".json") {
				removal.Setting = "{" + removal.Setting + "}"
			}
			writeOld(t, path, removal.Setting)
			after := replayOf(t, input, opts)
			equal(t, "left to remove", len(after.Unused), 0)
			if saved := int(before.Cost.Catalog - after.Cost.Catalog); saved != removal.Tokens || saved <= 0 {
				t.Errorf("the setting saved %d tokens, and the report said %d", saved, removal.Tokens)
			}
		})
	}
}

// claudeCall returns the rows of a call that succeeded.
func claudeCall(id string, isSubagent bool, tool, key, value string) string {
	input, _ := json.Marshal(map[string]string{key: value})
	start := fmt.Sprintf(`{"sessionId":"s","isSidechain":%t,`, isSubagent)
	return fmt.Sprintf(start+`"uuid":"%s1","type":"assistant","message":{"content":[`+
		`{"type":"tool_use","id":%[1]q,"name":%q,"input":%s}]}}`+"\n"+
		start+`"uuid":"%[1]s2","type":"user","message":{"content":[{"type":"tool_result","tool_use_id":%[1]q}]}}`+"\n",
		id, tool, input)
}

const claudeMessage = `{"type":"user","sessionId":"s","cwd":"/p","message":{"content":"go"}}` + "\n"

func TestReadingsAndSubagentsAreUses(t *testing.T) {
	copied := func(isSubagent bool) string { return claudeCall("a", isSubagent, "Skill", "skill", "once") }
	dir := unpack(t, txtar.Parse([]byte("-- s.jsonl --\n"+claudeMessage+copied(false)+
		claudeCall("b", false, "Read", "file_path", "/home/me/.claude/skills/read/SKILL.md")+
		claudeCall("c", false, "Write", "file_path", "/p/.claude/skills/idle/SKILL.md")+
		claudeCall("d", false, "Read", "file_path", "/p/docs/idle/SKILL.md")+
		"-- s/subagents/agent-1.jsonl --\n"+copied(true)+
		claudeCall("e", true, "Skill", "skill", "delegated")+
		claudeCall("f", true, "Bash", "command", "cat .claude/skills/read/SKILL.md")+
		"-- t.jsonl --\n"+`{"type":"session_meta","payload":{"id":"t","source":{"subagent":"review"}}}`+"\n"+
		`{"type":"event_msg","payload":{"type":"exec_command_end","exit_code":0,`+
		`"parsed_cmd":[{"type":"read","path":".agents/skills/delegated/SKILL.md"}]}}`+"\n")))
	r := replayOf(t, dir, described(t, "Helps.", "once", "read", "delegated", "idle"))
	equal(t, "uses", usesOf(r), map[string][2]int{"once": {1, 0}, "read": {2, 0}, "delegated": {2, 0}})
	equal(t, "conversations", r.Conversations, 1)
	equal(t, "the parent's invocations", skillNamed(t, r, "once").Invocations, 1)
	equal(t, "a sub-agent's tokens", skillNamed(t, r, "delegated").Tokens, 0)
}

func TestOverABudgetTheGainIsDescriptions(t *testing.T) {
	opts := described(t, strings.Repeat("Long words. ", 80), "idle", "needed")
	r := play(t, replay.Options{Skills: opts}, claudeMessage, claudeCall("a", false, "Skill", "skill", "needed"))
	equal(t, "restored", r.Unused[0].Restored, []string{"needed"})
	equal(t, "findings", codes(r), []string{"unused"})
	if message := r.Findings[0].Message; !strings.Contains(message, "brings back 1 description") {
		t.Errorf("the finding is: %s", message)
	}
}

func TestUnusedTextStillFailsTheGrowthGate(t *testing.T) {
	before, after := described(t, "Helps.", "idle"), described(t, "Helps.", "idle")
	writeOld(t, filepath.Join(after.Workdir, ".agents/skills/idle/SKILL.md"),
		"---\nname: idle\ndescription: Helps.\n---\n"+strings.Repeat("More. ", 999))
	r := play(t, replay.Options{Skills: after, Base: &before}, claudeMessage)
	failures, err := r.Check(replay.Minimums{MaxTokenGrowth: new(500.0)})
	check(t, err)
	equal(t, "failures", len(failures), 1)
}

func TestFindingsComeInOrderOfCost(t *testing.T) {
	opts := described(t, "Helps.", "idle")
	writeOld(t, filepath.Join(opts.Workdir, "AGENTS.md"), strings.Repeat("Be brief. ", 500))
	r := play(t, replay.Options{Skills: opts}, claudeMessage)
	equal(t, "findings", codes(r), []string{"heavy-always-on", "unused"})
	own := r.Only("idle")
	equal(t, "one skill's findings", codes(own), []string{"unused"})
	equal(t, "one skill's cost", own.Cost.Total, float64(skillNamed(t, r, "idle").CatalogTokens))
}

func TestAFalseFireBlamesTheCommonestKeyword(t *testing.T) {
	opts := project(t, map[string]string{"box.md": "---\ntriggers: [docker, image]\n---\nPin it."})
	r := play(t, replay.Options{Skills: opts},
		`{"text":"a docker image","expect":[]}`, `{"text":"an image","expect":[]}`)
	equal(t, "remedy", r.Findings[0].Remedy, `Narrow "image", or correct the labels.`)
}
