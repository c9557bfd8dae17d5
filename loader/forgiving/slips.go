package forgiving

import (
	"slices"
	"strings"

	"github.com/skillcue/skillcue/internal/lazy"
	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/legacy"
	"github.com/skillcue/skillcue/loader/reading"
	"github.com/skillcue/skillcue/skill"
)

// This file reports the slips in front matter that would otherwise do nothing in silence.

var (
	cutList        = lazy.Regexp(`\A\s*\[[^\]\n'"]*\s#[^\n]*\]`)
	indentedKey    = lazy.Regexp(`(?m)^[ \t]+([\w-]+):(?:\s|$)`)
	bareKey        = lazy.Regexp(`^([\w-]+)\s*[:=：]`)
	nestedTriggers = lazy.Regexp(`(?im)(?:^|[{,])\s*["']?triggers?["']?\s*:`)
	hashTrigger    = lazy.Regexp(`(?m)(?:\A|^\s*-)[ \t]+#[^\s#]`)
)

func (r *forgivingFields) hintAtNearMisses() {
	s := &r.Skill
	r.hintAtMisspellings()
	hasTriggers := len(s.Triggers)+len(s.TriggerPatterns) > 0
	inUse := map[string]bool{
		"triggers": hasTriggers || s.Kind == skill.Path, "paths": s.Kind == skill.Path, "inputs": s.Kind == skill.Task,
		"when_to_use": s.WhenToUse != "" || s.Kind == skill.Always,
	}
	for _, field := range s.Fields {
		key, folded := legacy.KeyMeant(field.Key), skill.FoldKey(field.Key)
		isSlip := slices.ContainsFunc(key.Slips, func(slip string) bool { return skill.FoldKey(slip) == folded })
		if isSlip && !inUse[key.Name] && r.byKey[folded].Line == field.Line {
			r.Warn(skill.CodeIgnoredKey, field.Line, "write "+key.Name+" if it should decide when the skill applies",
				"the key %q does nothing", field.Key)
		}
	}
	if metadata, ok := r.byKey["metadata"]; ok && !inUse["triggers"] && nestedTriggers().MatchString(metadata.Typed) {
		r.Warn(skill.CodeIgnoredKey, metadata.Line, "move triggers to the top level if they should fire",
			"triggers under metadata do nothing")
	}
	for _, key := range []string{"triggerscope", "triggerexcept"} {
		if entry, ok := r.byKey[key]; ok && !hasTriggers {
			r.Warn(skill.CodeIgnoredKey, entry.Line, "", "%s does nothing in a skill with no triggers", entry.Key)
		}
	}
	if entry := r.byKey["triggers"]; strings.Contains(entry.Typed, "#") && hashTrigger().MatchString(entry.Typed) {
		r.Warn(skill.CodeIgnoredKey, entry.Line, "put a keyword that starts with # in quotes",
			"a trigger that starts with # is a comment, and is left out")
	}
}

// hintAtMisspellings reports a key that is a slip away from one that decides when the skill applies.
func (r *forgivingFields) hintAtMisspellings() {
	for _, field := range r.Skill.Fields {
		if meant := reading.MisspeltKey(field.Key); legacy.KeyMeant(meant).Decides && r.Skill.Line(meant) == 0 {
			r.Warn(skill.CodeMisspeltKey, field.Line, "correct the spelling",
				"the key %q does nothing; did you mean %q?", field.Key, meant)
		}
	}
}

// warnOfSwallowedKeys reports what YAML takes for a part of another value, or for a comment.
func (r *forgivingFields) warnOfSwallowedKeys() {
	for _, field := range r.Skill.Fields {
		entry := r.byKey[skill.FoldKey(field.Key)]
		if entry.Line != field.Line {
			continue
		}
		if strings.Contains(entry.Typed, "#") && cutList().MatchString(entry.Typed) {
			r.Warn(skill.CodeFrontMatter, entry.Line, "put an item that starts with # in quotes",
				"a # starts a comment, which cuts the list of %s short", entry.Key)
		}
		first := text.Trim(reading.FirstLine(entry.Typed))
		if first == "" || strings.ContainsAny(first[:1], "|>#{[&") || entry.Node != nil {
			continue
		}
		for _, m := range indentedKey().FindAllStringSubmatchIndex(entry.Typed, -1) {
			if key := entry.Typed[m[2]:m[3]]; m[0] > 0 && reading.IsSkillKey(key) {
				r.suspect = true
				r.Warn(skill.CodeFrontMatter, entry.Line+text.Line(entry.Typed, m[2])-1, "remove the indent",
					"the key %q is indented, so it is part of %s and does nothing, and the file is never always-on",
					key, entry.Key)
			}
		}
	}
}

// warnOfBrokenFence reports a file with no front matter that starts with a skill's key,
// after lines that can only be meant as a fence.
func (r *forgivingFields) warnOfBrokenFence() {
	number, fenced := 0, false
	for line := range strings.Lines(r.Text) {
		number++
		line = text.Trim(line)
		if line == "" {
			continue
		}
		if strings.Trim(line, "-–—―−_+=~*`. ") == "" || line == "```yaml" || line == "---yaml" {
			fenced = true
			continue
		}
		// With no fence, "Description: ..." may well be the first line of a text.
		m := bareKey().FindStringSubmatch(line)
		if m != nil && reading.IsSkillKey(m[1]) && (fenced || m[1][0] >= 'a') {
			r.suspect = true
			r.Warn(skill.CodeFrontMatter, number, "put exactly one line of three dashes above the keys, and one below",
				"the front matter's fences are missing, doubled or mistyped, so its keys do nothing, "+
					"and the file is never always-on")
		}
		return
	}
}
