package opencode

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/loader"
	"github.com/skillcue/skillcue/loader/parse"
	"github.com/skillcue/skillcue/loader/reading"
	"github.com/skillcue/skillcue/skill"
)

// passes returns where opencode looks, in order of precedence.
func (l *load) passes() []loader.Pass {
	chain, home := loader.At(loader.Workdir, loader.Parents), loader.At(loader.Home)
	if l.chain != nil {
		chain = loader.At(loader.Workdir, loader.Ancestors)
		chain.Only = func(folder string) bool { return slices.Contains(l.chain, folder) }
	}
	shared := []loader.Place{skillsIn(".claude/skills", nil), skillsIn(".agents/skills", nil)}
	own := func(folder string) []loader.Place {
		return []loader.Place{skillsIn(folder+"/skills", reading.IsHidden), skillsIn(folder+"/skill", reading.IsHidden)}
	}
	passes := append(l.instructionPasses(chain),
		home.In(commandsIn(".opencode")...),
		chain.Downwards().In(commandsIn(".opencode")...),
		home.In(commandsIn(l.personal)...),
	)
	var withPaths settings // a later list replaces an earlier one
	for _, one := range slices.Backward(l.files) {
		passes = append(passes, one.level().In(one.commands()...))
		if withPaths.Skills.Paths == nil {
			withPaths = one
		}
	}
	passes = append(passes,
		chain.In(own(".opencode")...).In(shared...), home.In(own(l.personal)...).In(own(".opencode")...).In(shared...))
	for _, written := range withPaths.Skills.Paths {
		level, folder := loader.At(loader.Workdir), l.fromHome(written)
		if filepath.IsAbs(folder) {
			level = withPaths.level()
		}
		passes = append(passes, level.In(skillsIn(folder, reading.IsHidden)))
	}
	return append(passes, loader.At(loader.Extras).In(skillsIn("", reading.IsHidden)))
}

// level returns the level whose confinement holds for a path that the file names.
func (s settings) level() loader.Pass {
	if s.isPersonal {
		return loader.At(loader.Home)
	}
	return loader.At(loader.Workdir)
}

func (l *load) fromHome(written string) string {
	if rest, ok := strings.CutPrefix(written, "~/"); ok && l.home != "" {
		return filepath.Join(l.home, rest)
	}
	return written
}

func skillsIn(folder string, skip func(string) bool) loader.Place {
	walk := loader.Walk{Folders: loader.EveryFolder, Skip: skip}
	return loader.Place{Path: folder, Find: walk, Read: loader.ReaderFunc(readSkill)}
}

func commandsIn(folder string) []loader.Place {
	walk, read := loader.Walk{Suffix: ".md"}, loader.ReaderFunc(readCommand)
	return []loader.Place{
		{Path: folder + "/commands", Format: skill.Command, Find: walk, Read: read},
		{Path: folder + "/command", Format: skill.Command, Find: walk, Read: read},
	}
}

// commands returns a place for each command that the file itself holds.
func (s settings) commands() (places []loader.Place) {
	for _, member := range s.Command {
		var read loader.ReaderFunc = func(f *parse.File) {
			makeCommand(f, member.Key)
			f.Skill.ID += skill.ID("#" + member.Key)
			f.Skill.Key, f.Skill.Body, f.Text = f.Skill.ID, member.Value.Template, member.Value.Template
		}
		places = append(places, loader.Place{Path: s.file.Path(), Find: loader.OneFile{}, Read: read})
	}
	return places
}

// settle takes each instruction file once by its path, and hides the skills that the settings deny.
func (l *load) settle(found, earlier []*parse.File) {
	l.repeats.Drop(found, earlier, func(f *parse.File) string {
		if f.Skill.Anonymous {
			return f.Skill.Source
		}
		return ""
	})
	for _, f := range found {
		if !f.Skill.Anonymous && l.isDenied(f.Skill.Name) {
			f.Skill.DisableModelInvocation = true
		}
	}
}
