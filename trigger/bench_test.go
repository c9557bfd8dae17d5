package trigger_test

import (
	"fmt"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/dlclark/regexp2/v2"

	"github.com/skillcue/skillcue/internal/benchdata"
	"github.com/skillcue/skillcue/trigger"
)

func keywordRules(skills [][]string) []trigger.KeywordRule {
	rules := make([]trigger.KeywordRule, len(skills))
	for i, keywords := range skills {
		rules[i].Keywords = keywords
	}
	return rules
}

// over is a side that calls run on each input.
func over(name string, inputs []string, run func(string)) benchdata.Side {
	return benchdata.Side{Name: name, Items: len(inputs), Run: func() {
		for _, input := range inputs {
			run(input)
		}
	}}
}

func indexSide(name string, skills [][]string, messages []string) benchdata.Side {
	index := trigger.NewIndex(keywordRules(skills))
	var dst []trigger.KeywordMatch
	return over(name, messages, func(m string) { dst = index.Match(dst[:0], m) })
}

// The loop is given every advantage: it lower-cases and decodes a message once,
// stops at a skill's first match, and finds no spans. Wanted: 15 or more.
func BenchmarkRatioRegexpLoopToIndex(b *testing.B) {
	skills, messages := benchdata.Keywords(b), benchdata.Messages(b)
	compiled := make([][]*regexp2.Regexp, len(skills))
	for i, keywords := range skills {
		for _, k := range keywords {
			expr := `(?<![a-z0-9])` + regexp2.Escape(strings.ToLower(k)) + `(?![a-z0-9])`
			compiled[i] = append(compiled[i], regexp2.MustCompile(expr))
		}
	}
	loop := over("regexp", messages, func(m string) {
		runes := []rune(strings.ToLower(m))
		for _, skill := range compiled {
			for _, re := range skill {
				if ok, _ := re.MatchRunes(runes); ok {
					break
				}
			}
		}
	})
	benchdata.Ratio(b, loop, indexSide("index", skills, messages))
}

// The walk is the least that a state machine can do: one dependent lookup a byte,
// in a table that fits the first-level cache. Wanted: 2 or less.
func BenchmarkRatioIndexToTableWalk(b *testing.B) {
	skills, messages := benchdata.Keywords(b), benchdata.Messages(b)
	table := new([1 << 16]uint16) // only 16 of its rows are reached
	for i := range table {
		table[i] = uint16((i>>8+i)%16) << 8
	}
	var last uint16
	walk := over("walk", messages, func(m string) {
		row := last
		for i := range len(m) {
			row = table[row|uint16(m[i])]
		}
		last = row
	})
	benchdata.Ratio(b, indexSide("index", skills, messages), walk)
}

// The large index holds the small one's skills too, so the same skills fire in
// both. Wanted: 3 or less, and under 50 MB.
func BenchmarkRatioManySkillsToFew(b *testing.B) {
	few, messages := benchdata.Keywords(b), benchdata.Messages(b)
	many := append(benchdata.RareKeywords(10_000), few...)
	before := liveBytes()
	large := indexSide("many", many, messages)
	size := liveBytes() - before
	runtime.KeepAlive(many)
	benchdata.Ratio(b, large, indexSide("few", few, messages))
	b.ReportMetric(size/1e6, "index-MB")
}

func liveBytes() float64 {
	runtime.GC()
	runtime.GC() // empties the pools
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

func BenchmarkRatioNearMissesToIndex(b *testing.B) {
	skills, messages := benchdata.Keywords(b), benchdata.Messages(b)
	near := trigger.NewNearMisses(keywordRules(skills))
	var dst []trigger.NearMiss
	nearSide := over("near", messages, func(m string) { dst = near.Find(dst[:0], m) })
	benchdata.Ratio(b, nearSide, indexSide("index", skills, messages))
}

func pathIndex(globs []string) *trigger.PathIndex {
	rules := make([]*trigger.PathRule, len(globs))
	for i := range globs {
		rules[i], _ = trigger.CompileGlobs(globs[i:i+1], trigger.GlobOptions{Dialect: trigger.Extended})
	}
	return trigger.NewPathIndex(rules)
}

// Wanted: 10 or less.
func BenchmarkRatioManyPathRulesToFew(b *testing.B) {
	side := func(name string, n int) benchdata.Side {
		index := pathIndex(benchdata.Globs(n))
		var dst []trigger.PathMatch
		return over(name, benchdata.Paths(2000), func(path string) { dst = index.Match(dst[:0], path) })
	}
	benchdata.Ratio(b, side("many", 10_000), side("few", 100))
}

func BenchmarkBuild(b *testing.B) {
	few, many := keywordRules(benchdata.Keywords(b)), keywordRules(benchdata.RareKeywords(10_000))
	globs := benchdata.Globs(10_000)
	for _, c := range []struct {
		name  string
		build func()
	}{
		{"59 skills", func() { trigger.NewIndex(few) }},
		{"10000 skills", func() { trigger.NewIndex(many) }},
		{"10000 path rules", func() { pathIndex(globs) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				c.build()
			}
		})
	}
}

func BenchmarkRatioManyPatternsToFew(b *testing.B) {
	messages := benchdata.Messages(b)
	side := func(n int) benchdata.Side {
		var rules []trigger.KeywordRule
		for _, keywords := range benchdata.RareKeywords(n) {
			rules = append(rules, trigger.KeywordRule{Patterns: []string{regexp.QuoteMeta(keywords[0]) + `-\d+`}})
		}
		index := trigger.NewIndex(rules)
		var matches []trigger.KeywordMatch
		return over(fmt.Sprint(n, "-patterns"), messages, func(m string) { matches = index.Match(matches[:0], m) })
	}
	benchdata.Ratio(b, side(1000), side(10))
}

// Each occurrence is held back, and could be the start of a longer one. The times are for one
// phrase, so a ratio of 1 is linear, and one of 16 quadratic.
func BenchmarkRatioLongMessageToShort(b *testing.B) {
	index := trigger.NewIndex([]trigger.KeywordRule{{
		Keywords: []string{"deploy"},
		Patterns: []string{`deploy(.*production)?`},
		Except:   []string{"deploy key"},
		Scope:    trigger.ScopeProse,
	}})
	phrases := map[string]string{"exception": "deploy key ", "code": "`deploy` ", "url": "http://a/deploy "}
	for name, phrase := range phrases {
		side := func(n int) benchdata.Side {
			message := strings.Repeat(phrase, n)
			return benchdata.Side{Name: fmt.Sprint(n, "-phrases"), Items: n, Run: func() { index.Match(nil, message) }}
		}
		b.Run(name, func(b *testing.B) { benchdata.Ratio(b, side(8000), side(500)) })
	}
}
