package lint

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/skillcue/skillcue/internal/frontmatter"
	"github.com/skillcue/skillcue/skill"
)

// A Fix mends one finding by changing its file.
type Fix struct {
	Finding skill.Diagnostic // lint fills it in
	Message string           // what it does, such as "quote the description"
	Edits   []Edit           // in order, and not overlapping
	NewName string           // if set, the file's new name in its folder
	// Unsafe is set on a guess, which a person should look at.
	Unsafe bool
}

// An Edit replaces the bytes from Start up to End.
type Edit struct {
	Start, End int
	Text       string
}

// Apply returns the file's text after the edits.
func (f Fix) Apply(text string) string {
	for _, e := range slices.Backward(f.Edits) {
		text = text[:e.Start] + e.Text + text[e.End:]
	}
	return text
}

// A Draft is a file that has a finding.
type Draft struct {
	Finding skill.Diagnostic
	Text    string       // its bytes
	Skill   *skill.Skill // as its author meant it; nil if it does not load
}

// Rewrite returns the fix that turns the file into text, and whether that differs.
func (d Draft) Rewrite(text, message string) (Fix, bool) {
	start, oldEnd, newEnd := 0, len(d.Text), len(text)
	for start < min(oldEnd, newEnd) && d.Text[start] == text[start] {
		start++
	}
	start = strings.LastIndexByte(text[:start], '\n') + 1 // whole lines, so that no character is split
	for min(oldEnd, newEnd) > start && d.Text[oldEnd-1] == text[newEnd-1] {
		oldEnd, newEnd = oldEnd-1, newEnd-1
	}
	for newEnd < len(text) && !utf8.RuneStart(text[newEnd]) {
		oldEnd, newEnd = oldEnd+1, newEnd+1
	}
	return Fix{Message: message, Edits: []Edit{{start, oldEnd, text[start:newEnd]}}}, text != d.Text
}

func (d Draft) set(key, value, message string) (Fix, bool) {
	text, _ := frontmatter.Set(d.Text, key, value) // where that fails, the text stays
	return d.Rewrite(text, message)
}

func (p *Pass) offerFix(cause skill.Code, finding skill.Diagnostic) {
	at := slices.IndexFunc(p.run.rules, func(r Rule) bool { return r.Code == cause && r.Mend != nil })
	if !p.run.OfferFixes || at < 0 || p.run.muted.cover(finding.Code, finding.Path) || !p.mayRead(finding.Path) {
		return
	}
	if p.synced.IsCopy(p.project, finding.Path) {
		return // sync would take the fix for a person's edit, and stop updating the file
	}
	data, err := p.disk.ReadFile(finding.Path)
	if err != nil {
		return // the loader has said why
	}
	draft := Draft{Finding: finding, Text: string(data), Skill: p.bySource[finding.Path]}
	if fix, ok := p.run.rules[at].Mend(draft); ok {
		fix.Finding = finding
		p.run.fixes = append(p.run.fixes, fix)
	}
}

// mayRead keeps a fix from quoting a file that the loader refused to read.
func (p *Pass) mayRead(path string) bool {
	info, err := p.disk.Stat(path)
	return err == nil && info.Mode().IsRegular() && info.Size() <= int64(p.run.Load.Limits.WithDefaults().FileBytes) &&
		!slices.ContainsFunc(p.base.Inventory.Skipped, func(s skill.Skipped) bool {
			return s.Source == path && s.Cause.Code == skill.CodeOutsideProject
		})
}
