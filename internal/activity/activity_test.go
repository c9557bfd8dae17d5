package activity

import (
	"slices"
	"testing"
)

func TestQuotedOperatorsAreText(t *testing.T) {
	for command, reads := range map[string]bool{
		`grep "a\|b" app.js`:     true,
		`grep -n "=>" app.js`:    true,
		`grep -E 'a;b' app.js`:   true,
		`grep "a << b" app.js`:   true,
		`ls && cat app.js | wc`:  true,
		`echo "x; cat app.js y"`: false,
		`cat other.js > app.js`:  false,
		"cat <<E\ncat app.js\nE": false,
	} {
		if got := Command("", command).Paths; slices.Contains(got, "app.js") != reads {
			t.Errorf("%s reads %q", command, got)
		}
	}
}

func TestACommandIsFollowedThroughItsFolders(t *testing.T) {
	for line, want := range map[string][]string{
		"cat a.go && cd w && head -n 5 b.go":                                    {"top/a.go", "top/w/b.go"},
		"cd w && apply_patch <<'E'\n*** Begin Patch\n*** Add File: c.go\n+x\nE": {"top/w/c.go"},
	} {
		if got := Command("top", line).Paths; !slices.Equal(got, want) {
			t.Errorf("%q touches %q, want %q", line, got, want)
		}
	}
}
