package lint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/git"
	"github.com/skillcue/skillcue/internal/lazy"
	"github.com/skillcue/skillcue/skill"
)

// A mention is a place where a text names a path, a script or a skill.
type mention struct {
	in     *skill.Skill
	name   string
	offset int // in the body
	// isPlain is set where the form leaves no doubt that something real is meant. Any
	// other mention counts only if git knows that the thing was once there.
	isPlain bool
}

var (
	sentenceEnd = lazy.Regexp(`\.\s|\n\s*(?:[\n#|*-]|\d+\.)`)
	// saysAbsent matches a sentence whose author knows that a thing may not be there.
	saysAbsent = lazy.Regexp(`(?i)\b(?:removed|deleted|renamed|moved|no longer|former(?:ly)?|used to|there is no|` +
		`(?:if|when|unless|whether|not)\b.*\b(?:exists?|present|available|installed)|optional|check for|` +
		`(?:that|other|another|their|upstream|sibling) repo\w*)\b`)
	// saysInvented matches a sentence about an example, or about a thing that is yet to be made.
	saysInvented = lazy.Regexp(`(?i)\b(?:e\.g|examples?|such as|like|creat\w+|generat\w+|writ(?:es?|ten)|` +
		`sav(?:es?|ed)|outputs?|produces?|emits?|add|new|cop(?:y|ied)|scaffold\w*)\b`)
	madeUpName = lazy.Regexp(`(?i:\b(?:foo|bar|baz|x+|xyz|my|your|some|example|name|path/to|file)(?:\b|_))|` +
		`\b[Mm]y[A-Z]|YYYY|NNN|XXX|\.\.\.`)
)

// sentence returns the words of the mention's sentence that stand before it, and the rest.
func (m mention) sentence() (before, after string) {
	const reach = 200
	body := m.in.Body
	before = strings.ReplaceAll(body[max(m.offset-reach, 0):m.offset], "e.g.", "e.g")
	parts := sentenceEnd().Split(before, -1)
	return parts[len(parts)-1], sentenceEnd().Split(body[m.offset:min(m.offset+reach, len(body))], 2)[0]
}

// isExcused reports whether the text explains why the thing is missing. One that was once there is no example.
func (m mention) isExcused(wasThere bool) bool {
	before, after := m.sentence()
	words := before + " " + strings.Replace(after, m.name, "", 1)
	return saysAbsent().MatchString(words) ||
		!wasThere && (saysInvented().MatchString(words) || madeUpName().MatchString(m.name))
}

// reportMention reports the first mention of each name in a file.
func (p *Pass) reportMention(m mention, format string, args ...any) {
	key := mention{in: m.in, name: m.name}
	if !p.mentioned[key] {
		p.mentioned[key] = true
		p.Reportf(m.in, lineAt(m.in, m.offset), format, append([]any{skill.About(m.name)}, args...)...)
	}
}

// texts returns the project's own files that the running rule is to check, sub-agents among them.
func (p *Pass) texts() []*skill.Skill {
	return slices.DeleteFunc(slices.Concat(p.Skills, p.subagents), func(s *skill.Skill) bool {
		return !p.Wants(s) || !fspath.Within(p.project, s.Source) || p.synced.IsCopy(p.project, s.Source)
	})
}

// fate ends a message with what git says became of a thing.
func fate(r git.Removal) string {
	where := "a staged change"
	if r.Commit != "" {
		where = fmt.Sprintf("commit %.7s", r.Commit)
	}
	if r.To == "" {
		return ": " + where + " deleted it"
	}
	return fmt.Sprintf(": %s moved it to %q", where, r.To)
}
