package codex

import (
	"strings"

	"github.com/skillcue/skillcue/internal/frontmatter"
	"github.com/skillcue/skillcue/internal/lazy"
)

var (
	keyAndValue = lazy.Regexp(`^([^:]*[^:\s][^:]*:\s+)(\S.*)$`)
	comment     = lazy.Regexp(`(?:^|\s+)#.*$`)
	innerColon  = lazy.Regexp(`:\s`)
)

// repair is Codex's second try at front matter: outside block scalars, it quotes the
// values that look like prose to a person and like syntax to YAML.
func repair(src string, limits frontmatter.Limits) string {
	lines := strings.Split(src, "\n")
	blockIndent := -1 // of the key whose block scalar is being passed
	for i, line := range lines {
		indent := len(line) - len(strings.TrimLeft(line, " "))
		if blockIndent >= 0 && (strings.TrimSpace(line) == "" || indent > blockIndent) {
			continue
		}
		blockIndent = -1
		m := keyAndValue().FindStringSubmatch(line)
		if m == nil {
			continue
		}
		value := strings.TrimSpace(comment().ReplaceAllString(m[2], ""))
		switch {
		case value == "" || value[0] == '"' || value[0] == '\'':
		case value[0] == '|' || value[0] == '>':
			blockIndent = indent
		case innerColon().MatchString(value) || strings.ContainsAny(value[:1], "[{@`") && !isYAML(value, limits):
			lines[i] = m[1] + "'" + strings.ReplaceAll(value, "'", "''") + "'"
		}
	}
	return strings.Join(lines, "\n")
}

func isYAML(src string, limits frontmatter.Limits) bool {
	_, err := frontmatter.Parse(src, limits)
	return err == nil
}
