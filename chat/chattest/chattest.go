// Package chattest helps to test an adapter. It has a small project, and checks of how
// often a request to the model holds each of its texts. It knows the profiles universal,
// openhands, claude-code and mework, and skips the test under any other.
package chattest

import (
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/skillcue/skillcue"
)

// Each of these is in one skill's text, and nowhere else.
const (
	Always  = "Run make check."
	Keyword = "Pin every base image."           // fired by "docker"
	Rule    = "Never edit a shipped migration." // fired by db/*.sql
	Invoked = "Go through the checklist."       // the skill "review"
	Listed  = "Reviews the branch {name}."      // its description
	Bundled = "Are there tests?"                // its file list.md
	Held    = "Check the changelog first."      // it holds Tag, under universal
)

// Tag is the input of a call of the tool "bash" that is held.
const Tag = `{"command":"make && git tag v1"}`

// Project writes the project where a profile reads it, and returns its folder.
func Project(t testing.TB, profile skillcue.Profile) string {
	t.Helper()
	folder, rules := ".agents/skills/", ".agents/skills/"
	switch profile.Name {
	case "", "universal", "openhands":
	case "claude-code":
		folder, rules = ".claude/skills/", ".claude/rules/"
	case "mework":
		folder = ".mework/skills/"
	default:
		t.Skipf("the project and its counts are not defined for the profile %s", profile.Name)
	}
	file := func(text string) *fstest.MapFile { return &fstest.MapFile{Data: []byte(text)} }
	dir := t.TempDir()
	files := fstest.MapFS{
		"db/1.sql":              file(""),
		"AGENTS.md":             file(Always),
		rules + "migrations.md": file("---\npaths: [\"db/*.sql\"]\n---\n" + Rule),
		folder + "containers/SKILL.md": file("---\nname: containers\ndescription: How images are built.\n" +
			"triggers: [docker]\n---\n" + Keyword),
		folder + "review/SKILL.md": file("---\nname: review\ndescription: " + Listed + "\n---\n" + Invoked),
		".agents/skills/tags.md": file("---\ndescription: How to tag.\n" +
			"trigger-before: Bash(git tag *)\n---\n" + Held),
		folder + "review/list.md": file(Bundled),
	}
	if profile.Name == "openhands" { // it does not know the key, and would always show the text
		delete(files, ".agents/skills/tags.md")
	}
	err := os.CopyFS(dir, files)
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

// Open loads the project under a profile.
func Open(t testing.TB, profile skillcue.Profile) *skillcue.Skills {
	t.Helper()
	skills, err := skillcue.Open(t.Context(), skillcue.Options{
		Profile: profile, Workdir: Project(t, profile), Home: t.TempDir(),
		Selection: skillcue.Selection{Delivery: skillcue.OnDemand},
	})
	if err != nil {
		t.Fatal(err)
	}
	return skills
}

// ReviewCall returns the name and the input of the tool call that invokes "review".
func ReviewCall(skills *skillcue.Skills) (tool, input string) {
	rules := skills.Profile().Rules.Invocation
	return rules.Tool, `{"` + rules.NameKey + `":"review"}`
}

// Copies is how often a request holds each text.
type Copies struct{ Always, Listed, Keyword, Rule, Invoked, Held int }

// Check fails the test unless a request holds each text as often as wanted.
func Check(t testing.TB, what, request string, want Copies) {
	t.Helper()
	n := func(text string) int { return strings.Count(request, text) }
	got := Copies{n(Always), n(Listed), n(Keyword), n(Rule), n(Invoked), n(Held)}
	if got != want {
		t.Errorf("%s holds %+v, want %+v:\n%s", what, got, want, request)
	}
}

// Expect returns what a profile's model sees when the conversation opens, when all
// but Held has fired, and after a compaction.
func Expect(profile skillcue.Profile) (opening, all, compacted Copies) {
	opening = Copies{Always: 1, Listed: 1}
	all = Copies{Always: 1, Listed: 1, Keyword: 1, Rule: 1, Invoked: 1}
	switch profile.Name {
	case "openhands": // it restores nothing
		return opening, all, opening
	case "claude-code": // it has no keywords, and fires the rules of recent files again
		all.Keyword = 0
		return opening, all, all
	case "mework": // it has only a catalog and a tool
		return Copies{Listed: 1}, Copies{Listed: 1, Invoked: 1}, Copies{Listed: 1}
	}
	return opening, all, Copies{Always: 1, Listed: 1, Invoked: 1}
}
