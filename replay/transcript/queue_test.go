package transcript_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/skillcue/skillcue/replay/transcript"
)

func TestAFullQueueIsReportedOnce(t *testing.T) {
	input := `{"type":"user","sessionId":"s","uuid":"u","message":{"role":"user","content":"start"}}` + "\n"
	for i := range 300 {
		input += fmt.Sprintf(`{"type":"queue-operation","operation":"enqueue","sessionId":"s","content":"input %d"}`+"\n", i)
	}
	bad := slices.DeleteFunc(piped(t, transcript.Options{}, input), func(e string) bool { return !strings.Contains(e, " bad: ") })
	check(t, bad, "258 bad: more than 256 inputs are queued, so the oldest are forgotten and may be miscounted")
}
