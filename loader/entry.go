package loader

import (
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"github.com/skillcue/skillcue/loader/parse"
	"github.com/skillcue/skillcue/loader/reading"
	"github.com/skillcue/skillcue/skill"
)

// An entry is a file with what only the loader knows of it.
type entry struct {
	*parse.File
	level   level
	place   *Place
	file    node
	size    int      // its bytes and those of its imports
	imports []*entry // those of File.Imports
	index   int      // its position among all that a scan found; an import has its importer's
}

func filesOf(entries []*entry) []*parse.File {
	files := make([]*parse.File, len(entries))
	for i, e := range entries {
		files[i] = e.File
	}
	return files
}

func (e *entry) isImport() bool { return e.Rel == "" }

func (e *entry) isPassedOver() bool {
	return !e.Loads() && e.Skipped.Reason == skill.NotRead && e.Skipped.Cause.Code != ""
}

// add names a file after its path, and adds it to the search. dir is the folder that holds it.
func (s *Search) add(dir, file node, rel string, format skill.Format) *entry {
	l := s.level()
	f := &parse.File{Node: s.access.handle(file), Rel: rel, Origin: s.origin, Namespace: l.namespace}
	stem := strings.TrimSuffix(rel, path.Ext(rel))
	name := stem
	switch format {
	case skill.AgentSkill:
		stem = path.Dir(rel)
		name = path.Base(stem)
		if stem == "." {
			name = filepath.Base(dir.path)
			stem = name
		}
		if s.place.Format == skill.Command {
			name = strings.ReplaceAll(stem, "/", ":")
		}
		f.Skill.Files = s.scan.bundledFiles(l, dir, file)
	case skill.Command:
		name = strings.ReplaceAll(stem, "/", ":")
	case skill.CopilotRule:
		name = strings.TrimSuffix(stem, path.Ext(stem))
	case skill.Instructions:
		stem = path.Join(s.idPath(), rel)
	}
	f.Skill.ID = l.id(stem)
	f.Skill.Name, f.Skill.Format, f.Skill.BodyLine = name, format, 1
	f.Skill.Source, f.Skill.Dir = file.path, dir.real
	if file.fsys != nil {
		f.Skill.Dir = dir.path
	}
	f.Skill.Machine, f.Skill.Workspace = l.machine, l.workspace
	f.Skill.Base = s.scan.base(s.place.Base, l)
	e := &entry{File: f, level: l, place: s.place, file: file}
	s.found = append(s.found, e)
	return e
}

// addChild adds a folder's child, which fails unless it is a regular file or a link
// to one. Nothing else is ever opened.
func (s *Search) addChild(dir node, rel string, child fs.DirEntry, format skill.Format) *entry {
	e := s.add(dir, dir.join(child.Name()), rel, format)
	mode := child.Type()
	if mode&fs.ModeSymlink != 0 {
		e.file = e.file.resolved()
		s.scan.dependOn(e.file)
		info, err := e.file.stat()
		if err != nil {
			e.Fail(parse.ThisFile, skill.CodeUnreadable, 0, "point it at something that exists, or remove it",
				"the link is broken: %v", reading.Cause(err))
			return e
		}
		mode = info.Mode()
	}
	if !mode.IsRegular() {
		e.Fail(parse.ThisFile, skill.CodeUnreadable, 0, "", "cannot read the file: %v", errNotRegular)
	}
	return e
}

// adopt makes entries of what the reader imported, and applies the namespace.
func (e *entry) adopt() {
	e.Data = nil
	if s := &e.Skill; e.Namespace != "" && !s.Anonymous && s.Format != skill.Instructions {
		s.Aliases = append(s.Aliases, s.Name)
		s.Name = e.Namespace + ":" + s.Name
	}
	for _, f := range e.Imports {
		file := nodeOf(f.Node).resolvedFully()
		imported := &entry{File: f, level: e.level, place: &Place{}, file: file, size: len(f.Data)}
		imported.Skill.Imported = true
		imported.adopt()
		e.imports = append(e.imports, imported)
		e.size += imported.size
	}
}
