package benchdata

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"github.com/skillcue/skillcue/internal/text"
)

// Corpus returns the folder that SKILLCUE_CORPUS names, or "".
func Corpus() string { return os.Getenv("SKILLCUE_CORPUS") }

// Messages returns the "text" of each line of the corpus's messages/*.jsonl, or
// with no corpus [MessageCount] generated messages.
func Messages(tb testing.TB) []string {
	tb.Helper()
	if Corpus() == "" {
		return GeneratedMessages(MessageCount)
	}
	var messages []string
	for _, file := range corpusFiles(tb, "messages/*.jsonl") {
		for line := range bytes.Lines(file) {
			var message struct{ Text string }
			if err := json.Unmarshal(line, &message); err != nil {
				tb.Fatalf("a message of the corpus: %v", err)
			}
			messages = append(messages, message.Text)
		}
	}
	return messages
}

// Keywords returns the triggers of each skill of the corpus's
// skills/OpenHands+extensions/skills, or with no corpus [GeneratedKeywords].
func Keywords(tb testing.TB) [][]string {
	tb.Helper()
	if Corpus() == "" {
		return GeneratedKeywords()
	}
	var skills [][]string
	for _, file := range corpusFiles(tb, "skills/OpenHands+extensions/skills/*/SKILL.md") {
		var fields struct{ Triggers []string }
		front, _, _ := strings.Cut(text.LF(string(file)), "\n---")
		if err := yaml.Unmarshal([]byte(front), &fields); err != nil {
			tb.Fatalf("a skill of the corpus: %v", err)
		}
		skills = append(skills, fields.Triggers)
	}
	return skills
}

func corpusFiles(tb testing.TB, pattern string) [][]byte {
	tb.Helper()
	names, err := filepath.Glob(filepath.Join(Corpus(), pattern))
	if err != nil || len(names) == 0 {
		tb.Fatalf("SKILLCUE_CORPUS=%s holds no %s", Corpus(), pattern)
	}
	files := make([][]byte, len(names))
	for i, name := range names {
		files[i], err = os.ReadFile(name)
		if err != nil {
			tb.Fatal(err)
		}
	}
	return files
}
