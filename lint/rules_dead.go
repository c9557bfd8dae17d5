package lint

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/legacy"
	"github.com/skillcue/skillcue/loader/reading"
	"github.com/skillcue/skillcue/skill"
)

func deadRules() []Rule {
	return []Rule{{
		Code: "dead-field", Severity: skill.Warning, Run: each(checkDeadFields), Mend: dropDeadFields,
		Summary: "The key agent or type no longer does anything.",
		Explanation: "They belong to the first microagent format. A file's kind now follows from `paths`, `inputs` " +
			"and `triggers`, so `type: knowledge` with no triggers is always-on. `agent` still acts beside Claude " +
			"Code's `context: fork`.",
		Remedy: "remove what does nothing",
	}, {
		Code: skill.CodeMisspeltKey, Severity: skill.Warning, Run: each(checkSpelling), Mend: respellKey,
		Summary: "A key is a letter or two away from one that acts.",
		Explanation: "Agents ignore keys that they do not know, so a file with `trigers` is always-on. Other unknown " +
			"keys are not reported.",
		Remedy: "correct the spelling",
	}, {
		Code: "dead-place", Severity: skill.Warning, Run: checkDeadPlaces,
		Summary: "Skills stand in a folder that has been replaced.",
		Explanation: "`.openhands/microagents` has given way to `.agents/skills`. Mework reads `.naiword/skills` " +
			"only for as long as there is no `.mework/skills`. Each folder is reported once.",
		Remedy: "move them",
	}}
}

func checkDeadFields(p *Pass, s *skill.Skill) {
	var keys []string
	line := 0
	for _, f := range slices.Backward(s.Fields) {
		// Many authors keep a version for their own use.
		if legacy.IsV0Field(f.Key) && f.Key != "version" && (f.Key != "agent" || s.Context == "") {
			keys, line = slices.Insert(keys, 0, f.Key), f.Line
		}
	}
	if len(keys) > 0 {
		d := p.finding(s, line)
		d.Subject = subjectOf(keys)
		p.report(d.Saying("no agent reads %s; the file's kind is %s", quoted(keys, 2), s.Kind))
	}
}

func checkSpelling(p *Pass, s *skill.Skill) {
	for _, f := range s.Fields {
		said := p.has(s, f.Line, skill.CodeIgnoredKey) || p.has(s, f.Line, skill.CodeMisspeltKey)
		if meant := reading.MisspeltKey(f.Key); meant != "" && s.Line(meant) == 0 && !said {
			p.Reportf(s, f.Line, "the key %q does nothing; did you mean %q?", f.Key, meant)
		}
	}
}

func checkDeadPlaces(_ context.Context, p *Pass) error {
	files := slices.Sorted(maps.Keys(p.files))
	for place, remedy := range map[string]string{
		legacy.MicroagentsDir: "run skillcue migrate to move its files to .agents/skills",
		legacy.NaiwordDir:     "move its skills to .mework/skills",
	} {
		d := skill.Diagnostic{Code: p.rule.Code, Severity: p.rule.Severity, Remedy: remedy}
		d.Message = "the folder " + place + " has been replaced"
		// Each folder is reported at its first file, since an annotation needs a file.
		folders := map[string]bool{}
		for _, file := range files {
			project, _, ok := strings.Cut(filepath.ToSlash(file), "/"+place+"/")
			if ok && !folders[project] && !p.run.muted.cover(d.Code, file) {
				folders[project], d.Path = true, file
				p.report(d)
			}
		}
		// No profile finds the files of a folder that the new one hides.
		d.Path, d.Message = filepath.Join(p.unit.dir, place), d.Message+", and no agent reads it"
		children, _ := p.disk.ReadDir(d.Path)
		isLinted := p.unit.kind == wholeProject && p.unit.covers(d.Path, false)
		if len(children) > 0 && isLinted && !(target{path: d.Path}).holdsAny(files) {
			p.run.add(d)
		}
	}
	return nil
}
