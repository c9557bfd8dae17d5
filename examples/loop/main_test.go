package main

import (
	"io"
	"os"
	"strings"
	"testing"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/chat"
)

const (
	keywordSkill = "Pin every base image"
	pathRule     = "Never edit a migration"
	invokedSkill = "Read the diff"
)

func project(t *testing.T) skillcue.Options {
	t.Helper()
	return skillcue.Options{Workdir: "../project", Home: t.TempDir()}
}

func TestEachSkillArrivesOnceAndTheInvokedOneOutlivesACompaction(t *testing.T) {
	var out strings.Builder
	if err := run(t.Context(), &out, project(t)); err != nil {
		t.Fatal(err)
	}
	before, after, _ := strings.Cut(out.String(), "after a compaction")
	for text, wantAfter := range map[string]int{keywordSkill: 0, pathRule: 0, invokedSkill: 1} {
		if b, a := strings.Count(before, text), strings.Count(after, text); b != 1 || a != wantAfter {
			t.Errorf("%q occurs %d times, then %d; want 1, then %d\n%s", text, b, a, wantAfter, &out)
		}
	}
}

func TestARetriedTurnFiresAgainAndARefusalReachesTheModel(t *testing.T) {
	skills, err := skillcue.Open(t.Context(), project(t))
	if err != nil {
		t.Fatal(err)
	}
	a := &agent{chat: chat.New(skills, chat.Options{}), files: os.DirFS("../project"), model: scripted(io.Discard)}
	if err := a.turn(t.Context(), "use docker"); err == nil || len(a.history) != 0 {
		t.Fatalf("a failed turn gave the error %v and the history %v", err, a.history)
	}

	var out strings.Builder
	a.model = scripted(&out, message{Tool: "invoke_skill", Text: `{"name": "nonesuch"}`}, message{Text: "Done."})
	if err := a.turn(t.Context(), "use docker"); err != nil {
		t.Fatal(err)
	}
	if len(a.history) != 4 || strings.Count(out.String(), keywordSkill) != 1 ||
		!strings.Contains(a.history[2].Text, "nonesuch") {
		t.Errorf("history = %v", a.history)
	}
}
