package transcript_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/skillcue/skillcue/internal/lists"
	"github.com/skillcue/skillcue/replay/transcript"
)

func TestAFullQueueIsReportedOnce(t *testing.T) {
	input := `{"type":"user","sessionId":"s","uuid":"u","message":{"role":"user","content":"start"}}` + "\n"
	for i := range 300 {
		const row = `{"type":"queue-operation","operation":"enqueue","sessionId":"s","content":"input %d"}` + "\n"
		input += fmt.Sprintf(row, i)
	}
	events := piped(t, transcript.Options{}, input)
	bad := lists.Keep(events, func(e string) bool { return strings.Contains(e, " bad: ") })
	check(t, bad, "258 bad: more than 256 inputs are queued, so the oldest are forgotten and may be miscounted")
}
