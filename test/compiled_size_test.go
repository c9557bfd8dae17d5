package test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/skill"
)

// costlyRule returns a rule of n globs, each of which is at the limit of 1,024 patterns.
func costlyRule(n int, part string) string {
	keys := "paths:"
	for i := range n {
		keys += fmt.Sprintf("\n- 'x%d%sy'", i, strings.Repeat(part, 10))
	}
	return frontMatter(keys)
}

func allocatedBy(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func refusedBy(limit string, diagnostics []skillcue.Diagnostic) (n int) {
	for _, d := range diagnostics {
		if d.Code == skill.CodeOverLimit && strings.Contains(d.Remedy, "--limit "+limit+"=") {
			n++
		}
	}
	return n
}

func TestACostlyRuleIsRefusedBeforeItIsCompiled(t *testing.T) {
	for _, c := range []struct {
		profile skillcue.Profile
		folder  string
	}{
		{skillcue.Universal(), ".agents/skills/"},
		{skillcue.OpenHands(), ".agents/skills/"},
		{skillcue.ClaudeCode(), ".claude/rules/"},
		{skillcue.ClaudeCode(), "sub/.claude/rules/"},
	} {
		for _, part := range []string{"{a,b}", "a**"} {
			t.Run(c.profile.Name+" "+c.folder+" "+part, func(t *testing.T) {
				content := files{
					c.folder + "costly.md": costlyRule(300, part),
					c.folder + "fine.md":   frontMatter("paths: ['**/*.go']"),
				}
				allocated := allocatedBy(func() {
					skills := open(t, content, skillcue.Options{Profile: c.profile})
					touched := must(skills.NewConversation().Touch(t.Context(), "sub/a.go"))(t)
					equal(t, "fired, and refused on the way", []int{
						len(touched.Fired),
						refusedBy("compiled-bytes", touched.Diagnostics) +
							refusedBy("compiled-bytes", skills.Loaded().Diagnostics),
					}, 1, 1)
					inv := must(skills.List(t.Context()))(t)
					refused := refusedBy("compiled-bytes", inv.Diagnostics)
					equal(t, "listed, skipped, refused", []int{len(inv.Skills), len(inv.Skipped), refused}, 1, 1, 1)
					question := skillcue.Question{Touches: []string{"sub/b.txt"}}
					must(skills.NewConversation().Explain(t.Context(), question))(t)
				})
				if allocated > 20<<20 {
					t.Errorf("%d bytes were allocated", allocated)
				}
			})
		}
	}
}

func TestManyRulesShareOneCompiledLimit(t *testing.T) {
	const rules = 20
	for name, folder := range map[string]func(i int) string{
		"at load":    func(int) string { return "" },
		"on a touch": func(i int) string { return strings.Repeat("d/", i+1) },
	} {
		t.Run(name, func(t *testing.T) {
			content := files{folder(rules-1) + ".claude/rules/zz.md": frontMatter("paths: ['**/*.go']")}
			for i := range rules {
				content[fmt.Sprintf("%s.claude/rules/r%d.md", folder(i), i)] = costlyRule(1, "{a,b}")
			}
			// A costly rule counts as 1.4 MB.
			for limit, want := range map[int]int{3 << 20: rules - 2, 30 << 20: 0} {
				limits := skillcue.Limits{TotalCompiledBytes: limit}
				skills := open(t, content, skillcue.Options{Profile: skillcue.ClaudeCode(), Limits: limits})
				touched := must(skills.NewConversation().Touch(t.Context(), folder(rules-1)+"a.go"))(t)
				equal(t, "fired, refused on the way, refused in the list", []int{
					len(touched.Fired),
					refusedBy("total-compiled-bytes", touched.Diagnostics) +
						refusedBy("total-compiled-bytes", skills.Loaded().Diagnostics),
					refusedBy("total-compiled-bytes", must(skills.List(t.Context()))(t).Diagnostics),
				}, 1, want, want)
			}
		})
	}
}

func TestTheCompiledLimitOfAFileCanBeRaised(t *testing.T) {
	content := files{".agents/skills/r.md": costlyRule(8, "{a,b}")}
	for limit, want := range map[int]int{0: 0, 16 << 20: 1} {
		conv := open(t, content, skillcue.Options{Limits: skillcue.Limits{CompiledBytes: limit}}).NewConversation()
		equal(t, "fired", []int{len(must(conv.Touch(t.Context(), "x7abababababy"))(t).Fired)}, want)
	}
}
