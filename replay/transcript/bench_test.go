package transcript_test

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/skillcue/skillcue/replay/transcript"
)

// benchLines returns about 30 MB of JSON Lines, from SKILLCUE_CORPUS if it is set.
func benchLines(b *testing.B) []byte {
	var data []byte
	if corpus := os.Getenv("SKILLCUE_CORPUS"); corpus != "" {
		paths, _ := filepath.Glob(filepath.Join(corpus, "messages", "*.jsonl"))
		for _, path := range paths {
			content, err := os.ReadFile(path)
			if err != nil {
				b.Fatal(err)
			}
			data = append(data, content...)
		}
		if data == nil {
			b.Fatalf("no messages/*.jsonl in %s", corpus)
		}
	} else {
		random := rand.New(rand.NewPCG(1, 2))
		words := strings.Fields(`the build fails when I run it with a new config file and then nothing works
			so please check why this function returns an empty list after we changed that test
			to use another folder for its naïve output.\n \"quoted\"`)
		for i := range 4000 {
			var text strings.Builder
			for range 1 + int(random.ExpFloat64()*130) {
				text.WriteString(words[random.IntN(len(words))] + " ")
			}
			data = fmt.Appendf(data, `{"conversation": "c%d", "text": "%s"}`+"\n", i/3, &text)
		}
	}
	return bytes.Repeat(data, 1+(30<<20)/len(data))
}

// BenchmarkRead reports, as x-json, how many times faster Read is than a loop that
// decodes the same lines with encoding/json on one thread. Try -cpu 1,2.
func BenchmarkRead(b *testing.B) {
	data := benchLines(b)
	b.SetBytes(int64(len(data)))
	var ours, standard time.Duration
	for b.Loop() {
		got, want, start := 0, 0, time.Now()
		err := transcript.Read(b.Context(), []string{"-"}, transcript.Options{Stdin: bytes.NewReader(data)}, nil,
			func(e *transcript.Event, _ struct{}) error {
				got += len(e.Text)
				return nil
			})
		ours += time.Since(start)

		b.StopTimer()
		start = time.Now()
		lines := bufio.NewScanner(bytes.NewReader(data))
		lines.Buffer(nil, 64<<20)
		for err == nil && lines.Scan() {
			var message struct{ Conversation, Text string }
			err = json.Unmarshal(lines.Bytes(), &message)
			want += len(message.Text)
		}
		standard += time.Since(start)
		if err != nil || got != want {
			b.Fatalf("read %d bytes of text, want %d; error %v", got, want, err)
		}
		b.StartTimer()
	}
	b.ReportMetric(float64(standard)/float64(ours), "x-json")
}
