package frontmatter

import (
	"regexp"
	"strings"

	"gopkg.in/yaml.v3"
)

var topLevelValue = regexp.MustCompile(`^([\w-]+):[ \t]+(.+)$`)

// Repair is Claude Code's second try at YAML that did not parse: leading tabs
// become spaces, and risky top-level values are quoted. Quoting a "|" or ">"
// breaks its block scalar, as it does there.
func Repair(src string, limits Limits) string {
	lines := strings.Split(leadingTabs.ReplaceAllStringFunc(src, tabsToSpaces), "\n")
	for i, line := range lines {
		m := topLevelValue.FindStringSubmatch(strings.TrimSuffix(line, "\r"))
		if m != nil && needsQuotes(m[2], limits) {
			lines[i] = m[1] + `: "` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(m[2]) + `"`
		}
	}
	return strings.Join(lines, "\n")
}

func needsQuotes(value string, limits Limits) bool {
	first, last := value[0], value[len(value)-1]
	if first == last && (first == '"' || first == '\'') {
		return false
	}
	if first == '[' && last == ']' {
		if n, err := Parse(value, limits); err == nil && n.Kind == yaml.SequenceNode {
			return false
		}
	}
	return strings.Contains(value, ": ") || strings.ContainsAny(value, "{[*&#!|>%@`")
}
