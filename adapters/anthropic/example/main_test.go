package main

import (
	"strings"
	"testing"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/chat/chattest"
)

func TestRun(t *testing.T) {
	var out strings.Builder
	opts := skillcue.Options{Workdir: chattest.Project(t, skillcue.Universal()), Home: t.TempDir()}
	if err := run(t.Context(), opts, &out); err != nil {
		t.Fatal(err)
	}
	_, all, _ := chattest.Expect(skillcue.Universal())
	chattest.Check(t, "the conversation", out.String(), all)
}
