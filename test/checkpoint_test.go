package test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/skillcue/skillcue"
)

// manyOfEach adds enough skills for the state's slices to have spare capacity, and
// for its maps to be written more than once.
func manyOfEach() (content files, count int) {
	content, count = everyProfile(), 7
	for i := range count {
		content[fmt.Sprintf(".agents/skills/k%d.md", i)] = frontMatter(fmt.Sprintf("triggers: [word%d]", i))
		content[fmt.Sprintf(".claude/rules/r%d.md", i)] = frontMatter(fmt.Sprintf("paths: dir%d/*", i))
		scoped := frontMatter(fmt.Sprintf("description: S.\npaths: dir%d/*", i))
		content[fmt.Sprintf(".claude/skills/s%d/SKILL.md", i)] = scoped
		content[fmt.Sprintf("dir%d/.claude/skills/n%[1]d/SKILL.md", i)] = "Nested."
	}
	return content, count
}

func TestNoCallChangesAnEarlierCheckpoint(t *testing.T) {
	content, count := manyOfEach()
	for _, profile := range skillcue.Profiles() {
		skills := open(t, content, skillcue.Options{Profile: profile, Now: fixedClock})
		for seed := range uint64(10) {
			random := rand.New(rand.NewPCG(seed, 1))
			conv := skills.NewConversation()
			var checkpoints []skillcue.Checkpoint
			var saved []string
			for range 25 {
				checkpoints = append(checkpoints, conv.Checkpoint())
				saved = append(saved, string(must(conv.Save())(t)))
				switch n := random.IntN(count); random.IntN(5) {
				case 0:
					must(conv.Message(t.Context(), fmt.Sprint("word", n)))(t)
				case 1:
					must(conv.Touch(t.Context(), fmt.Sprintf("dir%d/a", n)))(t)
				case 2:
					conv.Rollback(checkpoints[random.IntN(len(checkpoints))])
				default:
					step(t, conv, random.IntN(1000))
				}
			}
			for i, checkpoint := range checkpoints {
				conv.Rollback(checkpoint)
				if got := string(must(conv.Save())(t)); got != saved[i] {
					t.Fatalf("%s, seed %d, checkpoint %d: got %s, want %s", profile.Name, seed, i, got, saved[i])
				}
			}
		}
	}
}

func TestPreviewChangesNothing(t *testing.T) {
	content, count := manyOfEach()
	conv := open(t, content, skillcue.Options{}).NewConversation()
	for i := count - 1; i > 0; i-- {
		must(conv.Message(t.Context(), fmt.Sprint("word", i)))(t)
		before := string(must(conv.Save())(t))
		equal(t, "preview", fired(must(conv.Preview(t.Context(), "word0"))(t)), "k0")
		if after := string(must(conv.Save())(t)); after != before {
			t.Fatalf("got %s, want %s", after, before)
		}
	}
}
