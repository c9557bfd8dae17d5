// Package words splits a typed line into words, with quotes but no other shell syntax.
package words

import "strings"

const spaces = " \t\n\r\v\f"

// Split cuts line at ASCII white space. Quotes group and vanish. An unclosed
// quote stays, and at the start of a word it takes the rest of the line. Outside
// quotes a backslash escapes a space, a quote, $ and itself, and otherwise
// stays, so Windows paths survive. Inside double quotes \" stays and does not close.
func Split(line string) []string {
	var (
		words    []string
		word     strings.Builder
		inWord   bool
		unclosed [256]bool // quotes known to have no partner ahead, which keeps the scan linear
	)
	for i := 0; i < len(line); i++ {
		c := line[i]
		if strings.IndexByte(spaces, c) >= 0 {
			if inWord {
				words = append(words, word.String())
			}
			word.Reset()
			inWord = false
			continue
		}
		switch {
		case c == '\\' && i+1 < len(line) && strings.IndexByte(` "'$\`, line[i+1]) >= 0:
			i++
			word.WriteByte(line[i])
		case c == '"' || c == '\'':
			end := -1
			if !unclosed[c] {
				end = closing(line, i)
			}
			unclosed[c] = end < 0
			switch {
			case end >= 0:
				word.WriteString(line[i+1 : end])
				i = end
			case !inWord:
				return append(words, line[i:])
			default:
				word.WriteByte(c)
			}
		default:
			word.WriteByte(c)
		}
		inWord = true
	}
	if inWord {
		words = append(words, word.String())
	}
	return words
}

// closing returns the index of the quote that closes the one at open, or -1.
func closing(line string, open int) int {
	for i := open + 1; i < len(line); i++ {
		if line[i] == line[open] {
			return i
		}
		if line[i] == '\\' && line[open] == '"' {
			i++
		}
	}
	return -1
}
