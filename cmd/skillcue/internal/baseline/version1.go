package baseline

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/skillcue/skillcue/skill"
)

// This file reads baselines of version 1, whose fingerprints hash a finding's message.

// excusesAsVersion1 excuses as many findings of each path and code as the baseline lists.
// Those whose message is unchanged come first, so that the one to be reported is the new one.
func (b Baseline) excusesAsVersion1(known map[string]bool, found []skill.Diagnostic, root string) []bool {
	isExcused := make([]bool, len(found))
	if !slices.ContainsFunc(b.Fingerprints, isVersion1) {
		return isExcused
	}
	unused, seen := b.counts(), map[string]int{}
	for i, d := range found {
		sum := sumVersion1(d, root+string(filepath.Separator))
		seen[sum]++
		if known[fmt.Sprint(sum, ":", seen[sum])] {
			isExcused[i] = true
			unused[label(d, root)]--
		}
	}
	for i, d := range found {
		if key := label(d, root); !isExcused[i] && unused[key] > 0 {
			isExcused[i] = true
			unused[key]--
		}
	}
	return isExcused
}

func isVersion1(fingerprint string) bool { return strings.Count(fingerprint, ":") == 1 }

// counts returns how many findings have each label. It has none if someone has taken
// a fingerprint out by hand, since it cannot tell for which finding that stood.
func (b Baseline) counts() map[string]int {
	counts := map[string]int{}
	switch len(b.Fingerprints) {
	case len(b.Findings):
		for _, finding := range b.Findings {
			counts[finding]++
		}
	case len(b.Diagnostics):
		for i, d := range b.Diagnostics {
			counts[localPath(d, b.Fingerprints[i])+": "+string(d.Code)]++
		}
	}
	return counts
}

// localPath returns the path of d from the root of the checkout in which it was found. That
// root is not recorded, but only one folder above d gives its fingerprint.
func localPath(d skill.Diagnostic, fingerprint string) string {
	for i, c := range d.Path {
		if (c == '/' || c == '\\') && strings.HasPrefix(fingerprint, sumVersion1(d, d.Path[:i+1])) {
			return strings.ReplaceAll(d.Path[i+1:], `\`, "/")
		}
	}
	return d.Path
}

// sumVersion1 returns a fingerprint without its ordinal. root ends with a separator.
func sumVersion1(d skill.Diagnostic, root string) string {
	local := strings.NewReplacer(root, "", `\`, "/")
	words := strings.FieldsFunc(local.Replace(d.Message), func(r rune) bool { return unicode.IsDigit(r) || r == ',' })
	name := local.Replace(d.Path) + "\x00" + string(d.Code) + "\x00" + strings.Join(words, "")
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(name)))
}
