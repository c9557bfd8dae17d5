package audit

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/legacy"
	"github.com/skillcue/skillcue/loader"
	"github.com/skillcue/skillcue/skill"
)

// Marked returns the agents that a project's files or folders are named for.
func Marked(project string) []skillcue.Profile {
	exists := func(mark string) bool {
		_, err := os.Lstat(filepath.Join(project, mark))
		return err == nil
	}
	return slices.DeleteFunc(skillcue.Profiles(), func(p skillcue.Profile) bool {
		return !slices.ContainsFunc(p.Marks, exists)
	})
}

// Readers returns the agents that search one of the folders, or a folder above it, in any project.
// A folder that none searches is a loose collection, which any may be given, so then it returns all.
func Readers(folders ...string) []skillcue.Profile {
	agents := skillcue.Profiles()[1:] // without universal, which no agent runs
	isReader := make([]bool, len(agents))
	readersOf := map[string][]int{} // by the place, between slashes
	for i, agent := range agents {
		for _, place := range projectFolders(agent) {
			readersOf["/"+place+"/"] = append(readersOf["/"+place+"/"], i)
		}
	}
	for _, folder := range folders {
		isLoose, within := true, "/"+filepath.ToSlash(folder)+"/"
		for place, readers := range readersOf {
			if !strings.Contains(within, place) {
				continue
			}
			isLoose = false
			for _, i := range readers {
				isReader[i] = true
			}
		}
		if isLoose {
			return agents
		}
	}
	var readers []skillcue.Profile
	for i, agent := range agents {
		if isReader[i] {
			readers = append(readers, agent)
		}
	}
	return readers
}

// projectFolders returns those of the usual folders that an agent searches in a project, whatever its settings.
func projectFolders(agent skillcue.Profile) (folders []string) {
	for _, pass := range agent.Layout.Passes {
		for _, place := range pass.Places {
			isUsual := slices.ContainsFunc(knownPlaces(), func(p legacy.Place) bool { return p.Path == place.Path })
			if isUsual && slices.Contains(pass.Levels, loader.Workdir) {
				folders = append(folders, place.Path)
			}
		}
	}
	return folders
}

// Folders returns the folders of the skills and rules that the view found, for [Readers]. Those in the
// project start at its root. An instruction file adds none, since it may stand anywhere.
func (v *View) Folders() (folders []string) {
	for _, source := range v.Sources() {
		if _, isInstructions := legacy.InstructionName(filepath.Base(source)); !isInstructions {
			folders = append(folders, strings.TrimPrefix(filepath.Dir(source), v.Project()))
		}
	}
	return slices.Compact(folders)
}

// Places returns those of the usual folders that the agent searches in a project.
func (v *View) Places() []legacy.Place {
	if v.places == nil {
		searched := v.Searched()
		v.places = slices.DeleteFunc(legacy.Places(), func(p legacy.Place) bool {
			inProject, inWorkdir := filepath.Join(v.Project(), p.Path), filepath.Join(v.Workdir(), p.Path)
			isSearched := slices.Contains(searched, inProject) || slices.Contains(searched, inWorkdir)
			return p.Replaced || p.Format == skill.Command || !isSearched
		})
	}
	return slices.Clone(v.places)
}

// RulePlaces returns those of [View.Places] in which a single file can be always-on or have globs.
func (v *View) RulePlaces() []legacy.Place {
	return slices.DeleteFunc(v.Places(), func(p legacy.Place) bool {
		return p.GlobsKey == "" || p.Microagents && !v.Profile().Keywords
	})
}

// SkillPlaces returns those of [View.Places] that hold a folder for each skill.
func (v *View) SkillPlaces() []legacy.Place {
	return slices.DeleteFunc(v.Places(), func(p legacy.Place) bool { return p.Format != skill.AgentSkill })
}

// Overfilled returns the agents whose limit the view's shared instruction files may pass. Such a file is
// for every agent and marks none, so [Marked] and [Readers] may both miss them.
func (v *View) Overfilled() []skillcue.Profile {
	size := 0
	for _, s := range v.Inventory.Skills {
		if filepath.Base(s.Source) == sharedFile {
			size += len(s.Body)
		}
	}
	return slices.DeleteFunc(skillcue.Profiles(), func(p skillcue.Profile) bool {
		return p.InstructionBytes == 0 || size < p.InstructionBytes*9/10 // a body has lost its front matter and imports
	})
}
