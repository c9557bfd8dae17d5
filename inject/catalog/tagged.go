package catalog

import (
	"cmp"
	"fmt"
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/skill"
)

// Tagged is OpenHands' available_skills. A skill with no description is
// described by its first line. Over the budget, which counts the bytes of the
// entries with their tags, the longest descriptions are shortened first; only
// then do the least used skills go to their names alone.
type Tagged struct {
	Fraction float64 // of the window, at four bytes a token; 0 for no budget
	// Ceiling holds the whole block to the budget. Where even the names do not fit, the least used go.
	Ceiling bool
}

var escapeXML = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

// Describe fills in an entry, and reports whether it is listed.
func (Tagged) Describe(opts Options, e *Entry) bool {
	s := e.Skill
	description := s.Description
	if description == "" {
		description = firstLineOf(s, opts.Tool)
	}
	e.Name = text.Trim(e.Name)
	e.Label = escapeXML.Replace(e.Name)
	setDescription(opts, e, WithUse(text.Trim(description), s.WhenToUse))
	return !e.Namesake
}

func setDescription(opts Options, e *Entry, description string) {
	e.Description = description
	e.Shown = opts.Neutralise(escapeXML.Replace(description))
}

// firstLineOf returns the first line of prose, with a notice of what that leaves out.
func firstLineOf(s *skill.Skill, tool string) string {
	const limit = 1024
	for rest := s.Body; rest != ""; {
		line, after := rest, ""
		if end := strings.IndexAny(rest, pythonLineBreaks); end >= 0 {
			line, after = rest[:end], rest[end:]
		}
		line = text.Trim(line)
		if line == "" || line[0] == '#' {
			rest = strings.TrimLeft(after, pythonLineBreaks)
			continue
		}
		head := text.HeadRunes(line, limit)
		if left := utf8.RuneCountInString(line[len(head):]) + utf8.RuneCountInString(after); left > 0 {
			return fmt.Sprintf(`%s... [%d characters truncated. Call %s(name="%s") to load the full skill]`,
				text.Trim(head), left, tool, s.Name)
		}
		return head
	}
	return ""
}

const pythonLineBreaks = "\n\v\f\x1c\x1d\x1e\u0085\u2028\u2029"

const (
	nameTags        = len("  <skill>\n    <name></name>\n  </skill>\n")
	descriptionTags = len("    <description></description>\n")
	// shortestDescription is the least that still tells the model more than the name does.
	shortestDescription = 40
)

// Fit cuts the entries to the budget.
func (c Tagged) Fit(opts Options, entries []*Entry) Report {
	if cmp.Or(c.Fraction, opts.Fraction) == 0 && opts.Size == 0 {
		return Report{}
	}
	entries = ByUse(entries)
	budget := opts.Budget(c.Fraction, 4)
	report := Report{Budget: fmt.Sprint(budget, " bytes")}
	if c.Ceiling {
		if budget >= 2*opts.Frame { // a smaller one would leave no room for entries, so it counts only those
			budget -= opts.Frame
		}
		entries, budget = dropOver(entries, budget, &report)
	}
	// size is that of the catalog if only the first n keep a description, of at most limit bytes.
	size := func(n, limit int) int {
		total := 0
		for i, e := range entries {
			total += nameTags + len(e.Label)
			if i < n && !e.NameOnly {
				total += descriptionTags + min(len(e.Shown), limit)
			}
		}
		return total
	}
	described := sort.Search(len(entries), func(n int) bool { return size(n+1, shortestDescription) > budget })
	longest := 0
	for _, e := range entries {
		longest = max(longest, len(e.Shown))
	}
	limit := sort.Search(longest, func(limit int) bool { return size(described, limit+1) > budget })
	for i, e := range entries {
		switch {
		case i >= described:
			e.Cut = e.Description != ""
			e.DropDescription()
		case len(e.Shown) > limit:
			e.Cut = true
			whole, keep := e.Description, limit-len(text.Ellipsis)
			// Escaping makes the written text longer than the description.
			for ; len(e.Shown) > limit; keep -= max((len(e.Shown)-limit)/len("&amp;"), 1) {
				setDescription(opts, e, text.Trim(text.HeadBytes(whole, keep))+text.Ellipsis)
			}
		}
	}
	return report
}

// dropOver drops the last entries until the names of the others fit. It returns those, and their room.
func dropOver(entries []*Entry, room int, report *Report) ([]*Entry, int) {
	const notice = "%d more skills are not listed."
	size := 0
	for _, e := range entries {
		size += nameTags + len(e.Label)
	}
	if size <= room {
		return entries, room
	}
	room -= len(fmt.Sprintf(notice+"\n", len(entries)))
	kept := len(entries)
	for ; kept > 0 && size > room; kept-- {
		entries[kept-1].Dropped = true
		size -= nameTags + len(entries[kept-1].Label)
	}
	report.Legend = []string{fmt.Sprintf(notice, len(entries)-kept)}
	report.Summary = fmt.Sprintf("only %d of %d skills are listed, and descriptions are left out", kept, len(entries))
	return entries[:kept], room
}

// WithUse joins a description and when_to_use, either of which may be empty.
func WithUse(description, whenToUse string) string {
	if description == "" || whenToUse == "" {
		return description + whenToUse
	}
	return description + " - " + whenToUse
}
