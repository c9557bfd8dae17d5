package inject

import (
	"cmp"
	"fmt"
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/skill"
)

// TaggedCatalog is OpenHands' available_skills. A skill with no description is
// described by its first line. Over the budget, which counts the bytes of the
// entries with their tags, the longest descriptions are shortened first; only
// then do the least used skills go to their names alone.
type TaggedCatalog struct {
	Fraction float64 // of the window, at four bytes a token; 0 for no budget
}

var escapeXML = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

func (TaggedCatalog) describe(cfg *Config, e *entry) bool {
	s := e.Skill
	description := s.Description
	if description == "" {
		description = firstLineOf(s)
	}
	e.Name = text.Trim(e.Name)
	e.label = escapeXML.Replace(e.Name)
	e.setTagged(cfg, joinUse(text.Trim(description), s.WhenToUse))
	return true
}

func (e *entry) setTagged(cfg *Config, description string) {
	e.Description, e.shown = description, escapeXML.Replace(description)
	if cfg.Rules.Neutralise {
		e.shown = neutralise(e.shown)
	}
}

// firstLineOf returns the first line of prose, with a notice of what that leaves out.
func firstLineOf(s *skill.Skill) string {
	const limit = 1024
	for rest := s.Body; rest != ""; {
		line, after := rest, ""
		if end := strings.IndexAny(rest, pythonLineBreaks); end >= 0 {
			line, after = rest[:end], rest[end:]
		}
		if line = text.Trim(line); line == "" || line[0] == '#' {
			_, size := utf8.DecodeRuneInString(after)
			rest = after[size:]
			continue
		}
		head := text.HeadRunes(line, limit)
		if left := utf8.RuneCountInString(line[len(head):]) + utf8.RuneCountInString(after); left > 0 {
			return fmt.Sprintf(`%s... [%d characters truncated. Call invoke_skill(name="%s") to load the full skill]`, text.Trim(head), left, s.Name)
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

func (c TaggedCatalog) fit(cfg *Config, entries []*entry) string {
	if cmp.Or(c.Fraction, cfg.Catalog.Fraction) == 0 && cfg.Catalog.Size == 0 {
		return ""
	}
	budget := cfg.budget(c.Fraction, 4)
	// size is that of the catalog if only the first n keep a description, of at most limit bytes.
	size := func(n, limit int) int {
		total := 0
		for i, e := range entries {
			if total += nameTags + len(e.label); i < n && !e.nameOnly {
				total += descriptionTags + min(len(e.shown), limit)
			}
		}
		return total
	}
	described := sort.Search(len(entries), func(n int) bool { return size(n+1, shortestDescription) > budget })
	longest := 0
	for _, e := range entries {
		longest = max(longest, len(e.shown))
	}
	limit := sort.Search(longest, func(limit int) bool { return size(described, limit+1) > budget })
	for i, e := range entries {
		switch {
		case i >= described:
			e.Cut = e.Description != ""
			e.dropDescription()
		case len(e.shown) > limit:
			e.Cut = true
			whole := e.Description
			// Escaping makes the written text longer than the description.
			for keep := limit - len(ellipsis); len(e.shown) > limit; keep -= max((len(e.shown)-limit)/len("&amp;"), 1) {
				e.setTagged(cfg, text.Trim(text.HeadBytes(whole, keep))+ellipsis)
			}
		}
	}
	return fmt.Sprint(budget, " bytes")
}
