package copilot

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/internal/git"
	"github.com/skillcue/skillcue/legacy"
	"github.com/skillcue/skillcue/loader"
	"github.com/skillcue/skillcue/loader/parse"
	"github.com/skillcue/skillcue/loader/reading"
	"github.com/skillcue/skillcue/skill"
)

// passes returns where Copilot looks, in order of precedence, given the skills folders of its settings.
func passes(skillDirectories []string) []loader.Pass {
	file := func(path string) loader.Place {
		folder, name := filepath.Split(path)
		return loader.Place{
			Path: strings.TrimSuffix(folder, "/"), Find: inAnyCase(name),
			Read: loader.ReaderFunc(readInstructions), Base: loader.AtLevelOrProject,
		}
	}
	rules := func(path, suffix string, format skill.Format) loader.Place {
		return loader.Place{
			Path: path, Format: format, Read: loader.ReaderFunc(readRule), Base: loader.AtLevelOrProject,
			Find: loader.Walk{Suffix: suffix, AnyCase: true, Links: loader.SkillLinks, Skip: reading.IsHidden},
		}
	}
	skills := func(paths ...string) (places []loader.Place) {
		for _, path := range paths {
			places = append(places, loader.Place{Path: path, Find: skillsFolder{}, Read: loader.ReaderFunc(readSkill)})
		}
		return places
	}
	commands := loader.Place{Path: ".claude/commands", Format: skill.Command, Read: loader.ReaderFunc(readSkill)}
	commands.Find = loader.Walk{Suffix: ".md", AnyCase: true}
	own, agents, claude, gemini := file(legacy.CopilotFile), file("AGENTS.md"), file("CLAUDE.md"), file("GEMINI.md")
	allFiles := []loader.Place{own, agents, claude, file(".claude/CLAUDE.md"), gemini}
	ownRules := rules(legacy.CopilotRulesDir, legacy.CopilotSuffix, skill.CopilotRule)
	claudeRules := rules(".claude/rules", ".md", skill.Plain)

	home, rootAndWorkdir := loader.At(loader.Home), loader.At(loader.GitRoot, loader.Workdir)
	upwards := loader.At(loader.Workdir, loader.ParentsToHome)
	return []loader.Pass{
		home.In(file(".copilot/copilot-instructions.md")),
		rootAndWorkdir.In(own),
		rootAndWorkdir.In(agents, claude, gemini),
		loader.At(loader.Parents).ExceptByGit(git.HasEntry).In(allFiles...),
		home.In(rules(".copilot/instructions", legacy.CopilotSuffix, skill.CopilotRule)),
		rootAndWorkdir.In(ownRules, claudeRules),
		upwards.In(skills(".github/skills")...),
		upwards.In(skills(".agents/skills")...),
		upwards.In(skills(".claude/skills")...),
		loader.At(loader.Workspaces).In(skills(".github/skills")...),
		home.In(skills(personalFolders...)...).In(skills(skillDirectories...)...),
		loader.At(loader.Extras).In(skills("")...),
		upwards.In(commands),
		loader.At(loader.Touched, loader.Beside).In(allFiles...).In(ownRules, claudeRules),
	}
}

var personalFolders = []string{".copilot/skills", ".agents/skills"}

// inAnyCase finds the file of that name, and else the first whose name differs only in letter case.
type inAnyCase string

func (name inAnyCase) Wants(entry string) bool { return strings.EqualFold(entry, string(name)) }

func (name inAnyCase) Find(s *loader.Search) {
	if s.Add(string(name), skill.Instructions) != nil {
		return
	}
	if others := s.Wanted(); len(others) > 0 {
		s.Add(others[0].Name(), skill.Instructions)
	}
}

// skillsFolder finds a SKILL.md at any depth, but not below another.
type skillsFolder struct{}

func (skillsFolder) Find(s *loader.Search) {
	top := s.Add("SKILL.md", skill.AgentSkill)
	for _, f := range s.In(loader.Place{Find: loader.Walk{Folders: loader.AnyFolders, Skip: reading.IsHidden}}) {
		if top != nil {
			f.PassOver("move that file into a folder of its own", "Copilot does not look below %s", top.Skill.Source)
		}
	}
}

// settle drops repeats and what the settings turn off, and puts the rest in Copilot's order.
func (own settings) settle(found, _ []*parse.File) {
	new(reading.Repeats).Drop(found, nil, func(f *parse.File) string {
		switch {
		case !f.Skill.Anonymous && f.Skill.Source != "":
			return "file " + f.Node.Real()
		case f.Origin.ByName && f.Rel != "" && f.Origin.Below == "":
			return "text " + strings.TrimPrefix(f.Text, reading.BOM)
		}
		return ""
	})
	reading.SortRuns(found, runOf, func(a, b *parse.File) int {
		if a.Skill.Format == skill.Instructions {
			return 0
		}
		return strings.Compare(a.Skill.Name, b.Skill.Name)
	})
	byLowerCase := map[string]*parse.File{}
	for _, f := range found {
		s := &f.Skill
		if s.Kind == skill.Path || s.Kind == skill.OnDemand && !s.DisableModelInvocation {
			warnOfMask(f)
		}
		if s.Anonymous || !f.Loads() {
			continue
		}
		if slices.Contains(own.DisabledSkills, s.Name) {
			f.SetAside(skill.Disabled, "disabledSkills in Copilot's settings turns it off")
			continue
		}
		own.settleBundled(f)
		if other := byLowerCase[strings.ToLower(s.Name)]; other != nil {
			f.Warn(skill.CodeShadowed, s.Line("name"), "rename one of them",
				"the name of %s differs only in letter case, so Copilot's model can load neither", other.Skill.Source)
		}
		byLowerCase[strings.ToLower(s.Name)] = f
	}
}

// settleBundled lets a skill take the place of a built-in one, which in turn beats a command.
func (own settings) settleBundled(f *parse.File) {
	switch _, isBundled := own.bundled[f.Skill.Name]; {
	case !isBundled:
	case f.Skill.Format == skill.Command:
		f.Fail(parse.ThisFile, skill.CodeShadowed, f.Skill.Line("name"), "rename it, or make a skill of it",
			"a built-in skill of Copilot is called %q too, and wins over a command", f.Skill.Name)
	default:
		delete(own.bundled, f.Skill.Name)
		reading.NoteReplacement(f, "Copilot")
	}
}

// runOf is equal for the files that Copilot sorts together, if they follow each other.
func runOf(f *parse.File) string {
	s := &f.Skill
	level, _, _ := strings.Cut(f.Origin.Level, "-")
	switch {
	case s.Format == skill.Instructions:
		return "instructions"
	case s.Anonymous || locationOf(s) == "user":
		return f.Origin.Place.Path()
	case s.Workspace > 0:
		return level + " " + string(s.Format)
	}
	return "custom"
}

// locationOf returns the word by which the catalog says whose a skill is.
func locationOf(s *skill.Skill) string {
	isPersonal := func(folder string) bool { return strings.Contains(filepath.ToSlash(s.Source), "/"+folder+"/") }
	switch {
	case s.Workspace > 0:
		return "project"
	case s.ID.Level() == skill.LevelGlobal && slices.ContainsFunc(personalFolders, isPersonal):
		return "user"
	}
	return "custom"
}
