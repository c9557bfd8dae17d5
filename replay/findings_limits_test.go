package replay_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/skillcue/skillcue/replay"
)

func TestACountThatIsCutSaysSo(t *testing.T) {
	limitFinding := func(r *replay.Report) string {
		if at := slices.Index(codes(r), "count-limit"); at >= 0 {
			return r.Findings[at].Message
		}
		return ""
	}
	var labelled []string
	for i := range 1002 {
		labelled = append(labelled, fmt.Sprintf(`{"text":"hello","expect":["unknown-%d"]}`, i))
	}
	equal(t, "at the limit", limitFinding(play(t, replay.Options{}, labelled[:1000]...)), "")
	if got := limitFinding(play(t, replay.Options{}, labelled...)); !strings.Contains(got, "leaves out 2 occurrences") {
		t.Errorf("unknown names: %q", got)
	}
	files := map[string]string{}
	for i := range 67 {
		files[fmt.Sprintf("s%d.md", i)] = fmt.Sprintf("---\ntriggers: [docker]\n---\nRule %d.", i)
	}
	r := play(t, replay.Options{Skills: project(t, files)}, `{"text":"docker"}`)
	if got := limitFinding(r); !strings.Contains(got, "leaves out 3 later arrivals") {
		t.Errorf("pairs: %q", got)
	}
}
