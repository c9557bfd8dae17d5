package lint

import (
	"strings"
	"testing"
)

func TestRepairsKeepWhatWasMeant(t *testing.T) {
	for in, want := range map[string]string{
		`description: "Say "go" now" # why`:     "# why\n" + `description: "Say \"go\" now"`,
		`license: 'It's mine'`:                  `license: "It's mine"`,
		"triggers:\n- 'it's'\n- \"a \"b\" c\"":  `triggers: ["it's", "a \"b\" c"]`,
		"triggers: [404, \"#12\"] #1":           "#1\n" + `triggers: ["404", "#12"]`,
		"triggers: 部署，发布":                       `triggers: ["部署", "发布"]`,
		"triggers: a, b,\n  c":                  `triggers: ["a", "b", "c"]`,
		"description: Fixes bug #12":            `description: "Fixes bug #12"`,
		"argument-hint: [a] [b] # why":          "# why\n" + `argument-hint: "[a] [b]"`,
		"description: Deploys. # keep it short": "",
		"description: a: b\ndescription: c":     "",
		"allowed-tools: [Read, Grep":            "",
		"triggers: &w [404]\nother: *w":         "",
	} {
		if want == "" {
			want = in
		}
		for _, newline := range []string{"\n", "\r\n"} {
			file := func(keys string) string { return strings.ReplaceAll("---\n"+keys+"\n---\nBody\n", "\n", newline) }
			got := file(in)
			if fix, ok := repairHead(Draft{Text: got}); ok {
				got = fix.Apply(got)
			}
			if got != file(want) {
				t.Errorf("%q became %q, want %q", file(in), got, file(want))
			}
		}
	}
}

func TestAMissingFenceComesAfterTheLastKey(t *testing.T) {
	const keys = "---\nname: a\n# why\npaths:\n# web\n  - a/*\n\ndisable-model-invocation: true\n"
	const body = "\n# Title\nNote: b\n"
	if got := withFences(keys + body); got != keys+"---\n"+body {
		t.Errorf("got %q", got)
	}
}
