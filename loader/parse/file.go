// Package parse is for authors of profiles. It holds what the loader hands to an
// agent's reader: a [File] to make a skill of, and [Node]s to look at other files.
package parse

import (
	"path/filepath"

	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/vfs"
	"github.com/skillcue/skillcue/skill"
)

// A File is one file on its way to becoming a skill. One goroutine has it at a time.
type File struct {
	// Skill starts with what the path tells: ID, Name, Format, Source, Dir, Base and
	// Files. The reader fills in the rest, and must set Kind or call [File.Classify].
	Skill  skill.Skill
	Node   Node
	Rel    string // slash-separated, from the place; "" for an import
	Origin *Origin

	// Data is the file's bytes, for as long as the reader runs.
	Data []byte
	// Text is Data as the agent decodes it. The loader compares it to tell a copy
	// of a file from another file of the same name.
	Text string
	// Namespace, if set, renames the skill NAMESPACE:NAME once it has been read. The
	// bare name stays as an alias.
	Namespace string

	// Group keeps files apart: two of different groups may have one name.
	Group string
	// Notes are reported if the file loads.
	Notes []skill.Diagnostic
	// Imports are skills of their own that follow this one, if it loads.
	Imports []*File
	// Skipped is why the file does not load, or nil. Reach is what else that costs.
	Skipped *skill.Skipped
	Reach   Reach
}

// An Origin is where a file was found. Files share it, so it must not be changed.
type Origin struct {
	Level  string       // the start of its skills' ids, such as "workspace-1"
	Root   Node         // the level's folder
	Place  Node         // the folder that was searched, or the file that was looked for
	Format skill.Format // that of the place
	// ByName is set where the finder looks for a few file names, and not through a folder of skills.
	ByName bool
	// Below is the path of Root from the working folder, if Root is a sub-folder.
	Below string

	Workdir string
	Project string // the repository root, else the working folder
	Home    string // "" if there is none
	Limits  skill.Limits
	Cache   *vfs.FS // what the load shares with others, or nil
}

// NameByPath makes the file an always-on skill that nobody can invoke. Its name is
// its path from the working folder, or "~/" and its path from home.
func (f *File) NameByPath() {
	o, s := f.Origin, &f.Skill
	s.Name = fspath.From(o.Workdir, s.Source)
	if !fspath.Within(o.Workdir, s.Source) && fspath.Within(o.Home, s.Source) {
		s.Name = "~/" + fspath.From(o.Home, s.Source)
	}
	root := o.Root.Path()
	if o.Below != "" {
		root = o.Workdir
	}
	s.ID = skill.ID(o.Level + "/" + fspath.From(root, s.Source))
	s.Kind = skill.Always
	s.Anonymous, s.DisableModelInvocation, s.DisableUserInvocation = true, true, true
}

// Import reads an instruction file that f names; see [Node]. The caller parses it,
// and adds it to f.Imports or puts its text into f's body.
func (f *File) Import(target Node) (*File, error) {
	data, err := target.Import()
	if err != nil {
		return nil, err
	}
	imported := &File{Node: target, Origin: f.Origin, Data: data}
	imported.Skill = skill.Skill{
		Format: skill.Instructions, Source: target.Path(), Dir: filepath.Dir(target.Real()), BodyLine: 1,
		Base: f.Skill.Base, Machine: f.Skill.Machine, Workspace: f.Skill.Workspace,
	}
	imported.NameByPath()
	return imported, nil
}
