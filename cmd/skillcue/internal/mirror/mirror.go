// Package mirror shows a project as it is not: with changes to try on every profile before the project is
// touched ([Overlay]), or as it was at a commit ([Mirror]).
package mirror

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/internal/fspath"
)

// A place is where a project is shown.
type place struct {
	Root    string // stands for the project, and has no link in it
	project string
}

// In returns what stands for a path of the project. Any other path stays.
func (m place) In(path string) string { return rebase(path, m.project, m.Root) }

// Out is the inverse of In.
func (m place) Out(path string) string { return rebase(path, m.Root, m.project) }

// OutOf is Out for each path in a message.
func (m place) OutOf(message string) string { return strings.ReplaceAll(message, m.Root, m.project) }

func rebase(path, from, to string) string {
	if rel, inside := fspath.Rel(from, path); inside {
		return filepath.Join(to, rel)
	}
	return path
}

// Options returns options that load Root as opts load the project.
func (m place) Options(opts skillcue.Options) skillcue.Options {
	opts.Workdir, opts.NoHome = m.In(opts.Workdir), opts.Home == ""
	for _, sources := range []*[]skillcue.Source{&opts.Sources, &opts.Plugins} {
		*sources = slices.Clone(*sources)
		for i, source := range *sources {
			if abs, err := filepath.Abs(source.Path); err == nil && source.FS == nil {
				(*sources)[i].Path = m.In(abs)
			}
		}
	}
	return opts
}
