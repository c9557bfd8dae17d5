// Package loader finds skill files, reads their front matter, classifies them by
// paths > inputs > triggers > always-on, and settles name clashes.
//
// How an agent does each of these is a [Layout], a value made of this package's
// parts and the agent's own [Finder]s and [Reader]s. A fault in a file is a diagnostic,
// not an error. Loading runs nothing that a skill or a repository names.
package loader

import (
	"cmp"
	"context"
	"io/fs"
	"slices"

	"github.com/skillcue/skillcue/internal/vfs"
	"github.com/skillcue/skillcue/loader/parse"
	"github.com/skillcue/skillcue/skill"
)

// A Source is a folder: on disk, or the root of an [fs.FS].
//
// An FS has no real paths, so three things are lost: two links to one file count
// twice, links are not confined to the project, and a linked folder is followed
// only when it holds a SKILL.md itself.
type Source struct {
	// Path is the folder on disk. With FS nothing is read there: it starts each skill's
	// Source and a workspace's globs. If it is empty, those start at the project.
	Path string
	FS   fs.FS
	// Machine is the label of the machine that holds the files; "" is this one.
	Machine string
	// InProject marks an extra source on disk that the project itself named. It is
	// confined to the project, wherever it lies.
	InProject bool
	// Only, if not empty, names the entries that a listing of the folder shows.
	Only []string

	// ID keeps the ids of the source's skills the same when sources are added or
	// reordered: they start with "source-ID/". It defaults to Namespace. The sources
	// with neither are numbered among themselves, as in "extra-1/".
	ID string
	// Namespace renames each skill NAMESPACE:NAME. The bare name still invokes one
	// where no other skill has it.
	Namespace string
}

func (src Source) id() string { return cmp.Or(src.ID, src.Namespace) }

// A Cache lets loads that are made together, as those of a comparison are, share their listings,
// reads and parsed front matter. It never notices a change on the disk, so drop it with those loads.
// The zero value is ready, and goroutines may share it.
type Cache = vfs.FS

// Config says where one user's files are. Paths on disk must be absolute.
type Config struct {
	Workdir    string
	Home       string   // optional
	Managed    string   // the enterprise skills folder; optional
	Workspaces []Source // further project folders
	Extras     []Source // skills folders, of lower precedence than any level
	Plugins    []Source // plugins and marketplaces
	// Builtin and Code are skills built in code. Builtin ones come before all
	// files, and Code ones after.
	Builtin, Code []skill.Skill
	Disabled      []string // names to leave out
	// OnlySources reads no level but Workspaces, Extras and Plugins.
	OnlySources bool
	// Unconfined reads all that the agent would. Otherwise a project cannot bring in a file
	// from outside itself and the other levels' skills folders, from .git, or one that is not
	// Markdown and that git ignores, or that is hidden and untracked.
	Unconfined bool
	// AllowOutsideLinks is Unconfined, and also approves imports from outside the project.
	AllowOutsideLinks bool
	Limits            skill.Limits
	Cache             *Cache // optional
	// Prepare, if set, is called before anything is searched, to apply an agent's settings.
	Prepare func(*Site)
}

// A Set is what one load found. That never changes, and goroutines may share it.
type Set struct {
	roots     *roots
	inventory skill.Inventory
	nestedAt  int
	searched  []string
	folders   []string
	digests   map[string]uint64 // of the settings, manifests and imports that were read, by path
	visits    visits
	loaded    map[identity]*entry
	files     []*parse.File // those that loaded, if the layout has a Settle
	preferred *entry        // the first file that a Preferred place loaded
}

// Load reads the skills. It fails only if ctx ends, the layout is malformed, the
// working folder or a source does not exist, or a skill built in code is invalid.
func Load(ctx context.Context, layout Layout, cfg Config) (*Set, error) {
	cfg.Limits.FileBytes = cmp.Or(cfg.Limits.FileBytes, layout.FileBytes)
	cfg.Limits = cfg.Limits.WithDefaults()
	if err := cfg.check(); err != nil {
		return nil, err
	}
	set := &Set{roots: newRoots(layout, cfg)}
	s := newScan(ctx, set)
	s.prepare()
	if err := s.layout.check(); err != nil {
		return nil, err
	}
	s.warnOfUnreadPlugins()
	if err := s.searchAll(); err != nil {
		return nil, err
	}
	inventory, err := s.finish()
	if err != nil {
		return nil, err
	}
	set.inventory, set.nestedAt, set.digests = inventory, s.nestedAt(), s.digests
	set.searched, set.folders = s.searched, append(s.paths, s.git.ruleFiles()...)
	set.loaded, set.preferred = s.byReal, s.preferred
	if s.layout.Settle != nil {
		set.files = filesOf(s.accepted)
	}
	unmatched, err := set.unmatchedDisabled(ctx)
	set.inventory.Diagnostics = append(set.inventory.Diagnostics, unmatched...)
	return set, cmp.Or(err, ctx.Err())
}

func (s *scan) warnOfUnreadPlugins() {
	if slices.ContainsFunc(s.layout.Passes, func(p Pass) bool { return slices.Contains(p.Levels, Plugins) }) {
		return
	}
	for _, src := range s.Plugins {
		s.settingsFaults = append(s.settingsFaults, skill.Diagnostic{
			Path: src.Path, Code: skill.CodeNotRead, Severity: skill.Warning,
			Message: "this profile takes no plugin by its path",
			Remedy:  "install it in the agent, or name its skills folder as a source",
		})
	}
}

// searchAll reads all but what waits for a touch.
func (s *scan) searchAll() error {
	if err := s.addCode(skill.LevelBuiltin, s.Builtin); err != nil {
		return err
	}
	for _, pass := range s.layout.Passes {
		switch {
		case slices.Contains(pass.Levels, Touched):
			s.beforeNested = len(s.found)
		case slices.Contains(pass.Levels, Subfolders):
			s.everySubfolder(pass)
		default:
			s.run(pass, s.levels(pass))
		}
	}
	return s.addCode(skill.LevelCode, s.Code)
}

// Inventory returns what was found at load. The caller must not change it.
func (set *Set) Inventory() skill.Inventory { return set.inventory }

// Reread returns the skills of the Live passes as the files are now, under the settings of
// the load. It reports false if the layout has no such pass.
func (set *Set) Reread(ctx context.Context) (skills []*skill.Skill, isLive bool) {
	passes := set.roots.layout.Passes
	if !slices.ContainsFunc(passes, func(pass Pass) bool { return pass.Live }) {
		return nil, false
	}
	s := newScan(ctx, set)
	for _, pass := range passes {
		if pass.Live {
			s.run(pass, s.levels(pass))
		}
	}
	found, _ := s.finish() // only skills built in code make it fail
	return found.Skills, true
}

// NestedAt returns the index in the inventory's skills at which those of
// [Set.Nested] stand in order of precedence.
func (set *Set) NestedAt() int { return set.nestedAt }

// Project returns the repository root, or else the working folder.
func (set *Set) Project() string { return set.roots.project.path }

// Searched returns the places that were looked in, whether or not they exist.
func (set *Set) Searched() []string { return slices.Compact(slices.Clone(set.searched)) }

// Dependencies returns the paths on disk whose change may change the next load:
// folders that were listed, link targets, and places that do not exist yet.
func (set *Set) Dependencies() []string {
	if set.roots.Cache.Mounted() != nil {
		return nil
	}
	return slices.Compact(slices.Sorted(slices.Values(set.folders)))
}

// DependsOnGit reports whether the next load may find more after a change to git's index or settings.
func (set *Set) DependsOnGit() bool { return set.roots.git.matters.Load() }
