package opencode

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/inject"
	"github.com/skillcue/skillcue/loader"
	"github.com/skillcue/skillcue/loader/parse"
	"github.com/skillcue/skillcue/loader/reading"
	"github.com/skillcue/skillcue/skill"
)

func (l *load) instructionPasses(chain loader.Pass) []loader.Pass {
	place := func(folder string, finder loader.Finder) loader.Place {
		return loader.Place{Path: folder, Find: finder, Read: loader.ReaderFunc(readInstructions)}
	}
	names := []string{"AGENTS.md", "CLAUDE.md", "CONTEXT.md"}
	passes := []loader.Pass{
		loader.At(loader.Home).In(place("", firstOf{names: []string{l.personal + "/AGENTS.md", ".claude/CLAUDE.md"}})),
		chain.In(place("", firstOf{names, l.chain})),
	}
	for _, one := range l.files {
		for _, written := range one.Instructions {
			glob := loader.Glob{Pattern: written, Hidden: true, DeclaredIn: one.file.Path()}
			pass := chain.In(place("", glob))
			if folder, last := filepath.Split(l.fromHome(written)); filepath.IsAbs(folder) {
				glob.Pattern, glob.Hidden = last, strings.HasPrefix(last, ".")
				pass = one.level().In(place(folder, glob))
			}
			passes = append(passes, pass)
		}
	}
	for i := range passes {
		passes[i].Live = true
	}
	return append(passes, loader.At(loader.Touched).In(place("", firstOf{names: names})))
}

// firstOf finds the first of some names that exists in a folder, or in any folder of chain.
type firstOf struct{ names, chain []string }

func (f firstOf) Wants(name string) bool { return slices.Contains(f.names, name) }

func (f firstOf) Find(s *loader.Search) {
	var beside, elsewhere string
	for _, name := range f.names {
		file := s.Add(name, skill.Instructions)
		switch {
		case file == nil:
		case beside != "":
			file.SetAside(skill.NotRead, "opencode reads "+beside+" in its place")
		case elsewhere != "":
			file.PassOver("link it as "+filepath.Base(elsewhere), "opencode reads it only if there is no %s", elsewhere)
		default:
			beside = name
		}
		for _, folder := range f.chain {
			if other := s.Origin().Root.Join(folder).Join(name); elsewhere == "" && reading.Exists(other) {
				elsewhere = other.Path()
			}
		}
	}
}

// readInstructions takes the whole text. Only a file of no bytes is left out.
func readInstructions(f *parse.File) {
	reading.RawInstructions(f, "opencode")
	f.Skill.Body = reading.ReplaceBadBytes(f.Skill.Body)
	if len(f.Data) > 0 {
		f.Skipped = nil
	}
}

// A router lets only a successful read of a file count, and searches its folders from the inside out.
type router struct {
	files   *loader.Cache
	workdir string
}

func (r router) Route(_ context.Context, touch *inject.Touch) {
	switch {
	case touch.Shell:
		touch.Ignored = "opencode does not look at what a shell command reads"
	case touch.Write || !touch.IsFile(r.files.Stat):
		touch.Ignored = "only the read of a file that exists counts for opencode"
	case !strings.HasPrefix(touch.Path, r.workdir): // by the text alone, so app-old counts for app
		touch.Ignored = "opencode adds nothing for a file outside the working folder"
	default:
		touch.Folders = reading.FoldersBetween(r.files, filepath.Dir(r.workdir), filepath.Dir(touch.Path), r.workdir)
		slices.Reverse(touch.Folders)
		touch.Except = func(s *skill.Skill) bool { return s.Source == touch.Path }
	}
}
