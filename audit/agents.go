package audit

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/legacy"
	"github.com/skillcue/skillcue/skill"
)

// IsMarked reports whether a project has a file or a folder that is named for an agent.
func IsMarked(project string, agent skillcue.Profile) bool {
	return slices.ContainsFunc(agent.Marks, func(mark string) bool {
		_, err := os.Lstat(filepath.Join(project, mark))
		return err == nil
	})
}

// Marked returns the agents that a project's files are named for.
func Marked(project string) []skillcue.Profile {
	return slices.DeleteFunc(skillcue.Profiles(), func(p skillcue.Profile) bool { return !IsMarked(project, p) })
}

// Concerns reports whether a project is judged by a profile that nobody chose. Every
// project is held to four of them, and to another only where its agent is in use.
func Concerns(project string, profile skillcue.Profile) bool {
	always := []string{"universal", "openhands", "claude-code", "mework"}
	return slices.Contains(always, profile.Name) || IsMarked(project, profile)
}

// Places returns those of the usual folders that the agent searches in a project.
func (v *View) Places() []legacy.Place {
	if v.places == nil {
		searched := v.Searched()
		v.places = slices.DeleteFunc(legacy.Places(), func(p legacy.Place) bool {
			isSearched := slices.Contains(searched, filepath.Join(v.Project(), p.Path)) || slices.Contains(searched, filepath.Join(v.Workdir(), p.Path))
			return p.Replaced || p.Format == skill.Command || !isSearched
		})
	}
	return slices.Clone(v.places)
}

// RulePlaces returns those of [View.Places] in which a single file can be always-on or have globs.
func (v *View) RulePlaces() []legacy.Place {
	return slices.DeleteFunc(v.Places(), func(p legacy.Place) bool { return p.GlobsKey == "" || p.Microagents && !v.Profile().Keywords })
}

// SkillPlaces returns those of [View.Places] that hold a folder for each skill.
func (v *View) SkillPlaces() []legacy.Place {
	return slices.DeleteFunc(v.Places(), func(p legacy.Place) bool { return p.Format != skill.AgentSkill })
}

// hasHook reports whether the agent's hook is installed.
func (v *View) hasHook() bool {
	agent := v.Profile()
	return agent.Hook.IsInstalled(v.Workdir(), agent.Name) || agent.Hook.IsInstalled(v.Project(), agent.Name)
}
