package markdown

import "strings"

// Indented reports whether the line that holds text[offset] is part of an indented
// code block: its paragraph starts four columns in, and does not continue a list.
// It looks at no more than maxLookBack lines.
func Indented(text string, offset int) bool {
	isDeep := func(line string) bool { return strings.HasPrefix(line, "    ") || strings.HasPrefix(line, "\t") }
	start := strings.LastIndexByte(text[:offset], '\n') + 1
	if !isDeep(text[start:]) {
		return false
	}
	parted := false // by a blank line, from the line above
	for range maxLookBack {
		if start == 0 {
			return true
		}
		end := start - 1
		start = strings.LastIndexByte(text[:end], '\n') + 1
		switch line := text[start:end]; {
		case strings.TrimSpace(line) == "":
			parted = true
		case isDeep(line):
			parted = false
		default:
			return line[0] == '#' || parted && line[0] != ' ' && listMarker(line) == 0
		}
	}
	return false
}

const maxLookBack = 200
