package claudecode

import (
	"errors"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/skillcue/skillcue/internal/frontmatter"
	"github.com/skillcue/skillcue/internal/lazy"
	"github.com/skillcue/skillcue/internal/text"
)

var (
	topLevelValue = lazy.Regexp(`^([A-Za-z_-]+):[ \t]+(\S.*?)[ \t]*$`)
	// unclearValue is one that the last repair does not dare to quote.
	unclearValue = lazy.Regexp(` #|^["'&!|>#]|^\*\w|^\{.*\}$|^\[(?:.*[^\]])?$`)
)

// parseOrRepair gives YAML that does not parse two more tries. The error is that of the text as written.
func parseOrRepair(src string, limits frontmatter.Limits) (*yaml.Node, error) {
	root, fault := parseYAML(src, limits)
	if _, isSyntax := errors.AsType[*frontmatter.SyntaxError](fault); !isSyntax {
		return root, fault
	}
	for _, isLast := range []bool{false, true} {
		root, err := parseYAML(repair(src, isLast, limits), limits)
		if err == nil {
			return root, nil
		}
	}
	return nil, fault
}

// repair turns leading tabs into spaces, and quotes risky top-level values. Quoting a "|" or ">"
// breaks its block scalar, as it does in Claude Code. Only the last try takes lines that end in
// CRLF, and it returns src if any value is unclear.
func repair(src string, isLast bool, limits frontmatter.Limits) string {
	lines := strings.Split(frontmatter.IndentWithSpaces(src), "\n")
	for i, line := range lines {
		line, isCRLF := strings.CutSuffix(line, "\r")
		switch m := topLevelValue().FindStringSubmatch(line); {
		case m == nil || isCRLF && !isLast || !needsQuotes(m[2], limits):
		case isLast && unclearValue().MatchString(m[2]):
			return src
		default:
			lines[i] = m[1] + `: "` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(m[2]) + `"`
		}
	}
	return strings.Join(lines, "\n")
}

func needsQuotes(value string, limits frontmatter.Limits) bool {
	first, last := value[0], value[len(value)-1]
	if first == last && (first == '"' || first == '\'') {
		return false
	}
	hasComment := strings.Contains(value, " #")
	if first == '[' && last == ']' || hasComment && strings.ContainsRune(`["'`, rune(first)) {
		if n, err := frontmatter.Parse(value, limits); err == nil && n.Kind != yaml.MappingNode {
			return false
		}
	}
	return strings.Contains(value, ": ") || strings.ContainsAny(value, "{[*&#!|>%@`")
}

// unprintable matches what Claude Code's parser takes as text, and yaml.v3 refuses or takes for a line's end.
var unprintable = lazy.Regexp(`[\x01-\x08\x0b\x0c\x0e-\x1f\x7f-\x{9f}\x{2028}\x{2029}\x{fffe}\x{ffff}]`)

// parseYAML is Claude Code's parser. A zero-width space stands for each unprintable
// character, since the listing shows both as a space.
func parseYAML(src string, limits frontmatter.Limits) (*yaml.Node, error) {
	src = unprintable().ReplaceAllString(src, "\u200b")
	root, err := frontmatter.Parse(src, limits)
	if err != nil {
		return nil, err
	}
	return root, frontmatter.CheckIndents(src, root)
}

// splitAnywhere is Claude Code's cut: the block closes at the next three dashes,
// even inside a line, and the white space after them belongs to the fence.
func splitAnywhere(src string) frontmatter.Block {
	first, rest, ok := strings.Cut(src, "\n")
	if !ok || strings.TrimRightFunc(first, text.IsSpace) != "---" {
		return frontmatter.Block{}
	}
	inside, body, ok := strings.Cut(rest, "---")
	if !ok {
		return frontmatter.Block{}
	}
	bodyAt := len(src) - len(strings.TrimLeftFunc(body, text.IsSpace))
	return frontmatter.Block{Found: true, Text: inside, Line: 2, BodyAt: bodyAt}
}
