package loader

import (
	"strings"

	"github.com/skillcue/skillcue/internal/frontmatter"
	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/skill"
)

// split finds the front matter and the body.
func (r *forgivingFields) split(s *scan) bool {
	src, start := r.text, frontmatter.Start(r.text)
	block, above := frontmatter.Split(src, start, frontmatter.Loose, frontmatter.Dashes), ""
	if !block.Found {
		block = frontmatter.Split(src, start, frontmatter.Loose, frontmatter.Loose)
	}
	if object := frontmatter.Split(src, start, frontmatter.Exactly("{"), frontmatter.Exactly("}")); object.Found {
		block = object
		block.Text = "{" + block.Text + "}"
	}
	opening := firstLine(src[start:])
	if !block.Found && !frontmatter.Loose(opening) {
		if misplaced, at := frontmatter.Misplaced(src); misplaced.Found && hasSkillKey(misplaced.Text) {
			block, above, r.suspect = misplaced, text.Trim(src[:at])+"\n\n", true
			r.warn(skill.CodeFrontMatter, block.Line-1, "move the front matter to the very top",
				"there is text above the front matter, so other agents will not see it, and the file is never always-on")
		}
	}
	block.Text = plainSpaces.Replace(block.Text)
	entries, prose, err := frontmatter.Entries(block.Text, s.yamlLimits())
	if r.failIfOverLimit(err, s.Limits) {
		return false
	}
	switch {
	case prose >= 0 && len(entries) == 0: // prose between two rules
		block = frontmatter.Block{}
	case above == "" && frontmatter.Loose(opening) && (!block.Found || prose >= 0 && !hasSkillKey(block.Text[prose:])):
		block = unclosed(src, start+len(opening))
		if entries, _, err = frontmatter.Entries(plainSpaces.Replace(block.Text), s.yamlLimits()); r.failIfOverLimit(err, s.Limits) {
			return false
		}
		if r.suspect = len(entries) > 0; !r.suspect {
			block = frontmatter.Block{}
			break
		}
		r.warn(skill.CodeFrontMatter, block.Line-1, closeRemedy,
			"the front matter is never closed; it was read up to the first blank line, and the file is never always-on")
	case prose >= 0 && text.Line(block.Text, prose) < entries[0].Line:
		r.warnStray(block.Line + text.Line(block.Text, prose) - 1)
	}
	r.setBody(src, block.BodyAt)
	r.skill.Body = text.Trim(above + r.skill.Body)
	for _, entry := range entries {
		entry.Line += block.Line - 1
		r.record(entry)
		if entry.Stray > 0 {
			r.warnStray(block.Line + entry.Stray - 1)
		}
	}
	return true
}

// plainSpaces undoes the no-break spaces of text that was pasted from a page.
var plainSpaces = strings.NewReplacer("\u00a0", " ", "\u202f", " ")

func (r *forgivingFields) warnStray(line int) {
	r.warn(skill.CodeFrontMatter, line, "indent it under a key, or move it to the body", "this line of the front matter belongs to no key, and is left out")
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
	r.skill.Fields = append(r.skill.Fields, skill.Field{Key: entry.Key, Line: entry.Line})
	key := skill.FoldKey(entry.Key)
	if earlier, ok := r.byKey[key]; ok && isSkillKey(key) && earlier.Typed != "" && text.Trim(earlier.Typed) != text.Trim(entry.Typed) {
		r.warn(skill.CodeIgnoredKey, earlier.Line, "keep one of them", "%q is set again on line %d, and the last one counts", earlier.Key, entry.Line)
	}
	r.byKey[key] = entry
}
