package lint

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/skillcue/skillcue/internal/benchdata"
	"github.com/skillcue/skillcue/skill"
)

func TestAlikeFindsWhatComparingAllPairsDoes(t *testing.T) {
	random, found := rand.New(rand.NewPCG(1, 2)), 0
	for range 100 {
		texts := make([]string, maxCandidates)
		for i := range texts {
			for range random.IntN(14) {
				texts[i] += fmt.Sprint(" w", random.IntN(16))
			}
		}
		sets := termSets(texts)
		var got, want []string
		for i := range sets {
			best := 0.0
			for j := range i {
				if share := jaccard(sets[i], sets[j]); share > best {
					best = share
				}
			}
			if best >= minShare {
				want = append(want, fmt.Sprint(i, best))
			}
		}
		pairs, _ := alike(texts)
		for _, l := range pairs {
			got = append(got, fmt.Sprint(l.later, l.share))
		}
		found += len(got)
		if !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v, for %q", got, want, texts)
		}
	}
	if found == 0 {
		t.Error("no texts were alike")
	}
}

func FuzzScanners(f *testing.F) {
	for _, seed := range []string{
		"[a](b/c.md#d)\n[e]: <f g.md>", "[a](../x) `[b](c.md)`",
		"\u202e\xff", "\U0001F3F4\U000E0067", "中文 C++ tests\xff",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, l := range bundledLinks(&skill.Skill{Format: skill.AgentSkill, Body: text}) {
			if !fs.ValidPath(l.Path) || l.Start >= len(text) {
				t.Errorf("link %+v", l)
			}
		}
		if at, n := findInvisible(text); n > 0 && at >= len(text) {
			t.Errorf("invisible at %d", at)
		}
		if slices.Contains(terms(text), "") || countWords(text) > len(text) {
			t.Error("an empty term, or more words than bytes")
		}
	})
}

// BenchmarkRatioLintScale is the time for a skill among 10,000 over that among 1,000.
// They are the worst case for rules that compare pairs: one template, and one shared trigger.
func BenchmarkRatioLintScale(b *testing.B) {
	side := func(n int) benchdata.Side {
		dir := b.TempDir()
		for i := range n {
			folder := filepath.Join(dir, fmt.Sprint("s", i))
			triggers := strings.Repeat(fmt.Sprintf("triggers: [shared, tool%d]\n", i), i%2)
			text := fmt.Sprintf("---\nname: s%d\ndescription: Use when a deploy of service %d fails "+
				"its health check twice.\n%s---\nRoll back.\n", i, i, triggers)
			file := filepath.Join(folder, "SKILL.md")
			if err := errors.Join(os.Mkdir(folder, 0o755), os.WriteFile(file, []byte(text), 0o644)); err != nil {
				b.Fatal(err)
			}
		}
		return benchdata.Side{Name: fmt.Sprint("among", n), Items: n, Run: func() {
			if report, err := Run(b.Context(), Options{Paths: []string{dir}}); err != nil || len(report.Files) != n {
				b.Fatal(len(report.Files), err)
			}
		}}
	}
	benchdata.Ratio(b, side(10_000), side(1000))
}
