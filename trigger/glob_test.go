package trigger_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/skillcue/skillcue/trigger"
)

var dialects = map[string]trigger.Dialect{
	"plain": trigger.Plain, "extended": trigger.Extended, "gitignore": trigger.Gitignore,
}

func compile(t *testing.T, d trigger.Dialect, list string) *trigger.PathRule {
	t.Helper()
	rule, errs := trigger.CompileGlobs(trigger.SplitGlobs(list), trigger.GlobOptions{Dialect: d})
	for _, err := range errs {
		t.Error(err)
	}
	return rule
}

func TestDialects(t *testing.T) {
	for _, c := range []struct {
		dialect        trigger.Dialect
		globs, yes, no string
	}{
		{trigger.Plain, "*.py", "a.py x/.py ../a.py", "a.PY a.pyc"},
		{trigger.Plain, "src/**", "src/a src/a/b", "src x/src/a"},
		{trigger.Plain, "x/a**/b", "x/ab x/a/b x/ac/d/b", "x/acb"},
		{trigger.Plain, "x/a**b", "x/ab x/a/c/db", "x/a/c"},
		{trigger.Plain, `[id]/?.{a,b}, !x, a\b`, `[id]/é.{a,b} !x a\b`, "i/x.a ab"},
		{trigger.Plain, "/a, ./a, a/", "", "a a/b"},
		{trigger.Extended, "/a, ./b, docs/", "a b docs/x/y", "x/a x/b docs docsx/y"},
		{trigger.Extended, "*.{ts, tsx}, *.{c}", "a.ts x/a.tsx a.c", "a.t"},
		{trigger.Extended, "{{name}}/*", "{{name}}/a", "x/a"},
		{trigger.Extended, "pages/[id].[jt]s", "pages/[id].js pages/i.ts", "pages/x.js"},
		{trigger.Extended, "[[...slug]]/[user-id]/[", "[[...slug]]/[user-id]/[", "a/b/["},
		{trigger.Extended, strings.Repeat("[0-9]", 14) + "_*", "20260102030405_a", "2026_a"},
		{trigger.Extended, `src\**\*.ts, \[id\]/\{a,b\}`, "src/a/b.ts", "i/a"},
		{trigger.Extended, `\[id\]/a`, "[id]/a", "i/a"},
		{trigger.Extended, "*.go, !*_test.go, x_test.go", "a.go x_test.go", "a_test.go"},
		{trigger.Gitignore, "src/**", "x/SRC/a src", "srcx/a"},
		{trigger.Gitignore, "app/ui/**, /main.go, ./x, #y", "app/ui/b/c main.go", "x/app/ui/a a/main.go x #y"},
		{trigger.Gitignore, "build/", "a/build/x", "build"},
		{trigger.Gitignore, "src/**, !src/gen/**", "src/gen/a", ""},
		{trigger.Gitignore, "*.GO, !*_test.go", ".x/.a.go", "a_test.go"},
		{trigger.Gitignore, `[id]/a, \[x\]/\*, \!b`, "i/a [x]/* !b", "[id]/a [x]/a"},
		{trigger.Gitignore, `[-]a, [a-c_-]b, []x]c, [^\!-#]d`, "-a -b bb ]c xd", "aa db yc !d"},
	} {
		rule := compile(t, c.dialect, c.globs)
		byMatch := map[bool][]string{true: strings.Fields(c.yes), false: append(strings.Fields(c.no), "")}
		for want, paths := range byMatch {
			for _, path := range paths {
				if _, got := rule.Match(path); got != want {
					t.Errorf("dialect %d, %s: Match(%q) = %t", c.dialect, c.globs, path, got)
				}
			}
		}
	}
}

func TestTakenBack(t *testing.T) {
	for _, d := range []trigger.Dialect{trigger.Extended, trigger.Gitignore} {
		rule := compile(t, d, "*.go, !*_test.*, x_test.go")
		takenBack := map[string]bool{"a/b_test.go": true, "b.go": false, "b_test.py": false, "x_test.go": false}
		for path, want := range takenBack {
			if glob, ok := rule.TakenBack(path); ok != want || ok && glob != 1 {
				t.Errorf("dialect %d: TakenBack(%q) = %d, %t", d, path, glob, ok)
			}
		}
	}
}

func TestRefusedGlobsLeaveTheRest(t *testing.T) {
	globs := []string{
		strings.Repeat("a", 1024), strings.Repeat("a", 1025),
		strings.Repeat("{a,b}", 10), strings.Repeat("{a,b}", 30),
		"\xff", "[a", "[a-z一-龥]", "[一-龥]", "ok",
	}
	rule, errs := trigger.CompileGlobs(globs, trigger.GlobOptions{Dialect: trigger.Gitignore})
	var refused []int
	for _, err := range errs {
		i := slices.Index(globs, err.Glob)
		refused = append(refused, i)
		if err.OverBytes != (i == 1) || err.OverExpansions != (i == 3) || !strings.Contains(err.Error(), err.Reason) {
			t.Errorf("glob %d: %+v", i, *err)
		}
	}
	if want := []int{1, 3, 4, 5, 6}; !slices.Equal(refused, want) {
		t.Errorf("refused %v, want %v", refused, want)
	}
	if glob, ok := rule.Match("ok"); !ok || glob != 8 {
		t.Errorf("Match = %d, %t, want 8", glob, ok)
	}
	raised := trigger.GlobOptions{Dialect: trigger.Extended, MaxBytes: 1025, MaxExpansions: 2048}
	if _, errs := trigger.CompileGlobs([]string{globs[1], strings.Repeat("{a,b}", 11)}, raised); errs != nil {
		t.Errorf("with raised limits: %v", errs)
	}
	_, errs = trigger.CompileGlobs([]string{strings.Repeat("a**", 300)}, trigger.GlobOptions{})
	if len(errs) != 1 || !errs[0].OverExpansions {
		t.Errorf("300 ** within a name: %v", errs)
	}
}

// With backtracking, these would outlast the test's timeout.
func TestStarHeavyGlobs(t *testing.T) {
	for _, d := range dialects {
		for glob, path := range map[string]string{
			strings.Repeat("*a", 100) + "*b*":     strings.Repeat("a", 255),
			strings.Repeat("*?", 100) + "b*":      strings.Repeat("a", 255),
			strings.Repeat("**/a/", 100) + "b*":   strings.Repeat("a/", 500) + "a",
			strings.Repeat("**a", 6) + "**b*":     strings.Repeat("aa/", 100) + "a",
			strings.Repeat("*", 1000) + "b":       strings.Repeat("a/", 100) + "a",
			strings.Repeat("*/**/", 100) + "*a*b": strings.Repeat("a/", 200) + "a",
		} {
			rule := compile(t, d, glob)
			_, without := rule.Match(path)
			if _, with := rule.Match(path + "/b"); without || !with && strings.HasPrefix(glob, "**/") {
				t.Errorf("dialect %d, %.20s: matches without a b: %t, with: %t", d, glob, without, with)
			}
		}
	}
}

func TestGlobNearMiss(t *testing.T) {
	for _, c := range []struct {
		dialect     trigger.Dialect
		globs, path string
		want        trigger.Miss
	}{
		{trigger.Plain, "*.MD", "a/b.md", trigger.MissCase},
		{trigger.Extended, "src/**", "Src/a", trigger.MissCase},
		{trigger.Plain, "*.{ts,tsx}", "a.tsx", trigger.MissBraces},
		{trigger.Plain, "/src/*.ts", "src/a.ts", trigger.MissAnchor},
		{trigger.Plain, "docs/", "docs/a/b", trigger.MissAnchor},
		{trigger.Extended, "docs", "docs/a", trigger.MissAnchor},
		{trigger.Extended, "src/*.ts", "web/src/a.ts", trigger.MissAnchor},
		{trigger.Gitignore, "./src/*.go", "src/a.go", trigger.MissAnchor},
		{trigger.Extended, "*.go", "a.go", ""},
		{trigger.Extended, "*.go", "a.py", ""},
		{trigger.Extended, "src/*", "src/a/b", ""},
		{trigger.Extended, "*.go, !a.go", "a.go", ""},
	} {
		glob, kind, ok := compile(t, c.dialect, "other, "+c.globs).NearMiss(c.path)
		if kind != c.want || ok != (c.want != "") || ok && glob != 1 {
			t.Errorf("%s on %s: got %d, %q, %t, want %q", c.globs, c.path, glob, kind, ok, c.want)
		}
	}
}

func TestNeverMatches(t *testing.T) {
	for glob, want := range map[string]string{ // the dialects in which it never does
		"src/**": "", "": "extended gitignore plain",
		"a//b": "extended gitignore plain", "a/./b": "extended gitignore plain",
		"/a": "plain", "a/": "plain", "!a": "plain", "*.{a,b}": "plain", "./a": "gitignore plain", `a\b`: "plain",
		"../a": "extended gitignore", "#a": "gitignore", "[a": "gitignore", "{./a,b}/c": "plain",
	} {
		for name, d := range dialects {
			reason, never := trigger.NeverMatches(glob, d)
			if never != strings.Contains(want, name) || never != (reason != "") {
				t.Errorf("%q in %s: got %q, %t", glob, name, reason, never)
			}
		}
	}
}

func TestSplitGlobs(t *testing.T) {
	for list, want := range map[string][]string{
		" a , *.{b,{c,d}},, e\n": {"a", "*.{b,{c,d}}", "e"},
		"a{,b":                   {"a{", "b"},
		"\u2003…a,b":             {"…a", "b"},
		" , ":                    nil,
	} {
		if got := trigger.SplitGlobs(list); !slices.Equal(got, want) {
			t.Errorf("SplitGlobs(%q) = %q, want %q", list, got, want)
		}
	}
}

func TestExpandBraces(t *testing.T) {
	for glob, want := range map[string]string{
		"{a,b}{c,d}": "ac ad bc bd", "x{,a{b, c}}": "x xab xac", "{a}": "a", "{}": "{}",
		"{a,{b,c}": "{a,b {a,c", `\{a,b}`: `\{a,b}`,
	} {
		if got, err := trigger.ExpandBraces(glob, 4); err != nil || strings.Join(got, " ") != want {
			t.Errorf("ExpandBraces(%q) = %q, %v, want %s", glob, got, err, want)
		}
	}
	_, err := trigger.ExpandBraces("{a,b}{c,d}", 3)
	if over, ok := errors.AsType[*trigger.GlobError](err); !ok || !over.OverExpansions {
		t.Errorf("past the limit: %v", err)
	}
}

// A name is compiled on first use, so gobwas/glob must accept whatever it is given.
func TestEveryShortClassCompiles(t *testing.T) {
	var try func(members string)
	try = func(members string) {
		for _, d := range []trigger.Dialect{trigger.Extended, trigger.Gitignore} {
			glob := "[" + members + "]"
			rule, _ := trigger.CompileGlobs([]string{glob}, trigger.GlobOptions{Dialect: d})
			_, ok := rule.Match("€")
			if ok && !strings.HasPrefix(members, "!") && !strings.Contains(members, "*") {
				t.Errorf("dialect %d: %s matches €", d, glob)
			}
		}
		if len(members) < 4 {
			for _, c := range `a-!][\*{` {
				try(members + string(c))
			}
		}
	}
	try("")
}
