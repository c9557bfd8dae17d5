package lint

import (
	"maps"
	"path/filepath"
	"slices"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/audit"
	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/loader"
	"github.com/skillcue/skillcue/loader/plugin"
	"github.com/skillcue/skillcue/profiles"
	"github.com/skillcue/skillcue/skill"
)

// A unit is files that are loaded together: a project, or a folder that stands
// where no agent looks and is read as if it were installed.
type unit struct {
	unitKey
	scope map[string]bool // the files and folders whose findings count
	// everything adds to the scope all that the universal profile finds.
	everything bool
	tree       bool            // the project's sub-folders are searched too
	sources    bool            // the extra sources of the options belong to it
	only       map[string]bool // for a part of a folder, the children that are read
}

type unitKey struct {
	kind   unitKind
	dir    string
	format skill.Format // of a folder's single files; "" for skills
}

type unitKind int

const (
	wholeProject unitKind = iota
	wholeFolder
	partOfFolder
)

func (u *unit) covers(source string, universal bool) bool {
	isSampleOf := func(dir string) bool {
		rel, inside := fspath.Rel(dir, source)
		return inside && u.kind == wholeProject && audit.IsSample(rel) && len(u.plugins()) == 0
	}
	if u.everything && universal {
		return !isSampleOf(u.dir)
	}
	for dir := range upwards(filepath.Clean(source)) {
		if u.scope[dir] {
			return !isSampleOf(dir)
		}
	}
	return false
}

// plugins returns those that the unit's folder is the root of, if all of it is linted.
func (u *unit) plugins() []skillcue.Source {
	if !u.tree {
		return nil
	}
	return plugin.At(u.dir)
}

func (u *unit) options(opts skillcue.Options) skillcue.Options {
	opts.NoHome = opts.Home == ""
	if !u.sources {
		opts.Sources, opts.Plugins, opts.Workspaces, opts.Selection.IDs = nil, nil, nil, nil
	}
	if u.kind == wholeProject {
		opts.Workdir, opts.Plugins = u.dir, plugin.With(opts.Plugins, u.plugins())
		return opts
	}
	// The folder may be a stranger's, so its links stay in its repository, or else in it.
	source := skillcue.Source{Path: u.dir, InProject: true}
	if u.kind == partOfFolder {
		source.Only = slices.Collect(maps.Keys(u.only))
	}
	opts.Workdir, opts.OnlySources, opts.Sources = u.dir, true, []skillcue.Source{source}
	return opts
}

// adapt returns the profile without the levels that the unit has no use for. A
// folder of another tool's rules is read from the profile's place for that format.
func (u *unit) adapt(profile skillcue.Profile) skillcue.Profile {
	settings := profile.Settings
	profile.Settings = func(setup *profiles.Setup) {
		if settings != nil {
			settings(setup)
		}
		setup.Layout.Passes = u.passes(setup.Layout.Passes)
	}
	return profile
}

func (u *unit) passes(all []loader.Pass) []loader.Pass {
	var passes []loader.Pass
	for _, pass := range all {
		pass.Levels = slices.DeleteFunc(slices.Clone(pass.Levels), func(l loader.Level) bool {
			return (l == loader.Touched || l == loader.Subfolders) && !u.tree
		})
		if u.format == "" {
			passes = append(passes, pass)
			continue
		}
		for _, place := range pass.Places {
			if place.Format == u.format {
				place.Path = ""
				extras := []loader.Level{loader.Extras}
				passes = append(passes, loader.Pass{Levels: extras, Places: []loader.Place{place}})
			}
		}
	}
	return passes
}
