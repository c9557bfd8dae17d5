package loader

import (
	"fmt"
	"slices"

	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/loader/parse"
	"github.com/skillcue/skillcue/skill"
)

// A Site is a load that is about to start, as Config.Prepare sees it.
type Site struct {
	// The folders that the load starts from. Project is the repository root, else the
	// working folder. Nothing is found in a folder that is not read, such as Home when
	// there is none, or any of them under Config.OnlySources.
	Workdir, Project, Home, Managed parse.Node
	// Workspaces and Extras are the roots of the sources, in order.
	Workspaces, Extras []parse.Node
	// Files is for a router, which reads after the load. It is nil for the disk, and can be used even so.
	Files *Cache

	// Layout is a copy that Prepare may change.
	Layout Layout
	// Diagnostics are reported with the load's own, such as a settings file that is invalid.
	Diagnostics []skill.Diagnostic

	scan *scan
}

// AddWorkspace adds a folder on disk that the agent's settings name. If the project chose it,
// or holds it, a confined load judges its files as the project's own.
func (site *Site) AddWorkspace(folder string, byProject bool) {
	s := site.scan
	number := len(site.Workspaces) + 2
	l := level{name: fmt.Sprint("workspace-", number), root: onDisk(s.Cache, folder), workspace: number}
	l.project = l.root.real
	if s.confines() && (byProject || fspath.Within(s.project.path, folder)) {
		l.project = s.project.real
	}
	s.namedWorkspaces = append(s.namedWorkspaces, l)
	site.Workspaces = append(site.Workspaces, s.accessAt(l).handle(l.root))
}

// prepare lets Config.Prepare change the layout.
func (s *scan) prepare() {
	if s.Prepare == nil {
		return
	}
	rootsAt := func(at Level) (nodes []parse.Node) {
		for _, l := range s.expand(at) {
			nodes = append(nodes, s.accessAt(l).handle(l.root))
		}
		return nodes
	}
	rootAt := func(at Level, path string) parse.Node {
		return append(rootsAt(at), s.accessAt(level{}).handle(nowhere(path)))[0]
	}
	site := &Site{
		Workdir: rootAt(Workdir, s.Workdir), Home: rootAt(Home, s.Home), Managed: rootAt(Managed, s.Managed),
		Workspaces: rootsAt(Workspaces), Extras: rootsAt(Extras), Layout: s.layout.clone(), scan: s,
		Files: s.Cache.Mounted(),
	}
	site.Project = site.Workdir.Join(s.project.path)
	s.Prepare(site)
	s.layout, s.listings.wanted = site.Layout, site.Layout.startsPlace()
	s.settingsFaults = site.Diagnostics
}

func (layout Layout) clone() Layout {
	layout.Passes = slices.Clone(layout.Passes)
	for i := range layout.Passes {
		pass := &layout.Passes[i]
		pass.Levels = slices.Clone(pass.Levels)
		pass.Places = slices.Clone(pass.Places)
	}
	return layout
}
