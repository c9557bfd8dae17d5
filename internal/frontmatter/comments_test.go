package frontmatter

import (
	"strings"
	"testing"
)

func TestComments(t *testing.T) {
	for block, want := range map[string]string{
		"# a\nk:\n# b\n  - 404 # c, see #12\n  - x\t# d\n#\n": "a|b|c, see #12|d",
		"k: C# and a#b\n": "",
		"k: \"x # no \\\" # no\" # a\nl: 'it''s # no' # b\n":   "a|b",
		"k: \"x\n  # no\n  y\" # a\n":                          "a",
		"k: it's # a\nl: say \"x # b\"\n":                      "a|b\"",
		"k: one\n  'two # a\nl: 'x'\n":                         "a",
		"k: | # a\n  # no\n\n  x # no\n # b\nl: >-\n# c\n":     "a|b|c",
		"m:\n  k: |\n    # no\n  # a\n  l:\n  - >\n    # no\n": "a",
		"k: [a, \"# no\", ' # no', # a\n  {b: ' # no'}] # b\n": "a|b",
		"k: &x !!str ' # no' # a\n":                            "a",
		"k: 'it's #1' # a\n":                                   "a",
		"k: \"open # a\nl: \"x\" # b\n":                        "a|b",
		"k: [open # a\nl: |\n  # no\n":                         "a",
		"k: Use when: x # a\n":                                 "a",
	} {
		src := "---\n" + block + "---\n# Title\n"
		for _, src := range []string{src, "\uFEFF" + strings.ReplaceAll(src, "\n", "\r\n")} {
			if got := strings.Join(Comments(src), "|"); got != want {
				t.Errorf("Comments(%q) = %q, want %q", src, got, want)
			}
		}
	}
}
