package reading

import (
	"fmt"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/internal/lazy"
	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/trigger"
)

var anchor = lazy.Regexp(`^(?:\.?/)+`)

// PlainGlobs returns globs that match under OpenHands, and so in every dialect, exactly what the given
// ones match in [trigger.Extended], or says why there are none.
func PlainGlobs(globs []string, limit int) ([]string, error) {
	var out []string
	seen := map[string]bool{}
	for _, written := range globs {
		expanded, err := trigger.ExpandBraces(written, limit)
		if err != nil {
			return nil, err
		}
		for _, glob := range expanded {
			plain, lacks := plainGlob(glob)
			if len(expanded) == 1 && glob != written {
				lacks = "braces that also stand for themselves"
			}
			if lacks != "" {
				return nil, fmt.Errorf("the glob %q needs %s, which OpenHands lacks", written, lacks)
			}
			if !seen[plain] {
				seen[plain] = true
				out = append(out, plain)
			}
		}
	}
	return out, nil
}

// plainGlob takes a glob with its braces expanded.
func plainGlob(glob string) (plain, lacks string) {
	plain = glob
	if strings.HasSuffix(plain, "/") {
		plain += "**"
	}
	plain = anchor().ReplaceAllString(plain, "")
	switch {
	case strings.HasPrefix(plain, "!"):
		return "", "negation"
	case strings.Contains(plain, "["):
		return "", "character classes"
	case strings.Contains(plain, `\`):
		return "", "a meaning for the backslash"
	case strings.Contains(plain, "{"), plain == "", plain != text.Trim(plain):
		return "", "a form of braces"
	case strings.Contains(glob, "/") && !strings.Contains(plain, "/") && !strings.HasPrefix(plain, "**"):
		return "", "a way to match a name in the top folder only"
	}
	return plain, ""
}

// IsForAllFiles reports whether Copilot takes a rule with these globs for an always-on one.
func IsForAllFiles(globs []string) bool {
	isNarrow := func(glob string) bool { return glob != "*" && glob != "**" && glob != "**/*" }
	return len(globs) > 0 && !slices.ContainsFunc(globs, isNarrow)
}
