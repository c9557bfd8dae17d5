package main

import (
	"fmt"
	"testing"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/chat/chattest"
)

func TestRun(t *testing.T) {
	llm := newScript()
	opts := skillcue.Options{Workdir: chattest.Project(t, skillcue.Universal()), Home: t.TempDir()}
	if err := run(t.Context(), opts, llm); err != nil {
		t.Fatal(err)
	}
	_, all, _ := chattest.Expect(skillcue.Universal())
	chattest.Check(t, "the last request", fmt.Sprint(llm.lastInput), all)
}
