package cursor

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/git"
	"github.com/skillcue/skillcue/legacy"
	"github.com/skillcue/skillcue/loader"
	"github.com/skillcue/skillcue/loader/parse"
	"github.com/skillcue/skillcue/loader/reading"
	"github.com/skillcue/skillcue/skill"
	"github.com/skillcue/skillcue/trigger"
)

const maxDepth = 10

func passes() []loader.Pass {
	place := func(path string, find loader.Finder, read loader.ReaderFunc, ignore loader.Ignore) loader.Place {
		return loader.Place{Path: path, Find: find, Read: read, Base: loader.AtLevelOrProject, Ignore: ignore}
	}
	file := func(name string) loader.Place {
		return place(name, loader.OneFile{}, readInstructions, loader.IgnoreGitFolder)
	}
	skills := func(tool string) loader.Place {
		return place(tool+"/skills", skillsFolder{}, readSkill, loader.IgnoreGitFile)
	}
	ruleFiles := loader.Walk{Suffix: legacy.CursorSuffix, AnyCase: true}
	rules := place(legacy.CursorRulesDir, ruleFiles, readRule, loader.IgnoreGitFile)
	rules.Format = skill.CursorRule
	commands := place(".cursor/commands", loader.Walk{Suffix: ".md"}, readCommand, loader.IgnoreNothing)
	commands.Format = skill.Command

	alsoAbove := []loader.Place{file("AGENTS.md"), file("CLAUDE.md"), rules}
	allSkills := []loader.Place{skills(".cursor"), skills(".agents"), skills(".claude"), skills(".codex")}
	inProject := append([]loader.Place{file("CLAUDE.local.md")}, allSkills...)
	project := loader.At(loader.Workdir, loader.Parents)
	isBelowRoot := func(folder string) bool { return git.Project(folder) != folder }
	inModules := func(folder string) bool { return reading.InModules(filepath.ToSlash(folder)) }
	return []loader.Pass{
		loader.At(loader.Workdir, loader.Ancestors).Downwards().In(alsoAbove...),
		project.Downwards().In(inProject...),
		project.ExceptByGit(isBelowRoot).In(file(".cursorrules"), skills(".grok"), commands),
		loader.At(loader.Touched, loader.Beside).Except(inModules).In(alsoAbove...).In(inProject...),
		loader.At(loader.Home).In(allSkills...).In(skills(".grok"), commands),
		loader.At(loader.Extras).In(place("", skillsFolder{}, readSkill, loader.IgnoreNothing)),
	}
}

// skillsFolder finds every SKILL.md, also inside another skill.
type skillsFolder struct{}

func (skillsFolder) Find(s *loader.Search) {
	walk := loader.Walk{Folders: loader.EveryFolder, Skip: func(folder string) bool {
		return reading.IsHidden(folder) || reading.InModules(folder) || reading.Depth(folder) > maxDepth+2
	}}
	for _, f := range s.In(loader.Place{Find: walk}) {
		if reading.Depth(path.Dir(f.Rel)) > maxDepth {
			f.PassOver("move it higher up", "Cursor looks only %d folders deep", maxDepth)
		}
	}
}

// A settler knows what .cursorignore hides. Nil hides nothing.
type settler struct {
	ignored *trigger.PathRule
	repeats reading.Repeats
}

// settle loads a skill once however many links lead to it, and an instruction file once for each text.
func (st *settler) settle(found, earlier []*parse.File) {
	for _, f := range found {
		if st.ignored == nil || !isMerged(f) {
			continue
		}
		if _, hidden := st.ignored.Match(fspath.From(f.Origin.Project, f.Skill.Source)); hidden {
			f.SetAside(skill.Disabled, ".cursorignore hides it")
		}
	}
	st.repeats.Drop(found, earlier, func(f *parse.File) string {
		switch {
		case isMerged(f):
			return "text " + strings.TrimSpace(f.Text)
		case f.Skill.Format == skill.AgentSkill && f.Skill.Source != "":
			return "file " + f.Node.Real()
		}
		return ""
	})
	first := map[string]*parse.File{}
	for _, f := range found {
		if !f.Loads() || f.Skill.Format != skill.AgentSkill {
			continue
		}
		if other := first[f.Skill.Name]; other != nil {
			both := "Cursor loads both this skill and " + other.Skill.Source
			noteUnknown(f, 0, both+", and whether its model sees both")
		}
		first[f.Skill.Name] = f
	}
}

func isMerged(f *parse.File) bool {
	return f.Skill.Format == skill.Instructions && f.Rel != ".cursorrules"
}
