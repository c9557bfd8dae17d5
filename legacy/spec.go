package legacy

import "strings"

// The limits of the Agent Skills specification, in characters.
const (
	MaxName          = 64
	MaxDescription   = 1024
	MaxCompatibility = 500
)

// IsSpecName reports whether the specification allows a name: 1 to [MaxName] lower-case
// letters, digits and single hyphens, with no hyphen at either end.
func IsSpecName(name string) bool {
	for word := range strings.SplitSeq(name, "-") {
		if word == "" || strings.Trim(word, "abcdefghijklmnopqrstuvwxyz0123456789") != "" {
			return false
		}
	}
	return len(name) <= MaxName
}
