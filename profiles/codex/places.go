package codex

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/loader"
	"github.com/skillcue/skillcue/loader/parse"
	"github.com/skillcue/skillcue/loader/reading"
	"github.com/skillcue/skillcue/skill"
)

// passes returns where Codex looks, in the order in which it scans.
func (l *load) passes() []loader.Pass {
	skills := func(paths ...string) (places []loader.Place) {
		for _, path := range paths {
			read := loader.ReaderFunc(l.readSkill)
			places = append(places, loader.Place{Path: path, Find: skillsFolder{}, Read: read})
		}
		return places
	}
	instructions := func(path string, finder firstOf) loader.Place {
		return loader.Place{Path: path, Find: finder, Read: loader.ReaderFunc(readInstructions)}
	}
	project := loader.At(loader.Workdir, loader.Parents)
	if l.project != nil {
		project = loader.At(loader.Workdir, loader.Ancestors)
		project.Only = func(folder string) bool { return slices.Contains(l.project, folder) }
	}
	user, home := loader.At(loader.Home), cmp.Or(l.home, ".codex")
	names := []string{overrideFile, "AGENTS.md"}
	var pluginFolders []string
	for _, p := range l.plugins {
		pluginFolders = append(pluginFolders, p.skills...)
	}
	return []loader.Pass{
		user.In(instructions(home, firstOf{names: names, skipsBlank: true})),
		project.Downwards().In(instructions("", firstOf{names: slices.Concat(names, l.fallbackNames())})),
		project.In(skills(".codex/skills")...),
		user.In(skills(filepath.Join(home, "skills"), ".agents/skills")...),
		loader.At(loader.Managed).In(skills("")...),
		user.In(skills(pluginFolders...)...),
		project.Downwards().In(skills(".agents/skills")...),
		loader.At(loader.Extras).In(skills("")...),
	}
}

const (
	maxDepth   = 6
	maxFolders = 2000
)

// skillsFolder finds every SKILL.md below a root, and passes over those that Codex's scan does not reach.
type skillsFolder struct{}

func (skillsFolder) Find(s *loader.Search) {
	scanned := []string{"."}
	found := s.In(loader.Place{Find: loader.Walk{Folders: loader.EveryFolder, Skip: func(folder string) bool {
		if reading.Depth(folder) <= maxDepth && !reading.IsHidden(folder) {
			scanned = append(scanned, folder)
		}
		// Codex installs its built-in skills in .system.
		return folder == ".system" || reading.Depth(folder) > 2*maxDepth
	}}})
	slices.SortStableFunc(scanned, func(a, b string) int { return cmp.Compare(reading.Depth(a), reading.Depth(b)) })
	unreached := map[string]bool{}
	for _, folder := range scanned[min(len(scanned), maxFolders):] {
		unreached[folder] = true
	}
	for _, f := range found {
		folder := filepath.ToSlash(filepath.Dir(f.Rel))
		switch {
		case reading.IsHidden(folder):
			f.SetAside(skill.NotRead, "Codex does not look in hidden folders")
		case reading.Depth(folder) > maxDepth:
			f.PassOver("move it higher up", "Codex looks only %d folders deep", maxDepth)
		case unreached[folder]:
			f.PassOver("keep bulky folders, such as node_modules, out of the skills folder",
				"Codex stops after %d folders of one skills folder", maxFolders)
		case isLink(f.Node):
			f.PassOver("link the skill's folder instead", "Codex skips a SKILL.md that is a link")
		}
	}
}

func isLink(n parse.Node) bool {
	info, err := n.Lstat()
	return err == nil && !info.Mode().IsRegular()
}

// A scope is whose a skill is. The values are in the order of mentions.
type scope int

const (
	projectScope scope = iota
	userScope
	adminScope
)

func scopeOf(s *skill.Skill) scope {
	switch {
	case s.Workspace > 0:
		return projectScope
	case s.ID.Level() == skill.LevelManaged:
		return adminScope
	}
	return userScope
}

// A location is where the catalog says that a skill is.
type location struct {
	root, rel string
	scanned   int // its position in the scan
}

// settle drops second paths to one file and what the settings turn off, and applies
// the limit on instruction files.
func (l *load) settle(found, _ []*parse.File) {
	l.located = map[*skill.Skill]location{}
	first := map[string]*parse.File{}
	var instructions, skills []*parse.File
	for i, f := range found {
		s := &f.Skill
		switch {
		case s.Format == skill.Instructions:
			instructions = append(instructions, f)
		case s.Source == "": // built in code
		case first[s.Source] != nil:
			s.Source, f.Notes = f.Node.Path(), nil
			f.DuplicateOf(first[f.Node.Real()])
		case l.isSwitchedOff(s):
			f.SetAside(skill.Disabled, "[[skills.config]] in config.toml turns it off")
		default:
			first[s.Source] = f
			l.located[s] = location{root: f.Origin.Place.Real(), rel: f.Rel, scanned: i}
			skills = append(skills, f)
		}
	}
	l.limitInstructions(instructions)
	l.shareRoots(skills)
	l.warnOfNamesakes(skills)
}

// shareRoots locates a plugin's only skill from its marketplace, which saves the catalog a root.
func (l *load) shareRoots(files []*parse.File) {
	for _, p := range l.plugins {
		own := slices.DeleteFunc(slices.Clone(files), func(f *parse.File) bool { return f.Skill.PluginDir != p.folder })
		if len(own) == 1 {
			s := &own[0].Skill
			rel := fspath.From(p.marketplace, s.Source)
			l.located[s] = location{root: p.marketplace, rel: rel, scanned: l.located[s].scanned}
		}
	}
}

func (l *load) warnOfNamesakes(files []*parse.File) {
	first := map[string]*parse.File{}
	for _, f := range files {
		name := f.Skill.Name
		switch {
		case l.bundled && slices.Contains(bundledNames, name):
			f.Warn(skill.CodeShadowed, f.Skill.Line("name"), "rename it",
				"a built-in skill of Codex is called %q too, so $%s fires neither", name, name)
		case first[name] != nil:
			f.Warn(skill.CodeShadowed, f.Skill.Line("name"),
				"rename one of them, or make one folder a link to the other",
				"%s is called %q too, so Codex lists both and $%s fires neither", first[name].Skill.Source, name, name)
		default:
			first[name] = f
		}
	}
}
