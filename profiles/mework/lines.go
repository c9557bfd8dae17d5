package mework

import (
	"strings"

	"github.com/skillcue/skillcue/internal/frontmatter"
)

// lineValue reads key as Mework does, which is not YAML: the key is unindented
// and directly followed by its colon, comments and escapes are text, and the
// last of a repeated key wins.
func lineValue(src, key string) string {
	value := ""
	lines := strings.Split(src, "\n")
	for i, line := range lines {
		rest, ok := strings.CutPrefix(line, key+":")
		if !ok {
			continue
		}
		end := i + 1
		for end < len(lines) && (strings.TrimSpace(lines[end]) == "" || lines[end][0] == ' ' || lines[end][0] == '\t') {
			end++
		}
		rest = strings.TrimSpace(rest)
		if frontmatter.IsBlockMark(rest) {
			value = blockScalar(rest, lines[i+1:end])
			continue
		}
		parts := []string{rest}
		for _, more := range lines[i+1 : end] {
			parts = append(parts, strings.TrimSpace(more))
		}
		value = frontmatter.TrimQuotes(fold(parts))
	}
	return value
}

func blockScalar(mark string, raw []string) string {
	header, _, _ := strings.Cut(mark, "#")
	indent := 0
	if at := strings.IndexAny(header, "123456789"); at >= 0 {
		indent = int(header[at] - '0')
	}
	lines := make([]string, len(raw))
	for i, line := range raw {
		if strings.TrimSpace(line) == "" {
			continue
		}
		own := len(line) - len(strings.TrimLeft(line, " \t"))
		if indent == 0 {
			indent = own
		}
		lines[i] = line[min(indent, own):]
	}
	if mark[0] == '>' {
		return strings.TrimRight(fold(lines), "\n")
	}
	return strings.TrimRight(strings.Join(lines, "\n"), "\n")
}

// fold joins lines as YAML's ">" does: with a space, except that a blank line is
// a newline and an indented line keeps the breaks around it.
func fold(lines []string) string {
	var b strings.Builder
	indented := func(s string) bool { return s[0] == ' ' || s[0] == '\t' }
	previous, blanks := "", 0
	for _, line := range lines {
		if line == "" {
			blanks++
			continue
		}
		if previous != "" && (indented(previous) || indented(line)) {
			blanks++
		} else if previous != "" && blanks == 0 {
			b.WriteByte(' ')
		}
		b.WriteString(strings.Repeat("\n", blanks) + line)
		previous, blanks = line, 0
	}
	return b.String()
}
