// Package benchdata holds the inputs that benchmarks share, and their way of
// measuring a ratio. Generated data is the same on every run.
package benchdata

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// The sizes of the generated data, which are those of the corpus.
const (
	SkillCount   = 59
	MessageCount = 4125
)

const (
	prose = `the a to of and in is it that for this with when not be on as but if I you we should can from are
		have an or by does which also would after before please fix add remove change make use run get set
		error file function value test code issue request version model data user page result problem example
		expected returns following because instead works fails using called update missing default behaviour
		configuration implementation documentation 1 2 10 404 v3`
	tools = `git github gitlab docker kubernetes k8s helm npm pnpm yarn deno uv pytest ssh ssl redis postgres
		sqlite terraform ansible jira linear notion slack discord vercel datadog sentry swift gradle maven
		javadoc jupyter latex pdf oauth graphql grpc kafka nginx webpack eslint changelog release security
		migration benchmark coverage refactor rebase deploy rollback profiling logging caching playwright
		storybook tailwind bitbucket`
	chinese = "请帮我把这个组件的样式改一下然后运行测试看看为什么页面没有更新"
)

func newRand(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 1)) }

// skewed picks early words more often than late ones.
func skewed(r *rand.Rand, words []string) string { return words[r.IntN(r.IntN(len(words))+1)] }

// coin makes up a word that can be pronounced, so that it starts as real ones do.
func coin(r *rand.Rand, syllables int) string {
	const consonants, vowels = "tnsrlcdmpbfghvwk", "eaiou"
	var word []byte
	for range syllables {
		word = append(word, consonants[r.IntN(len(consonants))], vowels[r.IntN(len(vowels))])
		if r.IntN(3) == 0 {
			word = append(word, consonants[r.IntN(5)])
		}
	}
	return string(word)
}

// GeneratedKeywords returns the keywords of [SkillCount] skills, about 140 in all:
// names of tools, phrases and slash commands. Some occur in [GeneratedMessages].
func GeneratedKeywords() [][]string {
	r, common := newRand(1), strings.Fields(prose)
	skills := make([][]string, SkillCount)
	for i, tool := range strings.Fields(tools)[:SkillCount] {
		skills[i] = []string{tool, common[r.IntN(len(common))] + " " + tool}
		if i%3 == 0 {
			skills[i] = append(skills[i], "/"+tool+"-"+coin(r, 2))
		}
	}
	return skills
}

// RareKeywords returns four keywords that seldom occur for each of n skills. One
// in four is a phrase, and one phrase in a hundred starts with a common word.
func RareKeywords(n int) [][]string {
	r, common := newRand(2), strings.Fields(prose)
	skills := make([][]string, n)
	for i := range skills {
		first := coin(r, 3)
		if i%100 == 0 {
			first = common[r.IntN(len(common))]
		}
		skills[i] = []string{coin(r, 3), coin(r, 4), coin(r, 3) + "-" + coin(r, 2), first + " " + coin(r, 3)}
	}
	return skills
}

// GeneratedMessages returns n messages of about 700 bytes on average: prose, with
// some code, URLs and Chinese.
func GeneratedMessages(n int) []string {
	r, common, names, han := newRand(3), strings.Fields(prose), strings.Fields(tools), []rune(chinese)
	messages := make([]string, n)
	for i := range messages {
		var b strings.Builder
		for size := 20 + int(r.ExpFloat64()*640); b.Len() < size; {
			switch roll := r.IntN(100); {
			case i%12 == 0 && roll < 70:
				at := r.IntN(len(han) - 10)
				b.WriteString(string(han[at:at+10]) + "，")
			case roll < 2:
				fmt.Fprintf(&b, "See https://%s.example/%s/%d ", skewed(r, names), coin(r, 3), r.IntN(9999))
			case roll < 10:
				fmt.Fprintf(&b, "\n```python\ndef %s_%s(self):\n    return self.%s[%d]\n```\n",
					coin(r, 2), skewed(r, common), coin(r, 2), roll)
			case roll < 14:
				fmt.Fprintf(&b, "We use %s here. ", skewed(r, names))
			default:
				b.WriteString("The")
				for range 4 + r.IntN(10) {
					b.WriteString(" " + skewed(r, common))
				}
				b.WriteString(" " + coin(r, 2) + ". ")
			}
		}
		messages[i] = b.String()
	}
	return messages
}

// Globs returns one glob for each of n path rules, a third each like pkgN/**,
// **/*.extN and src/**/nameN*.ts.
func Globs(n int) []string {
	shapes := []string{"pkg%d/**", "**/*.ext%d", "src/**/name%d*.ts"}
	globs := make([]string, n)
	for i := range globs {
		globs[i] = fmt.Sprintf(shapes[i%len(shapes)], i)
	}
	return globs
}

// Paths returns n touched paths. About a quarter match one of the first 100 [Globs].
func Paths(n int) []string {
	r := newRand(4)
	shapes := []string{
		"pkg%d/%s/%s.go", "lib/%[2]s/%[3]s.ext%[1]d", "src/%[2]s/%[3]s/name%[1]d.test.ts", "src/%[2]s/%[3]s%[1]d.ts",
	}
	paths := make([]string, n)
	for i := range paths {
		paths[i] = fmt.Sprintf(shapes[i%len(shapes)], r.IntN(100), coin(r, 2), coin(r, 3))
	}
	return paths
}
