package audit

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/legacy"
	"github.com/skillcue/skillcue/skill"
)

// remedy says how a skill that the agent does not find can reach it.
func (j *judge) remedy(s *skill.Skill) string {
	const sync = "run skillcue sync, which "
	rules, skills, file := j.RulePlaces(), j.SkillPlaces(), j.InstructionFile()
	isListed := s.Format == skill.AgentSkill || s.Kind == skill.OnDemand
	switch scope := scopeOf(s); {
	case s.Below != "" && s.Format != skill.Instructions:
	case isListed && len(skills) > 0:
		return sync + "adds it to " + skills[0].Path
	case s.Format == skill.Instructions && s.Below == "" && file != "":
		if _, err := os.Lstat(filepath.Join(j.Project(), file)); err == nil && len(rules) == 0 {
			return "add its text to " + file + ", or " + j.hookRemedy(s)
		}
		return sync + "links or imports it beside " + file
	case (scope == skill.Always || scope == skill.Path) && s.Below == "" && len(rules) > 0:
		return sync + "writes it to " + rules[0].Path
	case scope == skill.Always && file != "":
		return "run skillcue sync --move, which brings it into " + file + " if no agent loses by that, or " + j.hookRemedy(s)
	}
	return j.hookRemedy(s)
}

// NoRemedy ends the remedy for what an agent cannot express, if it has no hook either.
const NoRemedy = " cannot express this, and has no hook"

func (j *judge) hookRemedy(s *skill.Skill) string { return HookRemedy(j.Profile().Name, s) }

// HookRemedy says what to do about a text that no added file can bring to an agent.
func HookRemedy(agent string, s *skill.Skill) string {
	if s.Format == skill.Instructions && len(s.Vendors) > 0 { // a hook keeps it from other vendors' models
		return "rename it to " + sharedFile + ", which is for every agent, and sync again"
	}
	if profile, _ := skillcue.ProfileNamed(agent); profile.Hook.File == "" {
		return agent + NoRemedy
	}
	return "run skillcue hook " + agent + " --install"
}

// InstructionFile returns the name of the instruction file that is the agent's own, else of
// the shared one if it reads that, or "".
func (v *View) InstructionFile() string {
	if own := v.Profile().Instructions; own != "" {
		return own
	}
	searched := v.Searched()
	if slices.Contains(searched, filepath.Join(v.Project(), sharedFile)) || slices.Contains(searched, v.Project()) {
		return sharedFile
	}
	return ""
}

const singleFiles = "single files in "

var knownPlaces = sync.OnceValue(legacy.Places)

// placeOf names where a file stands: its agent's folder, or else the file itself.
func (j *judge) placeOf(source string) string {
	rel, inside := fspath.Rel(j.Project(), source)
	if !inside {
		return source
	}
	for _, place := range knownPlaces() {
		above, below, found := strings.Cut("/"+rel, "/"+place.Path+"/")
		switch {
		case !found:
		case above != "" && filepath.Join(j.Project(), above) != j.Workdir():
			return "a sub-folder's " + place.Path
		case place.Format == skill.AgentSkill && !strings.EqualFold(path.Base(below), "SKILL.md"):
			return singleFiles + place.Path
		default:
			return place.Path
		}
	}
	if _, isInstructions := legacy.InstructionName(path.Base(rel)); isInstructions && strings.Contains(rel, "/") && rel[0] != '.' {
		if filepath.Dir(source) == j.Workdir() {
			return path.Base(rel)
		}
		return "a sub-folder's " + path.Base(rel)
	}
	return rel
}

func (j *judge) placesOf(carriers []*content) (places []string) {
	for _, c := range carriers {
		places = append(places, j.placeOf(c.Source))
	}
	if len(slices.Compact(slices.Clone(places))) == 1 {
		return []string{"several files of " + strings.TrimPrefix(places[0], singleFiles)}
	}
	return places
}
