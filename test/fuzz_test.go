package test

import (
	"strings"
	"testing"
	"testing/fstest"
	"unicode/utf8"

	"github.com/skillcue/skillcue"
)

// FuzzFrontMatter reads one file under every profile. Whatever it holds, it is
// either a skill that can be used or a diagnostic, and under universal it never
// costs its neighbour.
func FuzzFrontMatter(f *testing.F) {
	for _, seed := range []string{
		dockerSkill, "", " \n", "---", "---\n", "---\n---", "\uFEFF---\r\nname: s\r\n---\r\nB", "\xff\xfe-\x00",
		"{\n\"triggers\": [\"a\"]\n}\nB",
		"# T\n---\nname: x\n---\nB", "---\ntriggers：甲，乙\n\n散文\n---\n", "---\npaths: [**/*.{a,b}, !x] # c\n---",
		"---\ndescription: >-\n  a: b\n\tc\nwhen_to_use: |2\n   x\n---\n$1 !`a`",
		"---\na: &a {name: 1:30}\n<<: [*a]\n---",
		"---\ninputs:\n- name: v\n  description: a: b\narguments: x 1\n---\n${v} {{ v }} $x",
		"---\nname: !!float x\nmetadata: {a: [.nan, 0x_]}\n---",
	} {
		f.Add([]byte(seed))
	}
	const sound = "---\nname: a\ndescription: D.\n---\nA."
	workdir := f.TempDir()
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, profile := range skillcue.Profiles() {
			skills := must(skillcue.Open(t.Context(), skillcue.Options{
				Profile: profile, Workdir: workdir, OnlySources: true,
				Sources: []skillcue.Source{{FS: fstest.MapFS{
					"a/SKILL.md": {Data: []byte(sound)}, "s/SKILL.md": {Data: data},
				}}},
			}))(t)
			inv := skills.Loaded()
			isSilent := len(inv.Skipped) > 0 && len(inv.Diagnostics) == 0 && string(data) != sound
			if len(inv.Skills)+len(inv.Skipped) != 2 || isSilent {
				t.Fatalf("%s lost a file in silence: %+v", profile.Name, inv)
			}
			if profile.Name != "openhands" && !strings.Contains(strings.Join(names(inv.Skills), " "), "a") {
				t.Fatalf("%s lost the other file: %v", profile.Name, inv.Diagnostics)
			}
			conv := skills.NewConversation()
			if prompt := must(conv.System(t.Context()))(t); !utf8.ValidString(prompt.Text) {
				t.Fatalf("%s wrote a prompt that is not UTF-8: %q", profile.Name, prompt.Text)
			}
			must(conv.Explain(t.Context(), skillcue.Question{Message: "/s a docker", Touches: []string{"x/y.a"}}))(t)
		}
	})
}
