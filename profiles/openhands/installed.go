package openhands

import (
	"path"
	"slices"

	"github.com/skillcue/skillcue/legacy"
	"github.com/skillcue/skillcue/loader"
	"github.com/skillcue/skillcue/loader/parse"
	"github.com/skillcue/skillcue/loader/plugin"
	"github.com/skillcue/skillcue/loader/reading"
	"github.com/skillcue/skillcue/skill"
)

const (
	installedSkills = legacy.OpenHandsDir + "/installed"
	storeFile       = ".installed.json"
)

// A stored folder is an installed skill or plugin.
type stored struct {
	name             string
	tracked, enabled bool
}

// readStore returns the folders that the store's file names, in its order, and then the others.
func readStore(store parse.Node) (all []stored, faults []skill.Diagnostic) {
	type extension struct{ Enabled *bool }
	type record struct{ Extensions reading.Ordered[extension] }
	tracked, faults := reading.Settings[record](store.Join(storeFile), reading.JSON,
		"OpenHands takes every folder beside it for enabled")
	folders := reading.Folders(store)
	for _, member := range tracked.Extensions {
		if at := slices.Index(folders, member.Key); at >= 0 {
			enabled := reading.ValueOr(member.Value.Enabled, true)
			all = append(all, stored{name: member.Key, tracked: true, enabled: enabled})
			folders = slices.Delete(folders, at, at+1)
		}
	}
	for _, name := range folders {
		if !reading.IsHidden(name) {
			all = append(all, stored{name: name, enabled: true})
		}
	}
	return all, faults
}

// skillStore finds the installed skills.
type skillStore struct{}

func (skillStore) Find(s *loader.Search) {
	all, faults := readStore(s.Origin().Place)
	for _, fault := range faults {
		plugin.Refuse(s, storeFile, fault.Remedy, "%s", fault.Message)
	}
	for _, folder := range all {
		if f := s.Add(path.Join(folder.name, "SKILL.md"), skill.AgentSkill); f != nil && !folder.enabled {
			f.SetAside(skill.Disabled, storeFile+" turns it off")
		}
	}
}

func readInstalled(f *parse.File) {
	readFile(f)
	f.Reach = parse.ThisFile
}
