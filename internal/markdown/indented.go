package markdown

import "strings"

// Indented reports whether the line that holds text[offset] is part of an indented
// code block: its paragraph starts four columns in, and does not continue a list.
// It looks back no more than maxLookBack bytes.
func Indented(text string, offset int) bool {
	if cut := offset - maxLookBack; cut > 0 {
		text, offset = "- "+text[cut:offset], 2+maxLookBack // what is out of sight may be a list
	}
	isDeep := func(line string) bool { return strings.HasPrefix(line, "    ") || strings.HasPrefix(line, "\t") }
	start := strings.LastIndexByte(text[:offset], '\n') + 1
	if !isDeep(text[start:]) {
		return false
	}
	parted := false // by a blank line, from the line above
	for start > 0 {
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
	return true
}

const maxLookBack = 16 << 10
