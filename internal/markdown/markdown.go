// Package markdown tells code and markup from the prose in Markdown text. Only [Blocks]
// and [Prose] take an indented block for code, since chat messages indent freely.
package markdown

import "strings"

// Region is a fenced block or a code span.
type Region struct {
	// Start and End are byte offsets, and include the delimiters. A closed fence
	// runs from its first fence character to its last.
	Start, End int
	Fence      bool
	// Ticks is the number of backticks on each side of a span, and 0 for a fence.
	Ticks int
}

// Code returns the code in text, in order, in linear time.
//
// A fence is three or more backticks or tildes at any indentation, also after
// a quote or list marker, and runs to the end of text if it is not closed.
// Backticks that end a line of prose open one too, if the next ones close it.
// Code spans are CommonMark's, and cross neither a blank line nor a fence.
func Code(text string) []Region { return code(text, false) }

// ChatCode is [Code] for a typed message, in which backticks that end any line of
// a fence close it.
func ChatCode(text string) []Region { return code(text, true) }

func code(text string, chat bool) []Region {
	if !strings.Contains(text, "`") && !strings.Contains(text, "~~~") {
		return nil
	}
	var regions []Region
	paragraph, ticked := 0, -1 // ticked is the last line with three backticks
	for at := 0; at < len(text); {
		line := lineAt(text, at)
		next := at + len(line)
		offset, fence := opening(line)
		if fence == "" && strings.Contains(line, "```") {
			if ticked < paragraph { // else they may close a span
				offset, fence = lateOpening(line, text[next:], chat)
			}
			ticked = at
		}
		if fence != "" {
			regions = appendSpans(regions, text[:at+offset], paragraph)
			next = closing(text, next, fence, chat)
			regions = append(regions, Region{Start: at + offset, End: next, Fence: true})
			paragraph = next
		} else if strings.TrimLeft(line, margin+"\r\n") == "" {
			regions = appendSpans(regions, text[:at], paragraph)
			paragraph = next
		}
		at = next
	}
	return appendSpans(regions, text, paragraph)
}

// margin is what indentation and block quotes put before a line's content.
const margin = " \t>"

// lineAt returns text from at up to and including the next line feed.
func lineAt(text string, at int) string {
	if n := strings.IndexByte(text[at:], '\n'); n >= 0 {
		return text[at : at+n+1]
	}
	return text[at:]
}

// opening returns the fence that line opens, or "", and its offset.
func opening(line string) (offset int, fence string) {
	rest := strings.TrimLeft(line, margin)
	for n := listMarker(rest); n > 0; n = listMarker(rest) {
		rest = strings.TrimLeft(rest[n:], margin)
	}
	if !strings.HasPrefix(rest, "```") && !strings.HasPrefix(rest, "~~~") {
		return 0, ""
	}
	n := runLength(rest)
	if rest[0] == '`' && strings.Contains(rest[n:], "`") {
		return 0, "" // a code span, as in ```x```
	}
	return len(line) - len(rest), rest[:n]
}

// lateOpening is opening for a line of prose that holds three backticks, as in "Log: ```text".
func lateOpening(line, below string, chat bool) (offset int, fence string) {
	offset = strings.Index(line, "```")
	fence = line[offset : offset+runLength(line[offset:])]
	next, info := strings.Index(below, "```"), strings.TrimSpace(line[offset+len(fence):])
	canOpen := !strings.ContainsAny(info, "` \t") && !strings.HasSuffix(line[:offset], `\`)
	if !canOpen || next < 0 || !closes(lineAt(below, strings.LastIndexByte(below[:next], '\n')+1), fence, chat) {
		return 0, ""
	}
	return offset, fence
}

// listMarker returns the length of the bullet or number that starts s, or 0.
func listMarker(s string) int {
	n, marks := 0, "-+*"
	for n < len(s) && n < 9 && '0' <= s[n] && s[n] <= '9' {
		n, marks = n+1, ".)"
	}
	if n+1 < len(s) && (s[n+1] == ' ' || s[n+1] == '\t') && strings.IndexByte(marks, s[n]) >= 0 {
		return n + 1
	}
	return 0
}

// closing returns the end of the first fence from at that closes fence.
func closing(text string, at int, fence string, chat bool) int {
	for at < len(text) {
		line := lineAt(text, at)
		if closes(line, fence, chat) {
			return at + len(strings.TrimRight(line, " \t\r\n"))
		}
		at += len(line)
	}
	return len(text)
}

func closes(line, fence string, chat bool) bool {
	line = strings.TrimRight(line, " \t\r\n")
	before := strings.TrimRight(line, fence[:1])
	return len(line)-len(before) >= len(fence) &&
		(strings.TrimLeft(before, margin) == "" || chat && fence[0] == '`' && !strings.Contains(before, "```"))
}

// runLength counts the repeats of the first byte of s.
func runLength(s string) int { return len(s) - len(strings.TrimLeft(s, s[:1])) }

// nextTicks returns the first run of backticks from at; n is 0 if there is none.
func nextTicks(text string, at int) (start, n int) {
	i := strings.IndexByte(text[at:], '`')
	if i < 0 {
		return len(text), 0
	}
	return at + i, runLength(text[at+i:])
}

// appendSpans appends the code spans of the paragraph text[at:].
func appendSpans(regions []Region, text string, at int) []Region {
	// After one search has failed, last holds where the last run of each length
	// starts, so that no other search runs to the end in vain.
	var last map[int]int
	for {
		start, n := nextTicks(text, at)
		if n == 0 {
			return regions
		}
		backslashes := start - at - len(strings.TrimRight(text[at:start], `\`))
		at = start + n
		if backslashes%2 == 1 {
			start, n = start+1, n-1
		}
		if n == 0 || last != nil && last[n] < at {
			continue
		}
		end, m := nextTicks(text, at)
		for m != 0 && m != n {
			end, m = nextTicks(text, end+m)
		}
		if m == n {
			at = end + n
			regions = append(regions, Region{Start: start, End: at, Ticks: n})
			continue
		}
		last = map[int]int{}
		for i, m := nextTicks(text, at); m != 0; i, m = nextTicks(text, i+m) {
			last[m] = i
		}
	}
}
