package migrate

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/skillcue/skillcue/loader/reading"
	"github.com/skillcue/skillcue/skill"
	"github.com/skillcue/skillcue/trigger"
)

func utf16(s string) string {
	out, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s)
	return out
}

var conversions = []struct{ name, in, want string }{
	{"no front matter", "# Notes\r\ntext \n", "# Notes\r\ntext \n"},
	{"already right", "\n---\ntriggers: [a, b] # why\nauthor:   me\n---\nbody",
		"\n---\ntriggers: [a, b] # why\nauthor:   me\n---\nbody"},
	{"dead fields", "---\n# top\nname: x\ntype: knowledge # was repo\nversion: 1.0.0\n# mid\nagent: A\ntriggers:\n- " +
		"a\n---\n\nbody\n",
		"---\n# top\nname: x\n# was repo\n# mid\ntriggers:\n- a\n---\n\nbody\n"},
	{"only dead fields", "---\ntype: repo\n---\nbody\n", "body\n"},
	{"only dead fields above a rule", "---\ntype: repo\n---\n---\nnote: y\n---\n", "---\n---\n---\nnote: y\n---\n"},
	{"no newline after the fence", "---\nname: x\ntype: repo\n---", "---\nname: x\n---\n"},
	{"BOM and CRLF", "\uFEFF---\r\ntriggers: a, b\r\n---\r\none\r\ntwo\nthree\r",
		"---\r\ntriggers:\r\n  - \"a\"\r\n  - \"b\"\r\n---\r\none\r\ntwo\nthree\r"},
	{"UTF-16", utf16("---\r\ntriggers: [潮汐]\r\n---\r\n😀\r\n"), "---\r\ntriggers: [潮汐]\r\n---\r\n😀\r\n"},
	{"numbers and booleans", "---\nname: 010\ntriggers:\n  - 404 # not found\n  # and\n  - on\n---\nb",
		"---\nname: \"010\"\n# not found\n# and\ntriggers:\n  - \"404\"\n  - \"on\"\n---\nb"},
	{"every kind of comment", "---\ntriggers: # a\n# b\n  - 404\t# c, see #12\n  - 'x # y' # d\n---\nb",
		"---\n# a\n# b\n# c, see #12\n# d\ntriggers:\n  - \"404\"\n  - \"x # y\"\n---\nb"},
	{"stray quote", "---\ndescription: 'it's time' # why\n---\nb", "---\n# why\ndescription: \"it's time\"\n---\nb"},
	{"null triggers", "---\ntriggers:\n---\nb", "---\ntriggers: []\n---\nb"},
	{"colon and hash", "---\ndescription: Use when: see #12\nnote: a: b\n---\nb",
		"---\ndescription: \"Use when: see #12\"\nnote: \"a: b\"\n---\nb"},
	{"block scalar", "---\ndescription: |\n  one\n  # two\ntype: repo\n---\nb",
		"---\ndescription: |\n  one\n  # two\n---\nb"},
	{"globs", "---\npaths: *.{ts,tsx}, ./docs/ # web\n---\nb",
		"---\n# web\npaths:\n  - \"*.ts\"\n  - \"*.tsx\"\n  - \"docs/**\"\n---\nb"},
	{"two spellings of paths", "---\nglobs: a/*\napplyTo: b/*\n---\nb",
		"---\n# globs: a/*\npaths:\n  - \"a/*\"\n  - \"b/*\"\n---\nb"},
	{"triggers beside paths", "---\ntriggers: docker\npaths: [\"a/*\"]\n---\nb",
		"---\n# triggers: docker\ntriggers: []\npaths: [\"a/*\"]\n---\nb"},
	{"key case", "---\nTriggers: [a]\nDisable_Model_Invocation: true\n---\nb",
		"---\ntriggers: [a]\ndisable-model-invocation: true\n---\nb"},
	{"indented", "---\n name: x\n type: repo\n triggers: a\n---\nb", "---\n name: x\n triggers:\n   - \"a\"\n---\nb"},
	{"tabs", "---\ntriggers:\n\t- a\n---\nb", "---\ntriggers:\n  - \"a\"\n---\nb"},
	{"bare inputs", "---\ninputs: [PR]\n---\nb", "---\ninputs:\n  - name: \"PR\"\n    description: \"\"\n---\nb"},
	{"inputs with more keys", "---\ninputs:\n- name: PR\n  kind: url\n---\nb",
		"---\n# inputs:\n# - name: PR\n#   kind: url\ninputs:\n  - name: \"PR\"\n    description: \"\"\n---\nb"},
	{"alias", "---\nwords: &w [a]\ntriggers: *w\ntype: x\n---\nb", "---\nwords: &w [a]\ntriggers: *w\n---\nb"},
	{"JSON", "{\n\t\"type\": \"x\", \"triggers\": [\"a\"]\n}\nb", "---\ntriggers: [\"a\"]\n---\nb"},
	{"JSON numbers", "{\n\"name\": \"x\", \"ids\": [12345678901234567890123, 1.10]\n}\nb",
		"---\nname: \"x\"\nids: [12345678901234567890123,1.10]\n---\nb"},
	{"servers of today", "---\nmcp_tools:\n  fetch: {command: uvx}\n---\n",
		"---\nmcp_tools:\n  fetch: {command: uvx}\n---\n"},
}

func TestConvert(t *testing.T) {
	for _, tc := range conversions {
		t.Run(tc.name, func(t *testing.T) {
			for _, in := range []string{tc.in, tc.want} {
				c, err := convert(t.Context(), "a.md", []byte(in), skill.Limits{}.WithDefaults())
				if err != nil {
					t.Fatal(err)
				}
				if c.after != tc.want {
					t.Errorf("%q became\n%q, want\n%q", in, c.after, tc.want)
				}
			}
		})
	}
}

func TestConvertRefusesWhatOpenHandsLacks(t *testing.T) {
	for fields, reason := range map[string]string{
		`paths: ["src/**", "!src/gen/**"]`:             "negation",
		`paths: "app/[id]/**"`:                         "character classes",
		`paths: /Makefile`:                             "top folder only",
		`paths: "{{name}}/**"`:                         "braces",
		"triggers: [a]\ntrigger-scope: prose":          "trigger-scope",
		"triggers: [a]\ntrigger-except: [a b]":         "trigger-except",
		"triggers: [a]\nwhen_to_use: now":              "when_to_use",
		"triggers: [a]\nuser-invocable: false":         "user-invocable",
		"name: claude":                                 "vendor",
		"description: " + strings.Repeat("x", 1025):    "description",
		"mcp_tools:\n  stdio_servers:\n    - name: f":  "first microagent format",
		"name: x\n\nprose that belongs to no key\n":    "never closed",
		"triggers: [\xe9]":                             "UTF-8",
		"paths: a\ndescription: x\nmetadata: not keys": "metadata",
	} {
		_, err := convert(t.Context(), "a.md", []byte("---\n"+fields+"\n---\nbody\n"), skill.Limits{}.WithDefaults())
		if err == nil || !strings.Contains(err.Error(), reason) {
			t.Errorf("%.60q: got %v, want a reason with %q", fields, err, reason)
		}
	}
}

func TestPlainGlobsMatchWhatTheOriginalsDid(t *testing.T) {
	parts := []string{"a", "b", "/", "/", "*", "**", "?", ".", "./", "{a,b}", "{a/,}", "{", "}", ",", "!", "[ab]"}
	names := rapid.SampledFrom([]string{"a", "b", "ab", "a.b", "{a", "a}", ",", "!a"})
	rapid.Check(t, func(t *rapid.T) {
		glob := strings.Join(rapid.SliceOfN(rapid.SampledFrom(parts), 1, 5).Draw(t, "glob"), "")
		plain, err := reading.PlainGlobs([]string{glob}, 0)
		if err != nil {
			return
		}
		before, _ := trigger.CompileGlobs([]string{glob}, trigger.GlobOptions{Dialect: trigger.Extended})
		for _, segments := range rapid.SliceOfN(rapid.SliceOfN(names, 1, 3), 30, 30).Draw(t, "paths") {
			path := strings.Join(segments, "/")
			_, want := before.Match(path)
			for _, dialect := range []trigger.Dialect{trigger.Plain, trigger.Extended} {
				after, _ := trigger.CompileGlobs(plain, trigger.GlobOptions{Dialect: dialect})
				if _, got := after.Match(path); got != want {
					t.Fatalf("%q became %q, which on %s gives %v in dialect %d", glob, plain, path, got, dialect)
				}
			}
		}
	})
}

// FuzzConvert checks that the body's bytes stay, and that a converted file converts to itself.
func FuzzConvert(f *testing.F) {
	for _, tc := range conversions {
		f.Add(tc.in)
	}
	f.Fuzz(func(t *testing.T, in string) {
		const tail = "\nthe  end\r\n \t"
		limits := skill.Limits{}.WithDefaults()
		c, err := convert(t.Context(), "a.md", []byte(in+tail), limits)
		if err != nil {
			return
		}
		if strings.HasSuffix(c.before, tail) && !strings.HasSuffix(c.after, tail[1:]) {
			t.Errorf("the body of %q changed: %q", c.before, c.after)
		}
		again, err := convert(t.Context(), "a.md", []byte(c.after), limits)
		if err != nil || difference(c.want, again.want) != "" {
			t.Errorf("%q became %q, which does not convert to the same skill: %v", in, c.after, err)
		}
	})
}
