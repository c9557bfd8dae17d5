package gemini

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/internal/git"
	"github.com/skillcue/skillcue/loader"
	"github.com/skillcue/skillcue/loader/parse"
	"github.com/skillcue/skillcue/loader/reading"
	"github.com/skillcue/skillcue/skill"
)

const defaultFile = "GEMINI.md"

// passes returns where Gemini looks, in the order in which it lists.
func (l *load) passes() []loader.Pass {
	instructions := func(path string, finder loader.Finder) loader.Place {
		return loader.Place{Path: path, Find: finder, Read: loader.ReaderFunc(readInstructions)}
	}
	skills := func(path string, read loader.ReaderFunc) loader.Place {
		return loader.Place{Path: path, Find: skillsFolder{}, Read: read}
	}
	own := []loader.Place{skills(".gemini/skills", readSkill), skills(".agents/skills", readSkill)}
	atHome := []loader.Place{instructions(".gemini", named(l.names))}
	atHome[0].NamedByProject = l.namedByProject
	var fromExtensions []loader.Place
	for _, ext := range l.extensions {
		atHome = append(atHome, instructions(ext.folder, named(ext.instructionNames())))
		fromExtensions = append(fromExtensions, skills(filepath.Join(ext.folder, "skills"), ext.readSkill))
	}
	return []loader.Pass{
		loader.At(loader.Home).In(atHome...),
		loader.At(loader.Workdir, loader.Workspaces).In(instructions("", upToGit{l.names})),
		loader.At(loader.Touched).In(instructions("", named(l.names))),
		loader.At(loader.Extras).In(skills("", readSkill)),
		loader.At(loader.Home).In(fromExtensions...),
		loader.At(loader.Home, loader.Workdir).In(own...),
	}
}

// named finds the instruction files of one folder, by their paths from it.
type named []string

func (names named) Wants(entry string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(name+"/", entry+"/") })
}

func (names named) Find(s *loader.Search) {
	for _, name := range names {
		s.Add(name, skill.Instructions)
	}
}

// upToGit finds them in a folder, and in those above it up to the nearest with a .git entry.
type upToGit struct{ named }

func (u upToGit) Find(s *loader.Search) {
	u.named.Find(s)
	if !s.Origin().Place.OnDisk() {
		return
	}
	folder := s.Origin().Place.Path()
	top := gitRoot(folder)
	for up := ".."; top != "" && folder != top; up += "/.." {
		folder = filepath.Dir(folder)
		for _, name := range u.named {
			s.Add(path.Join(up, name), skill.Instructions)
		}
	}
}

// gitRoot returns the nearest folder with a .git entry, or "".
func gitRoot(folder string) string {
	for ; filepath.IsAbs(folder) && !git.HasEntry(folder); folder = filepath.Dir(folder) {
		if folder == filepath.Dir(folder) {
			return ""
		}
	}
	return folder
}

// skillsFolder finds SKILL.md and */SKILL.md.
type skillsFolder struct{}

func (skillsFolder) Find(s *loader.Search) {
	s.Add("SKILL.md", skill.AgentSkill)
	s.In(loader.Place{Find: loader.Walk{Folders: loader.ChildFolders, Skip: func(folder string) bool {
		return reading.IsHidden(folder) || reading.InModules(folder)
	}}})
}

// settle puts the files in Gemini's order, and drops what it does not use.
func (l *load) settle(found, earlier []*parse.File) {
	reading.SortRuns(found, runOf, func(a, b *parse.File) int {
		switch {
		case a.Skill.Format != skill.Instructions:
			return strings.Compare(b.Rel, a.Rel)
		case a.Skill.Workspace > 0 && a.Origin.Below == "":
			return strings.Compare(a.Skill.Source, b.Skill.Source)
		}
		return 0
	})
	for _, f := range found {
		l.applySettings(f)
	}
	l.repeats.Drop(found, earlier, func(f *parse.File) string {
		if f.Skill.Format != skill.Instructions {
			return ""
		}
		return f.Node.Real()
	})
	l.settleNames(found)
	l.replaceBundled(found)
}

// replaceBundled moves each namesake of a built-in skill to that one's place, ahead of all other skills.
func (l *load) replaceBundled(found []*parse.File) {
	next := slices.IndexFunc(found, func(f *parse.File) bool { return f.Skill.Format == skill.AgentSkill })
	for _, name := range l.bundled {
		at := slices.IndexFunc(found, func(f *parse.File) bool { return f.Loads() && f.Skill.Name == name })
		if next >= 0 && at >= next {
			f := found[at]
			reading.NoteReplacement(f, "Gemini")
			copy(found[next+1:], found[next:at])
			found[next] = f
			next++
		}
	}
}

// runOf is equal for the project's instruction files, and else for the files of one folder.
func runOf(f *parse.File) string {
	if f.Skill.Format == skill.Instructions && f.Skill.Workspace > 0 {
		return "project"
	}
	return f.Origin.Place.Path()
}

func (l *load) applySettings(f *parse.File) {
	s := &f.Skill
	switch {
	case l.untrusted && s.Workspace > 0:
		f.PassOver("trust the folder in Gemini", "Gemini reads no skill or instruction file of an untrusted folder")
	case s.Format == skill.Instructions:
	case l.noSkills:
		f.SetAside(skill.Disabled, "skills.enabled is false in Gemini's settings")
	case slices.ContainsFunc(l.disabled, func(name string) bool { return strings.EqualFold(name, s.Name) }):
		f.SetAside(skill.Disabled, "its name is among the skills that are disabled for Gemini")
	}
}

// settleNames lets a later skill take the place of an earlier one of its name.
func (l *load) settleNames(found []*parse.File) {
	position := map[string]int{}
	for i, f := range found {
		if !f.Loads() || f.Skill.Format == skill.Instructions {
			continue
		}
		at, taken := position[f.Skill.Name]
		if !taken {
			position[f.Skill.Name] = i
			continue
		}
		found[at].ShadowedBy(f)
		found[at], found[i] = f, found[at]
	}
	first := map[string]*parse.File{}
	for _, f := range found {
		if s := &f.Skill; f.Loads() && s.Format != skill.Instructions {
			l.warnOfName(f, first[strings.ToLower(s.Name)])
			first[strings.ToLower(s.Name)] = cmp.Or(first[strings.ToLower(s.Name)], f)
		}
	}
}

// warnOfName takes the earlier skill, if any, whose name differs only in letter case.
func (l *load) warnOfName(f, earlier *parse.File) {
	s := &f.Skill
	if earlier != nil {
		f.Warn(skill.CodeShadowed, s.Line("name"), "rename one of them",
			"Gemini lists it, but activates %s, whose name differs only in letter case", earlier.Skill.Source)
	}
	if command := l.commands.of(s); command != plainCommand(s) {
		f.Warn(skill.CodeShadowed, s.Line("name"), "rename it",
			"/%s is another command in Gemini, so the user must type /%s", plainCommand(s), command)
	}
}
