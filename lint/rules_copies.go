package lint

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/audit"
	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/lazy"
	"github.com/skillcue/skillcue/internal/lists"
	"github.com/skillcue/skillcue/internal/markdown"
	"github.com/skillcue/skillcue/internal/phrase"
	"github.com/skillcue/skillcue/legacy"
	"github.com/skillcue/skillcue/skill"
)

func driftRule() Rule {
	return Rule{
		Code: "copies-drifted", Severity: skill.Warning, Run: checkDrift,
		Summary: "Two agents get different versions of one skill, or of one instruction file.",
		Explanation: "Skills are copies if their folders have one name, and their bundled files count. Instruction " +
			"files of one folder are copies if most lines are the same. A line that names an agent may differ.",
		Remedy: "merge them into one, and replace the other with a link to it",
	}
}

// copyKey is the same for files that may be versions of one text, and "" for a file that can have none.
func copyKey(source string) string {
	dir := filepath.Dir(source)
	switch {
	case isSkillFile(source): // TOP/.tool/skills/NAME/SKILL.md
		return filepath.Join(dir, "../../..", filepath.Base(dir), "SKILL.md")
	case isInstructions(source) || filepath.Base(source) == filepath.Base(legacy.CopilotFile):
		return strings.TrimSuffix(dir, string(filepath.Separator)+".github")
	}
	return ""
}

// copies returns the files that some agent loads, by their copyKey.
func (p *Pass) copies() map[string][]*skill.Skill {
	groups, seen := map[string][]*skill.Skill{}, map[string]bool{}
	for _, view := range append([]*audit.View{p.base, p.agent}, p.others...) {
		for _, s := range view.Inventory.Skills {
			if key := copyKey(s.Source); key != "" && !seen[s.Source] && p.isShared(s) {
				groups[key], seen[s.Source] = append(groups[key], s), true
			}
		}
	}
	return groups
}

// isShared reports whether someone wrote s for all who work on the project.
func (p *Pass) isShared(s *skill.Skill) bool {
	_, isOutput := p.synced.Wrote(p.project, s.Source)
	return !isOutput && s.Plugin == "" && p.installed(s.Source) && fspath.Within(p.project, s.Source) &&
		!audit.IsPersonal(filepath.Base(s.Source))
}

func checkDrift(ctx context.Context, p *Pass) error {
	for _, group := range p.copies() {
		for i, s := range group {
			for _, earlier := range group[:i] {
				if p.compare(ctx, s, earlier) {
					break
				}
			}
		}
	}
	return ctx.Err()
}

// compare reports whether two files are copies, and adds a finding if they differ.
func (p *Pass) compare(ctx context.Context, s, other *skill.Skill) bool {
	if p.disk.Real(s.Source) == p.disk.Real(other.Source) {
		return true
	}
	ours, theirs := p.linesOf(ctx, s), p.linesOf(ctx, other)
	added, lacked := onlyIn(ours, theirs), onlyIn(theirs, ours)
	shared := min(len(ours)-len(added), len(theirs)-len(lacked))
	if s.Format != skill.AgentSkill && (shared < 4 || 2*shared < max(len(ours), len(theirs))) {
		return false
	}
	if differing := slices.Concat(added, lacked); len(differing) > 0 && (p.files[s.Source] || p.files[other.Source]) {
		p.run.add(p.finding(s, 0).Saying("this has %s that its copy %s lacks, and lacks %d of that file's: %s",
			phrase.Count(len(added), "line"), skill.About(other.Source), len(lacked), quoted(differing, 1)))
	}
	return true
}

var (
	agentFolder = lazy.Regexp(`\.(?:agents|claude|codex|cursor|gemini|github|opencode|openhands)/`)
	agentName   = lazy.Regexp(`(?i)\b(?:claude|codex|gemini|copilot|opencode|openhands|agents\.md|coding agents)\b`)
)

// linesOf returns the lines of a skill and its bundled files, without what depends on the folder that it is in.
func (p *Pass) linesOf(ctx context.Context, s *skill.Skill) []string {
	whole := []string{s.Body}
	if s.Format == skill.AgentSkill {
		whole = append(whole, strings.Join(strings.Fields(s.Description), " "))
	}
	for _, f := range p.bundle(ctx, s.Files, filepath.Dir(s.Source)) {
		if filepath.Base(f.path) != "openai.yaml" { // Codex's own settings
			whole = append(whole, f.text)
		}
	}
	joined := agentFolder().ReplaceAllString(markdown.WithoutFolders(strings.Join(whole, "\n")), "")
	lines := lists.Map(strings.Split(joined, "\n"), strings.TrimSpace)
	return lists.Keep(lines, func(line string) bool { return line != "" })
}

// onlyIn returns the lines that others lacks, except those that are meant for one agent.
func onlyIn(lines, others []string) []string {
	has := map[string]bool{}
	for _, line := range others {
		has[line] = true
	}
	return lists.Keep(lines, func(line string) bool { return !has[line] && !agentName().MatchString(line) })
}
