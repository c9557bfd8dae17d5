package universal

import (
	"path"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/legacy"
	"github.com/skillcue/skillcue/loader"
	"github.com/skillcue/skillcue/loader/forgiving"
	"github.com/skillcue/skillcue/loader/parse"
	"github.com/skillcue/skillcue/loader/reading"
	"github.com/skillcue/skillcue/skill"
)

func place(path string, find loader.Finder, format skill.Format) loader.Place {
	return loader.Place{Path: path, Find: find, Format: format, Read: loader.Forgiving{}, Base: loader.AtLevelOrProject}
}

func instructionPlaces() []loader.Place {
	return []loader.Place{
		place("", instructionFiles{}, ""), place(".claude/CLAUDE.md", loader.OneFile{}, ""),
		place(legacy.CopilotFile, loader.OneFile{}, ""), place("CLAUDE.local.md", loader.OneFile{}, ""),
	}
}

// folderPlaces returns the skills, rules, commands and plugins of one level.
func folderPlaces() (places []loader.Place) {
	for _, known := range legacy.Places() {
		p := place(known.Path, loader.Walk{Suffix: known.Suffix}, known.Format)
		switch known.Format {
		case skill.AgentSkill:
			p = skillsFolder(known.Path, known.Microagents)
		case skill.Command:
			p.Find = loader.Walk{Folders: loader.AnyFolders, AnyCase: true, Suffix: known.Suffix}
		default:
			p.Read = loader.ReaderFunc(readRule)
		}
		places = append(places, p)
	}
	return append(places, place(".agents/plugins", pluginsFolder{}, ""))
}

// readRule keeps a rule from clashing with a skill, or with another tool's rule.
func readRule(f *parse.File) {
	f.Group = "rule in " + string(f.Skill.Format)
	forgiving.Read(f)
}

var skillsWalk = loader.Walk{Folders: loader.AnyFolders, AnyCase: true, Suffix: ".md"}

// skillsFolder returns a place whose single files are on-demand unless they say otherwise.
// Among microagents they are always-on.
func skillsFolder(path string, microagents bool) loader.Place {
	resting := skill.OnDemand
	if microagents {
		resting = skill.Always
	}
	p := place(path, skillsWalk, skill.Plain)
	p.Order = loader.ByGroup
	p.Read = loader.ReaderFunc(func(f *parse.File) {
		if why := whySetAside(f); why != "" {
			f.Skipped = nil // a fault in such a file costs nothing
			f.SetAside(skill.NotRead, why)
			return
		}
		forgiving.ReadAs(f, resting)
	})
	return p
}

// whySetAside says why a file in a skills folder is no skill, or returns "".
func whySetAside(f *parse.File) string {
	category := path.Dir(f.Rel)
	if f.Skill.Format == skill.AgentSkill {
		category = path.Dir(category)
	}
	if reading.IsHidden(category) || strings.Contains("/"+category, "/_") {
		return `it is in a folder that starts with "." or "_", as backups, archives and shared notes do`
	}
	if reading.InModules(category) {
		return "it is in node_modules, so it belongs to a dependency"
	}
	if f.Skill.Format == skill.Plain && isPaper(path.Base(f.Rel), f.Data) {
		return "it is one of a repository's own papers, and no skill"
	}
	return ""
}

// isPaper reports whether a file is about the skills folder. One called changelog.md
// that has a skill's front matter is a skill about changelogs.
func isPaper(name string, data []byte) bool {
	stem, _, _ := strings.Cut(name, ".")
	_, isInstructions := legacy.InstructionName(stem + ".md")
	isUsual := slices.Contains([]string{"README", "CHANGELOG", "LICENSE", "CONTRIBUTING"}, strings.ToUpper(stem))
	return (isInstructions || isUsual) && (stem == "README" || !forgiving.DeclaresSkill(data))
}

const overrideFile = "AGENTS.override.md"

// instructionFiles finds those at the top of a folder, with overrideFile in the place of AGENTS.md.
type instructionFiles struct{ loader.InstructionFiles }

func (f instructionFiles) Wants(name string) bool {
	return name == overrideFile || f.InstructionFiles.Wants(name)
}

func (f instructionFiles) Find(s *loader.Search) {
	overridden := s.Add(overrideFile, skill.Instructions) != nil
	for _, file := range s.In(loader.Place{Find: f.InstructionFiles}) {
		if overridden && strings.EqualFold(file.Rel, "AGENTS.md") {
			file.SetAside(skill.NotRead, overrideFile+" stands in its place")
		}
	}
}
