package replay_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/metrics"
	"strings"
	"testing"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/internal/benchdata"
	"github.com/skillcue/skillcue/replay"
)

// A workload is 500 MB of JSON Lines in 200,000 conversations, or with -short a tenth of both.
type workload struct {
	path     string
	messages int
	fires    int // of the last replay
	opts     replay.Options
}

func newWorkload(b *testing.B) *workload {
	size, conversations := 500_000_000, 200_000
	if testing.Short() {
		size, conversations = size/10, conversations/10
	}
	w := &workload{path: filepath.Join(b.TempDir(), "messages.jsonl")}
	w.opts.Skills = skillcue.Options{OnlySources: true, Workdir: b.TempDir()}
	if corpus := benchdata.Corpus(); corpus != "" {
		dir := filepath.Join(corpus, "skills", "OpenHands+extensions", "skills")
		w.opts.Skills.Sources = []skillcue.Source{{Path: dir}}
	} else {
		body := strings.Repeat("Run the checks before you commit, and say what changed.\n", 90)
		// The corpus has about one fire in ten messages. With the keywords of the most
		// mentioned tools, the generated messages would have seven.
		const mostMentioned = 34
		all := append(benchdata.RareKeywords(mostMentioned), benchdata.GeneratedKeywords()[mostMentioned:]...)
		for i, keywords := range all {
			s := skillcue.Skill{Name: fmt.Sprint("skill-", i), Triggers: keywords, Body: body}
			w.opts.Skills.Skills = append(w.opts.Skills.Skills, s)
		}
	}

	var texts []string
	round := 0
	for _, message := range benchdata.Messages(b) {
		var quoted strings.Builder
		encoder := json.NewEncoder(&quoted)
		encoder.SetEscapeHTML(false)
		check(b, encoder.Encode(message))
		texts = append(texts, strings.TrimSpace(quoted.String()))
		round += quoted.Len() + len(`{"conversation": "c123456", "text": }`)
	}
	w.messages = int(int64(size) * int64(len(texts)) / int64(round))
	file, err := os.Create(w.path)
	check(b, err)
	out := bufio.NewWriter(file)
	for i := range w.messages {
		conversation := int64(i) * int64(conversations) / int64(w.messages)
		fmt.Fprintf(out, `{"conversation": "c%06d", "text": %s}`+"\n", conversation, texts[i%len(texts)])
	}
	check(b, out.Flush())
	check(b, file.Close())
	return w
}

func (w *workload) replayOn(b *testing.B, name string, cores int) benchdata.Side {
	return benchdata.Side{Name: name, Items: w.messages, Run: func() {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
		r, err := replay.Run(b.Context(), []string{w.path}, w.opts)
		check(b, err)
		if r.Messages+r.Skipped != w.messages || r.Fires == 0 {
			b.Fatalf("%d messages of %d, and %d fires", r.Messages, w.messages, r.Fires)
		}
		w.fires = r.Fires
	}}
}

func (w *workload) decode(b *testing.B) benchdata.Side {
	return benchdata.Side{Name: "json", Items: w.messages, Run: func() {
		file, err := os.Open(w.path)
		check(b, err)
		defer file.Close()
		lines := bufio.NewScanner(file)
		lines.Buffer(make([]byte, 256<<10), 64<<20)
		for lines.Scan() {
			var message struct{ Conversation, Text string }
			if err := json.Unmarshal(lines.Bytes(), &message); err != nil {
				b.Fatal(err)
			}
		}
		check(b, lines.Err())
	}}
}

// BenchmarkRatioReplayToDecoding is a replay's time on two cores over that of one
// thread that only decodes the file with encoding/json. It should be at most 1.
// peak-MB is all the memory that the process took from the system, and should be
// under 200 when no other benchmark ran before.
func BenchmarkRatioReplayToDecoding(b *testing.B) {
	w := newWorkload(b)
	benchdata.Ratio(b, w.replayOn(b, "replay", 2), w.decode(b))
	mapped := []metrics.Sample{{Name: "/memory/classes/total:bytes"}}
	metrics.Read(mapped)
	b.ReportMetric(float64(mapped[0].Value.Uint64())/1e6, "peak-MB")
	b.ReportMetric(float64(w.fires)/float64(w.messages), "fires/item")
}

// BenchmarkRatioReplayCores is the time on one core over that on two. It should be at least 1.5.
func BenchmarkRatioReplayCores(b *testing.B) {
	w := newWorkload(b)
	benchdata.Ratio(b, w.replayOn(b, "one-core", 1), w.replayOn(b, "two-cores", 2))
}
