package trigger_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/skillcue/skillcue/trigger"
)

// The model reads each dialect as its documentation does, by plain recursion.

var (
	innerGroup = regexp.MustCompile(`\{([^{}]+)\}`)
	leadClass  = regexp.MustCompile(`^\[([!^]?)([^\]/]+)\]`)
	leadAnchor = regexp.MustCompile(`^(\.?/)+`)
)

func modelBraces(glob string) []string {
	m := innerGroup.FindStringSubmatchIndex(glob)
	if m == nil {
		return []string{glob}
	}
	var globs []string
	for choice := range strings.SplitSeq(glob[m[2]:m[3]], ",") {
		globs = append(globs, modelBraces(glob[:m[0]]+choice+glob[m[1]:])...)
	}
	return globs
}

// modelStars matches the whole of path. In Gitignore, ** is special only as a whole name.
func modelStars(glob, path string, d trigger.Dialect, nameStart bool) bool {
	skipping := func(rest string, may func(skipped string) bool) bool {
		for i := range path + "." {
			if may(path[:i]) && modelStars(rest, path[i:], d, strings.HasPrefix(glob, "**/")) {
				return true
			}
		}
		return false
	}
	r, n := utf8.DecodeRuneInString(path)
	switch {
	case glob == "":
		return path == ""
	case strings.HasPrefix(glob, "**/") && (d != trigger.Gitignore || nameStart):
		return skipping(glob[3:], func(s string) bool { return s == "" || strings.HasSuffix(s, "/") })
	case strings.HasPrefix(glob, "**") && (d != trigger.Gitignore || nameStart && glob == "**"):
		return skipping(glob[2:], func(string) bool { return true })
	case glob[0] == '*':
		rest := glob[1:]
		glob = "*"
		return skipping(rest, func(s string) bool { return !strings.Contains(s, "/") })
	case path == "":
		return false
	case glob[0] == '?':
		return r != '/' && modelStars(glob[1:], path[n:], d, false)
	}
	if m := leadClass.FindStringSubmatch(glob); m != nil && d != trigger.Plain {
		member := regexp.MustCompile("[" + m[2] + "]").MatchString(path[:n])
		if r != '/' && member == (m[1] == "") && modelStars(glob[len(m[0]):], path[n:], d, false) {
			return true
		}
		if d == trigger.Gitignore {
			return false
		}
	}
	return strings.HasPrefix(glob, path[:n]) && modelStars(glob[n:], path[n:], d, r == '/')
}

// modelGlob matches one glob that has no braces and no !.
func modelGlob(glob, path string, d trigger.Dialect, folder bool) bool {
	if d == trigger.Gitignore {
		var folderOnly bool
		glob, folderOnly = strings.CutSuffix(strings.TrimSuffix(glob, "/**"), "/")
		glob, path = strings.ToLower(glob), strings.ToLower(path)
		if folderOnly && !folder {
			return false
		}
	}
	switch {
	case !strings.Contains(glob, "/"):
		glob = "**/" + glob
	case d == trigger.Gitignore:
		glob = strings.TrimPrefix(glob, "/")
	case d == trigger.Extended && strings.HasSuffix(glob, "/"):
		glob = leadAnchor.ReplaceAllString(glob+"**", "")
	case d == trigger.Extended:
		glob = leadAnchor.ReplaceAllString(glob, "")
	}
	return modelStars(glob, path, d, true)
}

// modelRule returns the index of the glob that matches, or -1.
func modelRule(globs []string, path string, d trigger.Dialect, folder bool) int {
	matched := -1
	for i, glob := range globs {
		readings, negated := []string{glob}, false
		if d != trigger.Plain {
			glob, negated = strings.CutPrefix(glob, "!")
			readings = modelBraces(glob)
		}
		if slices.ContainsFunc(readings, func(g string) bool { return modelGlob(g, path, d, folder) }) {
			if negated {
				matched = -1
			} else if matched < 0 {
				matched = i
			}
		}
	}
	if slash := strings.LastIndex(path, "/"); d == trigger.Gitignore && slash >= 0 {
		if above := modelRule(globs, path[:slash], d, true); above >= 0 && (matched < 0 || above < matched) {
			return above
		}
	}
	return matched
}

func TestGlobsEqualModel(t *testing.T) {
	piece := oneOf("*", "a", "/", "**", "**/", "b", "?", "A", "é", ".",
		"[ab]", "[!a]", "[a-bé-]", "{a,b/}", "{*,{a,.}b}", "/**")
	glob := rapid.Custom(func(t *rapid.T) string {
		return oneOf("", "", "", "!").Draw(t, "negation") + joined(piece, 1, 5).Draw(t, "glob")
	})
	name := joined(oneOf("a", "b", "a", "A", "é", "a.", "-", "[ab]"), 1, 3)
	path := rapid.Map(rapid.SliceOfN(name, 1, 4), func(names []string) string { return strings.Join(names, "/") })
	for dialect, d := range dialects {
		t.Run(dialect, rapid.MakeCheck(func(t *rapid.T) {
			skills := rapid.SliceOfN(rapid.SliceOfN(glob, 1, 3), 1, 3).Draw(t, "skills")
			rules := make([]*trigger.PathRule, len(skills))
			for i, globs := range skills {
				rules[i], _ = trigger.CompileGlobs(globs, trigger.GlobOptions{Dialect: d})
			}
			index := trigger.NewPathIndex(rules)
			for _, path := range rapid.SliceOfN(path, 6, 6).Draw(t, "paths") {
				var want []trigger.PathMatch
				for i, globs := range skills {
					if glob := modelRule(globs, path, d, false); glob >= 0 {
						want = append(want, trigger.PathMatch{Rule: i, Glob: glob})
					}
				}
				if got := index.Match(nil, path); !slices.Equal(got, want) {
					t.Fatalf("Match(%q) = %v, want %v", path, got, want)
				}
			}
		}))
	}
}

func FuzzGlobs(f *testing.F) {
	f.Add("src/**/*.{ts,tsx}, !**/gen/", "src/a/b.ts")
	f.Add(`app/[[...slug]]/\[a\]/[!-a\]]x`, "app/[[...slug]]/[a]/bx")
	f.Add("a**b**/c,{,{", "a/b/c")
	f.Add(`[--],[\!-~],[]-a],[^^],[a\`, "-")
	f.Fuzz(func(t *testing.T, list, path string) {
		globs := trigger.SplitGlobs(list)
		for _, d := range dialects {
			rule, _ := trigger.CompileGlobs(globs, trigger.GlobOptions{Dialect: d, MaxExpansions: 32})
			glob, ok := rule.Match(path)
			got := trigger.NewPathIndex([]*trigger.PathRule{rule}).Match(nil, path)
			if ok != (len(got) == 1) || ok && got[0].Glob != glob {
				t.Fatalf("dialect %d: the index gives %v, and the rule %d, %t", d, got, glob, ok)
			}
			if _, _, near := rule.NearMiss(path); near && ok {
				t.Fatalf("dialect %d: both a match and a near miss", d)
			}
			isSmall := len(globs) == 1 && len(path) < 30 && len(list) < 12
			if d == trigger.Plain && isSmall && path != "" && utf8.ValidString(list+path) {
				if want := modelRule(globs, path, d, false) == 0; ok != want {
					t.Fatalf("Match = %t, want %t", ok, want)
				}
			}
		}
	})
}
