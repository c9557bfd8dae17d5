package lint

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/legacy"
	"github.com/skillcue/skillcue/loader/plugin"
	"github.com/skillcue/skillcue/loader/reading"
	"github.com/skillcue/skillcue/skill"
)

// reportMisplaced reports a skill that is read as if it were installed, and only nearly is.
func (p *Pass) reportMisplaced() {
	if p.unit.kind == wholeProject {
		return
	}
	ours := func(dir string) bool {
		skills := filepath.Base(dir) + "/skills"
		return slices.ContainsFunc(legacy.Places(), func(place legacy.Place) bool { return place.Path == skills })
	}
	for _, s := range p.Skills {
		folder := filepath.Dir(filepath.Dir(s.Source))
		tool := filepath.Dir(folder)
		d := skill.Diagnostic{
			Path: s.Source, Code: skill.CodeNotRead, Severity: skill.Warning,
			Message: "no profile looks for skills in " + folder,
			Remedy:  "move it to .agents/skills, or to the agent's own skills folder",
		}
		if p.agent != p.base {
			d.Severity = skill.Error
		}
		// A folder such as .claude/skills-ja is kept out of the way on purpose, and another
		// tool's, such as .kiro/skills, is a fault only for a chosen agent.
		named := reading.Misspelling(filepath.Base(folder), []string{"skills"}) != ""
		foreign := p.agent != p.base && strings.HasPrefix(filepath.Base(tool), ".")
		if s.Format == skill.AgentSkill && (ours(folder) || named && (ours(tool) || foreign)) {
			p.report(d)
		}
	}
}

const manifestFolder = ".claude-plugin"

// reportMisplacedParts reports the parts of a plugin that stand beside its manifest, and not at its root.
func (p *Pass) reportMisplacedParts() {
	for _, source := range p.unit.plugins() {
		manifest := filepath.Join(source.Path, plugin.ClaudeManifest)
		info, err := os.Lstat(manifest)
		if err != nil || !info.Mode().IsRegular() {
			continue
		}
		p.files[manifest] = true
		written, _ := os.ReadFile(manifest) // the loader reports a fault
		for _, part := range []string{"skills", "commands", "agents", "hooks"} {
			rel := manifestFolder + "/" + part
			_, err := os.Lstat(filepath.Join(source.Path, rel))
			if err == nil && !bytes.Contains(written, []byte(rel)) {
				p.report(skill.Diagnostic{
					Path: manifest, Code: skill.CodeNotRead, Severity: skill.Warning, Subject: part,
					Message: "no agent looks for a plugin's " + part + " in " + rel,
					Remedy:  "move the folder up to the plugin's root, beside " + manifestFolder,
				})
			}
		}
	}
}
