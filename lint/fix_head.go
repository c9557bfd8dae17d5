package lint

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/skillcue/skillcue/internal/frontmatter"
	"github.com/skillcue/skillcue/internal/lazy"
	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/legacy"
	"github.com/skillcue/skillcue/loader/reading"
	"github.com/skillcue/skillcue/skill"
)

// This file makes front matter valid, without changing what its author meant.

// repairHead offers the first repair that a file needs: of its bytes, its fences, its values, or its indents.
func repairHead(d Draft) (Fix, bool) {
	decoded, err := text.Decode([]byte(d.Text))
	switch {
	case err != nil || !utf8.ValidString(decoded):
		return Fix{}, false
	case decoded != d.Text:
		fix, ok := d.Rewrite(decoded, "save it as UTF-8 with no byte order mark")
		return fix, ok && (strings.HasPrefix(d.Text, reading.BOM) || !strings.ContainsRune(decoded, utf8.RuneError))
	}
	if fix, ok := d.Rewrite(withFences(d.Text), "put the front matter between two fences at the top"); ok {
		return fix, true
	}
	if fix, ok := quoteValues(d); ok {
		return fix, true
	}
	return d.Rewrite(frontmatter.IndentWrapped(withSpaces(d.Text)), "indent the front matter with spaces")
}

var (
	nearFence = lazy.Regexp(`^\s*(?:-{2,}|[-–—]*[–—][-–—]*)\s*$`)
	keyLine   = lazy.Regexp(`^\s*[A-Za-z][\w-]*\s*:`)
)

// withFences returns src with exact fences around the keys at its top, if it has such keys.
func withFences(src string) string {
	lines := slices.Collect(strings.Lines(src))
	first := slices.IndexFunc(lines, func(line string) bool { return strings.TrimSpace(line) != "" })
	if first < 0 {
		return src
	}
	isOpened := nearFence().MatchString(lines[first])
	if isOpened {
		first++
	}
	end := first
	for end < len(lines) && !nearFence().MatchString(lines[end]) {
		end++
	}
	keys, rest := strings.Join(lines[first:end], ""), min(end+1, len(lines))
	if _, prose := frontmatter.Chunks(text.LF(keys)); prose >= 0 || end == len(lines) {
		// It was never closed. The keys end before the first line that is none of theirs.
		end = first + countKeyLines(lines[first:])
		keys, rest = strings.Join(lines[first:end], ""), end
		if !isOpened {
			return src
		}
	}
	if !reading.HasSkillKey(text.LF(keys)) {
		return src
	}
	fence := "---" + frontmatter.Newline(src)
	if !strings.HasSuffix(keys, "\n") {
		keys += frontmatter.Newline(src)
	}
	if mended := fence + keys + fence + strings.Join(lines[rest:], ""); strings.TrimRight(mended, "\r\n") != src {
		return mended
	}
	return src
}

// countKeyLines returns how many lines belong to front matter that has no closing fence.
// After a comment or a blank line, it goes on only with a skill's key or an indented line.
func countKeyLines(lines []string) (count int) {
	for at, line := range lines {
		if strings.TrimSpace(line) == "" || line[0] == '#' {
			continue
		}
		isNext, isIndented := at == count, line[0] == ' ' || line[0] == '\t'
		isKey := keyLine().MatchString(line) && (isNext || reading.HasSkillKey(text.LF(line)))
		isValue := count > 0 && (isIndented || isNext && strings.HasPrefix(line, "- "))
		if !isKey && !isValue {
			break
		}
		count = at + 1
	}
	return count
}

// withSpaces returns src with two spaces for each tab that starts a line of its front matter.
func withSpaces(src string) string {
	head, ok := frontmatter.Locate(src)
	if !ok {
		return src
	}
	var keys strings.Builder
	for line := range strings.Lines(src[head.Start:head.End]) {
		rest := strings.TrimLeft(line, "\t")
		keys.WriteString(strings.Repeat("  ", len(line)-len(rest)) + rest)
	}
	return src[:head.Start] + keys.String() + src[head.End:]
}

// quoteValues rewrites each value that YAML refuses, or reads otherwise than as it was typed.
func quoteValues(d Draft) (Fix, bool) {
	head, ok := frontmatter.Locate(d.Text)
	if !ok {
		return Fix{}, false
	}
	src := d.Text
	var keys []string
	for _, f := range head.Fields {
		typed := d.Text[f.Start:f.End]
		isRefused := strings.Contains(typed, "\n\t") || strings.Contains(typed, `\`) && !frontmatter.IsPortable(typed)
		value, needed := quotedValue(f.Entry, isRefused)
		if last, _ := head.Field(f.Key); !needed || last.Line != f.Line || f.Key == "globs" && isCursorRule(d) {
			continue
		}
		if edited, ok := frontmatter.Set(src, f.Key, value); ok {
			src, keys = edited, append(keys, f.Key)
		}
	}
	return d.Rewrite(src, "quote the "+strings.Join(keys, " and the "))
}

func isCursorRule(d Draft) bool { return legacy.RuleFormat(d.Finding.Path) == skill.CursorRule }

var (
	plainComment = lazy.Regexp(`\s#\s`) // unlike "see #12"
	opensItems   = lazy.Regexp(`^\[[^\]]*(?:,|$)|^\{[^{}]*:`)
)

// quotedValue returns a value as it was meant, and whether it has to be written so.
func quotedValue(e frontmatter.Entry, isRefused bool) (value string, needed bool) {
	parsed := frontmatter.Value{Node: e.Node, Schema: frontmatter.YAML11}
	isValid := e.Node != nil && !isRefused && frontmatter.CheckSafe(e.Node) == nil
	isNoText := func(v frontmatter.Value) bool { return v.Type() != frontmatter.Text }
	switch e.Key {
	case "triggers", "trigger-except", "paths", "globs":
		lacksList := parsed.Type() != frontmatter.List && e.Key == "triggers"
		isWrong := lacksList || slices.ContainsFunc(parsed.Items(), isNoText)
		items := e.List("")
		if strings.HasPrefix(e.Key, "trigger") {
			items = e.List(frontmatter.ChineseCommas)
		}
		return frontmatter.QuoteList(items), len(items) > 0 && (!isValid || isWrong)
	case "applyTo":
		return frontmatter.Quote(strings.Join(e.List(""), ",")), !isValid
	case "description", "when_to_use", "compatibility", "argument-hint":
		meant := e.Prose()
		isSentence := e.Key == "description" || e.Key == "when_to_use"
		if plainComment().MatchString(e.Typed) && (e.Node != nil || !isSentence) {
			meant = e.Text()
		}
		return frontmatter.Quote(meant), meant != "" && (!isValid || isNoText(parsed) || meant != e.Text())
	}
	// Quotes would make a text of a list or a mapping, in brackets or below the key.
	isOneLine := !strings.Contains(strings.TrimRight(e.Typed, " \t\n"), "\n")
	isText := isOneLine && e.Key != "metadata" && !opensItems().MatchString(e.Text())
	return frontmatter.Quote(e.Text()), !isValid && isText
}
