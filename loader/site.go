package loader

import (
	"slices"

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

	// Layout is a copy that Prepare may change.
	Layout Layout
	// Diagnostics are reported with the load's own, such as a settings file that is invalid.
	Diagnostics []skill.Diagnostic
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
		Workspaces: rootsAt(Workspaces), Extras: rootsAt(Extras), Layout: s.layout.clone(),
	}
	site.Project = site.Workdir.Join(s.project.path)
	s.Prepare(site)
	s.layout = site.Layout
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
