package syncer

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/audit"
	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/legacy"
	"github.com/skillcue/skillcue/skill"
)

// A way makes candidates that might bring some of the lacking skills to an agent.
type way func(lacking []*skill.Skill) []Output

// ways returns what can be tried for an agent: links, then imports, then files of their own.
func (t *trial) ways(v *audit.View) []way {
	var links, files, lastLinks, lastFiles []way
	for _, place := range v.SkillPlaces() {
		links = append(links, each(func(s *skill.Skill) (Output, bool) { return t.linkedSkill(place, s) }))
		files = append(files, each(func(s *skill.Skill) (Output, bool) { return t.copiedSkill(place, s) }))
	}
	if name := v.InstructionFile(); name != "" {
		linked, imported := t.instructions(name, t.linkedInstructions), t.instructions(name, t.importedInstructions)
		copied := t.instructions(name, t.copiedInstructions)
		links, files = append(links, linked), append(files, imported, copied)
		lastLinks, lastFiles = []way{withoutRules(linked)}, []way{withoutRules(imported), withoutRules(copied)}
		lastFiles = append(lastFiles, t.withFallback(v, name, copied))
	}
	for _, place := range v.RulePlaces() {
		links = append(links, each(func(s *skill.Skill) (Output, bool) { return t.linkedRule(place, s) }))
		files = append(files, each(func(s *skill.Skill) (Output, bool) { return t.writtenRule(place, s) }))
	}
	if t.opts.Copy {
		return slices.Concat(files, lastFiles)
	}
	return slices.Concat(links, files, lastLinks, lastFiles)
}

// withoutRules tries a way for the instruction files alone, where it has failed for them and the rules together.
func withoutRules(try way) way {
	return func(lacking []*skill.Skill) []Output {
		isRule := func(s *skill.Skill) bool { return s.Format != skill.Instructions }
		instructions := slices.DeleteFunc(slices.Clone(lacking), isRule)
		if len(instructions) == len(lacking) {
			return nil
		}
		return try(instructions)
	}
}

// withFallback tries a way with the instruction file at the top that the agent reads for want of
// the named one. A new file of that name would hide it, and so has to hold its text too.
func (t *trial) withFallback(v *audit.View, name string, try way) way {
	return func(lacking []*skill.Skill) []Output {
		isAtTop := func(s *skill.Skill) bool { return s.Kind == skill.Always && t.folderOf(s) == "." }
		lacking = slices.DeleteFunc(slices.Clone(lacking), func(s *skill.Skill) bool { return !isAtTop(s) })
		agent := slices.IndexFunc(t.audits, func(a audit.Audit) bool { return a.Agent == v.Profile().Name })
		for _, d := range t.audits[agent].Deliveries {
			isItself := slices.Equal(d.Carriers, []string{d.Source})
			isFallback := isItself && d.Skill.Format == skill.Instructions && t.rel(d.Source) != name
			if len(lacking) > 0 && isFallback && isAtTop(d.Skill) {
				return try(append([]*skill.Skill{d.Skill}, lacking...))
			}
		}
		return nil
	}
}

func each(candidate func(*skill.Skill) (Output, bool)) way {
	return func(lacking []*skill.Skill) (outputs []Output) {
		for _, s := range lacking {
			if o, ok := candidate(s); ok {
				if s.Below == "" && !s.DisableModelInvocation {
					o.listed = len(s.Name) + len(s.Description)
				}
				outputs = append(outputs, o)
			}
		}
		return outputs
	}
}

// link returns a link at a path to a file or folder of the overlay.
func (t *trial) link(at, target string, s *skill.Skill) Output {
	return Output{Path: at, Link: relative(at, t.rel(t.Files.Real(target))), From: []string{t.rel(s.Source)}}
}

// relative returns the way to a path from the folder of a file.
func relative(file, to string) string {
	rel, _ := filepath.Rel(path.Dir(file), to) // both start at the project
	return filepath.ToSlash(rel)
}

// folderOf returns the folder, from the project, whose places and instruction file can hold s.
func (t *trial) folderOf(s *skill.Skill) string {
	if s.Base == "" || !fspath.Within(t.Root, s.Base) {
		return path.Clean(s.Below)
	}
	return path.Join(t.rel(s.Base), s.Below)
}

func (t *trial) linkedSkill(place legacy.Place, s *skill.Skill) (Output, bool) {
	dir := filepath.Dir(s.Source)
	at := path.Join(t.folderOf(s), place.Path, filepath.Base(dir))
	return t.link(at, dir, s), s.Format == skill.AgentSkill && dir != t.Root
}

// copiedSkill copies a skill's folder, or gives one to a single file that is chosen by its description.
func (t *trial) copiedSkill(place legacy.Place, s *skill.Skill) (Output, bool) {
	o := Output{From: []string{t.rel(s.Source)}}
	at := func(name string) string { return path.Join(t.folderOf(s), place.Path, name, "SKILL.md") }
	switch {
	case s.Format == skill.AgentSkill:
		data, err := t.Files.ReadFile(s.Source)
		if err != nil || filepath.Dir(s.Source) == t.Root {
			return o, false
		}
		o.text, o.folder = string(data), path.Dir(o.From[0])
		o.Path = at(path.Base(o.folder))
	case s.Kind == skill.OnDemand && s.Description != "":
		o.Path = at(specName(s))
		o.text = asSkill(s, []string{marker(o.From)}, t.bodyAt(o.Path, s))
	default:
		return o, false
	}
	return o, true
}

// instructions makes one file of a name for each folder, from the texts that hold for all of that folder.
func (t *trial) instructions(name string, build func(at string, texts []*skill.Skill) (Output, bool)) way {
	return func(lacking []*skill.Skill) (outputs []Output) {
		byFolder := map[string][]*skill.Skill{}
		for _, s := range lacking {
			if s.Kind == skill.Always || s.Format == skill.Instructions {
				byFolder[t.folderOf(s)] = append(byFolder[t.folderOf(s)], s)
			}
		}
		for _, dir := range slices.Sorted(maps.Keys(byFolder)) {
			if o, ok := build(path.Join(dir, name), byFolder[dir]); ok {
				outputs = append(outputs, o)
			}
		}
		return outputs
	}
}

func hasFrontMatter(s *skill.Skill) bool { return len(s.Fields) > 0 }

func (t *trial) linkedInstructions(at string, texts []*skill.Skill) (Output, bool) {
	return t.link(at, texts[0].Source, texts[0]), len(texts) == 1 && !hasFrontMatter(texts[0])
}

func (t *trial) importedInstructions(at string, texts []*skill.Skill) (Output, bool) {
	o := Output{Path: at}
	for _, s := range texts {
		o.From = append(o.From, t.rel(s.Source))
		o.text += "@./" + relative(at, t.rel(s.Source)) + "\n"
	}
	o.text = strings.ReplaceAll(o.text, "@./../", "@../")
	return o, !slices.ContainsFunc(texts, hasFrontMatter) && !strings.ContainsAny(strings.Join(o.From, ""), " \t\r\n")
}

// copiedInstructions gives a single text no marker, since agents that read both files drop only an exact copy.
func (t *trial) copiedInstructions(at string, texts []*skill.Skill) (Output, bool) {
	o := Output{Path: at}
	var bodies []string
	for _, s := range texts {
		o.From = append(o.From, t.rel(s.Source))
		bodies = append(bodies, t.bodyAt(at, s))
	}
	o.text = "<!-- " + marker(o.From) + " -->\n\n" + strings.Join(bodies, "\n\n") + "\n"
	isExact := len(texts) == 1 && !hasFrontMatter(texts[0]) && bodies[0] == strings.TrimSpace(text.LF(texts[0].Body))
	if data, err := t.Files.ReadFile(texts[0].Source); err == nil && isExact {
		o.text = string(data)
	}
	return o, true
}

// rulePath returns where a rule for s stands in a place, or "" if s is no rule.
func (t *trial) rulePath(place legacy.Place, s *skill.Skill) string {
	name, dir := legacy.Stem(s.Source), t.folderOf(s)
	switch isKeyword := s.Kind == skill.Keyword || s.Kind == skill.Task; {
	case s.Format == skill.Instructions:
		// Some agents would take a rule named agents.md for an instruction file.
		name, dir = strings.ReplaceAll(path.Join(dir, "instructions"), "/", "-"), ""
	case s.Format == skill.AgentSkill || s.Kind == skill.OnDemand || s.Kind == skill.Tool,
		isKeyword && !place.Microagents:
		return ""
	}
	return path.Join(dir, place.Path, name+place.Suffix)
}

// linkedRule serves where the two places have one format.
func (t *trial) linkedRule(place legacy.Place, s *skill.Skill) (Output, bool) {
	at := t.rulePath(place, s)
	isAlike := place.Suffix == ".md" && legacy.RuleFormat(s.Source) == "" && s.Below == ""
	return t.link(at, s.Source, s), at != "" && isAlike
}

func (t *trial) writtenRule(place legacy.Place, s *skill.Skill) (Output, bool) {
	o := Output{Path: t.rulePath(place, s), From: []string{t.rel(s.Source)}}
	globs := s.Paths
	if s.Below != "" && s.Format != skill.Instructions {
		globs = []string{"**"}
	}
	o.text = asRule(place, s, globs, marker(o.From), t.bodyAt(o.Path, s))
	return o, o.Path != ""
}
