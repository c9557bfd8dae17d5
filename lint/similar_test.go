package lint_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/lint"
)

func TestAnIncompleteSearchForLikenessSaysSo(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var files []txtar.File
	for i := range 150 {
		files = append(files, txtar.File{
			Name: fmt.Sprintf(".agents/skills/s%d/SKILL.md", i),
			Data: fmt.Appendf(nil, "---\nname: s%d\ndescription: Use when %v\n---\nRule %d.",
				i, random.Perm(60)[:20], i),
		})
	}
	for count, want := range map[int]int{60: 0, 150: 1} {
		report, err := lint.Run(t.Context(), lint.Options{Load: skillcue.Options{Workdir: unpack(t, files[:count])}})
		if got := strings.Count(fmt.Sprint(report.Diagnostics), "at most 64 others"); err != nil || got != want {
			t.Errorf("%d skills: said %d times, want %d; %v", count, got, want, err)
		}
	}
}
