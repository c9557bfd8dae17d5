package forgiving

import (
	"slices"
	"strings"

	"github.com/skillcue/skillcue/internal/frontmatter"
	"github.com/skillcue/skillcue/internal/lazy"
	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/loader/reading"
	"github.com/skillcue/skillcue/skill"
)

// split finds the front matter and the body.
func (r *forgivingFields) split() bool {
	src, start := r.Text, frontmatter.Start(r.Text)
	above := ""
	if at, key := frontmatter.Misplaced(src); at > start && reading.IsSkillKey(key) {
		above, start, r.suspect = text.Trim(src[:at])+"\n\n", at, true
		r.Warn(skill.CodeFrontMatter, text.Line(src, at), "move the front matter to the very top",
			"there is text above the front matter, so other agents will not see it, and the file is never always-on")
	}
	block, entries, err := r.fenced(start)
	if reading.FailIfOverLimit(r.File, err) {
		return false
	}
	reading.SetBody(r.File, src, block.BodyAt)
	if block.Found {
		r.Skill.Body = text.Trim(above + r.Skill.Body)
	}
	if len(entries) == 0 && !r.suspect {
		r.warnOfBrokenFence()
	}
	for _, entry := range entries {
		entry.Line += block.Line - 1
		r.record(entry)
		if entry.Stray > 0 {
			r.warnStray(block.Line + entry.Stray - 1)
		}
	}
	return true
}

// fenced reads the front matter that opens at offset start, if any does.
func (r *forgivingFields) fenced(start int) (frontmatter.Block, []frontmatter.Entry, error) {
	read := func(block frontmatter.Block) ([]frontmatter.Entry, int, error) {
		return frontmatter.Entries(plainSpaces.Replace(block.Text), reading.YAMLLimits(r.File))
	}
	opening := reading.FirstLine(r.Text[start:])
	if !frontmatter.Loose(opening) {
		block := frontmatter.Split(r.Text, start, frontmatter.Exactly("{"), frontmatter.Exactly("}"))
		block.Text = frontmatter.FromJSON(block.Text)
		entries, _, err := read(block)
		if !slices.ContainsFunc(entries, func(e frontmatter.Entry) bool { return reading.IsSkillKey(e.Key) }) {
			return frontmatter.Block{}, nil, nil // the body opens with some JSON
		}
		return block, entries, err
	}
	block := closed(r.Text, start)
	entries, prose, err := read(block)
	plain := plainSpaces.Replace(block.Text)
	switch {
	case err != nil:
		return block, nil, err
	case prose >= 0 && len(entries) == 0: // prose between two rules
		return frontmatter.Block{}, nil, nil
	case !block.Found:
		block = unclosed(r.Text, start+len(opening))
	case prose < 0 || reading.HasSkillKey(plain[prose:]):
		if prose >= 0 && text.Line(plain, prose) < entries[0].Line {
			r.warnStray(block.Line + text.Line(plain, prose+frontmatter.Start(plain[prose:])) - 1)
		}
		return block, entries, nil
	default: // what seemed to close it is a rule in the body
		lines := strings.SplitAfter(block.Text, "\n")
		block.Text = strings.Join(lines[:text.Line(plain, prose)-1], "")
		block.BodyAt = start + len(opening) + 1 + len(block.Text)
	}
	entries, _, err = read(block)
	if len(entries) == 0 {
		return frontmatter.Block{}, nil, err
	}
	r.suspect = true
	r.Warn(skill.CodeFrontMatter, block.Line-1, reading.CloseRemedy,
		"the front matter is never closed; it was read up to line %d, and the file is never always-on",
		text.Line(r.Text, block.BodyAt-1))
	return block, entries, nil
}

// closed takes an indented fence too, unless it stands inside a block scalar.
func closed(src string, start int) frontmatter.Block {
	block := frontmatter.Split(src, start, frontmatter.Loose, frontmatter.Loose)
	strict := frontmatter.Split(src, start, frontmatter.Loose, frontmatter.Dashes)
	if strict.Found && strict.BodyAt != block.BodyAt {
		chunks, _ := frontmatter.Chunks(block.Text)
		if len(chunks) > 0 && blockScalar().MatchString(chunks[len(chunks)-1].Typed) {
			return strict
		}
	}
	return block
}

var blockScalar = lazy.Regexp(`(?m)(?:^|\s)[|>][-+\d]*\s*$`)

// plainSpaces undoes the no-break spaces of text that was pasted from a page.
var plainSpaces = strings.NewReplacer("\u00a0", " ", "\u202f", " ")

func (r *forgivingFields) warnStray(line int) {
	r.Warn(skill.CodeFrontMatter, line, "indent it under a key, or move it to the body",
		"this line of the front matter belongs to no key, and is left out")
}

// unclosed takes the first paragraph after offset at for the front matter.
func unclosed(src string, at int) frontmatter.Block {
	line := text.Line(src, at) + 1
	at = min(at+1, len(src))
	end := len(src)
	from := at + frontmatter.Start(src[at:])
	if gap := strings.Index(src[from:], "\n\n"); gap >= 0 {
		end = from + gap + 1
	}
	// With no blank line, the body starts at the first line that cannot be front matter.
	offset := at
	for l := range strings.Lines(src[at:end]) {
		if chunks, _ := frontmatter.Chunks(l); len(chunks) == 0 && !strings.ContainsAny(l[:1], " \t\n-") {
			break
		}
		offset += len(l)
	}
	return frontmatter.Block{Found: true, Text: src[at:offset], Line: line, BodyAt: offset}
}

func (r *forgivingFields) record(entry frontmatter.Entry) {
	r.Skill.Fields = append(r.Skill.Fields, skill.Field{Key: entry.Key, Line: entry.Line})
	key := skill.FoldKey(entry.Key)
	earlier := r.byKey[key]
	if earlier.Typed != "" && reading.IsSkillKey(key) && text.Trim(earlier.Typed) != text.Trim(entry.Typed) {
		r.Warn(skill.CodeIgnoredKey, earlier.Line, "keep one of them",
			"%q is set again on line %d, and the last one counts", earlier.Key, entry.Line)
	}
	r.byKey[key] = entry
}
