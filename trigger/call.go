package trigger

import (
	"errors"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/internal/lists"
	"github.com/skillcue/skillcue/internal/words"
)

// A Subject is the part of a tool call that a [CallPattern] looks at.
type Subject int

// The subjects.
const (
	ToolName    Subject = iota // NAME
	Command                    // Bash(TEXT): a simple command, its words joined by one space
	FileWritten                // Edit(GLOB) or Write(GLOB)
	FileRead                   // Read(GLOB)
)

// A CallPattern is one pattern of trigger-before.
type CallPattern struct {
	Subject Subject
	// Text is a glob for a file, and otherwise a text in which * is any text. It is
	// empty for a bare Bash, Edit or Read, which matches every call that has the subject.
	Text string
}

// ParseCallPattern reads a pattern in the spelling of Claude Code's permission rules.
// A glob's own faults are found by [NewCallIndex].
func ParseCallPattern(written string) (CallPattern, error) {
	name, rest, hasBrackets := strings.Cut(strings.TrimSpace(written), "(")
	text, isClosed := strings.CutSuffix(rest, ")")
	p := CallPattern{Text: strings.TrimSpace(text)}
	switch strings.TrimSpace(name) {
	case "Bash":
		p.Subject = Command
	case "Edit", "Write":
		p.Subject = FileWritten
	case "Read":
		p.Subject = FileRead
	default:
		isOdd := func(r rune) bool { return r <= ' ' || strings.ContainsRune(`),|/\'"[]{}`, r) }
		if hasBrackets || name == "" || strings.ContainsFunc(name, isOdd) {
			return p, errors.New("it is none of Bash(TEXT), Edit(GLOB), Write(GLOB), Read(GLOB) and a tool's name")
		}
		return CallPattern{ToolName, name}, nil
	}
	isOperator := func(word string) bool { return strings.Trim(word, "|&<>") == "" && word != "" }
	switch args := words.Split(p.Text); {
	case !hasBrackets:
	case !isClosed:
		return p, errors.New("it does not end with a closing bracket")
	case strings.Join(args, "") == "":
		return p, errors.New("its brackets are empty")
	case p.Subject == Command && slices.ContainsFunc(args, isOperator):
		return p, errors.New("commands are matched one by one and without redirections, so no operator can match")
	case p.Subject == Command:
		p.Text = strings.Join(args, " ")
	case p.Text[0] == '!':
		return p, errors.New("a pattern cannot take back what another matched")
	}
	return p, nil
}

// forms spells out that a command's final " *" or ":*" also matches more words, or none.
func (p CallPattern) forms() []string {
	if p.Subject == Command && (strings.HasSuffix(p.Text, " *") || strings.HasSuffix(p.Text, ":*")) {
		start := p.Text[:len(p.Text)-2]
		return slices.Compact([]string{start, start + " *", p.Text})
	}
	return []string{p.Text}
}

// A CallIndex matches the parts of tool calls against many patterns. Like a [PathIndex], it
// tries only those whose rarest literal text is there. It is safe for concurrent use.
type CallIndex struct {
	bare  [FileRead + 1][]int
	texts [Command + 1]literalIndex
	forms [][]wildcard             // for each pattern; what one matches holds every piece of the first
	files [FileRead + 1]*PathIndex // with one rule for each pattern
}

// NewCallIndex indexes patterns. faults has, for each, why its glob is left out, if it is.
func NewCallIndex(patterns []CallPattern, opts GlobOptions) (x *CallIndex, faults [][]*GlobError) {
	x, faults = &CallIndex{forms: make([][]wildcard, len(patterns))}, make([][]*GlobError, len(patterns))
	rules := [...][]*PathRule{FileWritten: make([]*PathRule, len(patterns)), FileRead: make([]*PathRule, len(patterns))}
	var needs [Command + 1][]need
	for i, p := range patterns {
		switch {
		case p.Text == "":
			x.bare[p.Subject] = append(x.bare[p.Subject], i)
		case p.Subject > Command:
			rules[p.Subject][i], faults[i] = CompileGlobs([]string{p.Text}, opts)
		default:
			x.forms[i] = lists.Map(p.forms(), func(form string) wildcard { return strings.Split(form, "*") })
			literals := lists.Keep(x.forms[i][0], func(piece string) bool { return piece != "" })
			needs[p.Subject] = append(needs[p.Subject], need{int32(i), literals})
		}
	}
	x.texts[ToolName], x.texts[Command] = newLiteralIndex(needs[ToolName]), newLiteralIndex(needs[Command])
	x.files[FileWritten], x.files[FileRead] = NewPathIndex(rules[FileWritten]), NewPathIndex(rules[FileRead])
	return x, faults
}

// Match appends to dst the number of each pattern that matches one part of a call. A path is as
// for [PathRule]. The empty text stands for a part that is unknown, which only a bare pattern matches.
func (x *CallIndex) Match(dst []int, subject Subject, text string) []int {
	dst = append(dst, x.bare[subject]...)
	switch {
	case text == "":
	case subject <= Command:
		for _, pattern := range x.texts[subject].candidates(nil, []byte(text)) {
			if slices.ContainsFunc(x.forms[pattern], func(w wildcard) bool { return w.matches(text) }) {
				dst = append(dst, int(pattern))
			}
		}
	default:
		for _, m := range x.files[subject].Match(nil, text) {
			dst = append(dst, m.Rule)
		}
	}
	return dst
}

// A wildcard is a pattern cut at its stars.
type wildcard []string

// matches takes the first place for each piece, and so never goes back.
func (w wildcard) matches(text string) bool {
	text, ok := strings.CutPrefix(text, w[0])
	if len(w) == 1 {
		return ok && text == ""
	}
	for i := 1; ok && i < len(w)-1; i++ {
		_, text, ok = strings.Cut(text, w[i])
	}
	return ok && strings.HasSuffix(text, w[len(w)-1])
}
