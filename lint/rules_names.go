package lint

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/internal/git"
	"github.com/skillcue/skillcue/internal/lazy"
	"github.com/skillcue/skillcue/legacy"
	"github.com/skillcue/skillcue/skill"
)

func nameRules() []Rule {
	return []Rule{{
		Code: "skill-missing", Severity: skill.Warning, Run: checkSkillNames,
		Summary: "A text tells the model to use a skill that the project does not have.",
		Explanation: "The model goes on without it. A bare `/name` counts only if git saw that skill go. A plugin's " +
			"`plugin:name` and Claude Code's bundled skills do not count.",
		Remedy: "name a skill that skillcue list shows, or add this one to the project",
	}, {
		Code: "skill-not-invocable", Severity: skill.Warning, Run: checkHiddenCalls,
		Summary:     "A text tells the model to invoke a skill that only the user may invoke.",
		Explanation: "With `disable-model-invocation`, the agent refuses the model's call.",
		Remedy:      "remove that key from the skill, or have the model ask the user to invoke it",
	}}
}

// bundledSkills come with Claude Code.
var bundledSkills = strings.Fields(`batch claude-api code-review dataviz debug deep-research fewer-permission-prompts
	init keybindings-help loop plugin-authoring review run run-skill-generator security-review simplify update-config
	verify workflow-authoring`)

// isForeign reports whether a name may be that of a skill which no project has to hold.
func isForeign(name string) bool {
	return strings.Contains(name, ":") || slices.Contains(bundledSkills, name)
}

// skillsByName returns the skills under each name that invokes them.
func skillsByName(skills []*skill.Skill) map[string]*skill.Skill {
	named := map[string]*skill.Skill{}
	for _, s := range slices.Backward(skills) {
		for _, name := range append([]string{s.DeclaredName, s.Alias, s.Name}, s.Aliases...) {
			named[name] = s
		}
	}
	return named
}

var (
	skillName = lazy.Regexp("(?:[`*]/?|\\s/|the )([a-z][\\w:-]*)[`*]* [Ss]kill\\b" +
		"|[Ss]kill(?::? \\**`/?|\\(\"?)([a-z][\\w:-]*)[`\")]|`/([a-z][\\w:-]*)[` ]")
	saysInvoke = lazy.Regexp(`(?i)\b(?:(?:invoking|call|use|run|load|activate)(?: the)?$|invoke\b)`)
	saysUser   = lazy.Regexp(`(?i)\b(?:users?|human|they|type|suggest|recommend|` +
		`ask|tell|manually|never|not|don't|cannot)\b`)
)

// skillMentions returns the skills that s may name. A plain mention tells the model to invoke one.
func skillMentions(s *skill.Skill) (found []mention) {
	offset := 0
	for line := range strings.Lines(s.Body) {
		if strings.Contains(line, "kill") || strings.Contains(line, "`/") {
			for _, at := range skillName().FindAllStringSubmatchIndex(line, -1) {
				start, end := max(at[2], at[4], at[6]), max(at[3], at[5], at[7])
				m := mention{in: s, name: line[start:end], offset: offset + start}
				before, after := m.sentence()
				isMarked := !strings.HasPrefix(line[at[0]:], "the ") || strings.Contains(m.name, "-")
				lead := strings.TrimSuffix(strings.TrimRight(before, "`*/(\": "), " skill")
				m.isPlain = isMarked && (at[6] < 0 || strings.Contains(after, "Skill tool")) &&
					saysInvoke().MatchString(lead) && !saysUser().MatchString(before)
				found = append(found, m)
			}
		}
		offset += len(line)
	}
	return found
}

func checkHiddenCalls(_ context.Context, p *Pass) error {
	if !slices.ContainsFunc(p.Skills, func(s *skill.Skill) bool { return s.DisableModelInvocation }) {
		return nil
	}
	named := skillsByName(p.Skills)
	for _, s := range p.texts() {
		for _, m := range skillMentions(s) {
			if called := named[m.name]; m.isPlain && called != nil && called != s && called.DisableModelInvocation {
				p.reportMention(m, "the model cannot invoke %q, which has disable-model-invocation")
			}
		}
	}
	return nil
}

func checkSkillNames(ctx context.Context, p *Pass) error {
	named := skillsByName(slices.Concat(p.Skills, p.subagents))
	var unknown []mention
	for _, s := range p.texts() {
		for _, m := range skillMentions(s) {
			if named[m.name] == nil && !isForeign(m.name) && p.installed(s.Source) {
				unknown = append(unknown, m)
			}
		}
	}
	if len(unknown) == 0 {
		return nil
	}
	// A skill that is there, but that an agent does not load, has a finding of its own.
	byName, err := p.filesByName(ctx)
	unknown = slices.DeleteFunc(unknown, func(m mention) bool {
		return slices.ContainsFunc(byName["SKILL.md"], func(file string) bool {
			return path.Base(path.Dir(file)) == m.name
		})
	})
	var files []string
	for _, m := range unknown {
		files = append(files, usualFiles(m.name)...)
	}
	removals := git.Removals(ctx, p.project, files)
	for _, m := range unknown {
		ending := ""
		for _, file := range usualFiles(m.name) {
			if removal, ok := removals[file]; ok {
				ending = fate(removal)
			}
		}
		if (m.isPlain || ending != "") && !m.isExcused(ending != "") && !p.hasReportedPathOf(m) {
			p.reportMention(m, "the project has no skill %q%s", ending)
		}
	}
	return err
}

// hasReportedPathOf reports whether the text of m has a finding about the path of that skill.
func (p *Pass) hasReportedPathOf(m mention) bool {
	return slices.ContainsFunc(p.run.found, func(d skill.Diagnostic) bool {
		named := strings.TrimSuffix(strings.TrimSuffix(path.Clean(d.Subject), "/SKILL.md"), ".md")
		return d.Path == m.in.Source && d.Code == "path-missing" && strings.HasSuffix(named, "/"+m.name)
	})
}

// usualFiles returns where a project would have a skill or a command.
func usualFiles(name string) []string {
	files := []string{".claude/commands/" + name + ".md"}
	for _, place := range legacy.Places() {
		if path.Base(place.Path) == "skills" {
			files = append(files, path.Join(place.Path, name, "SKILL.md"))
		}
	}
	return files
}
