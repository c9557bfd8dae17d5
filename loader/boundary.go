package loader

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/git"
)

// This file confines a load. A cloned repository must not pull the user's private files
// into a prompt, so the file that is finally read is judged, whatever led to it.

// A purpose says what becomes of the path that is judged.
type purpose int

const (
	toConsult purpose = iota // a folder to list, or settings whose text enters no prompt
	toDeliver                // its text may enter a prompt
	toImport                 // the same, as a part of another file
)

func (cfg Config) confines() bool { return !cfg.Unconfined && !cfg.AllowOutsideLinks }

// refusal says where n leads if level l may not read it, as in "it leads ...". It
// returns "" if n may be read. The links of n must be resolved.
func (w *roots) refusal(ctx context.Context, l level, n node, use purpose) string {
	if n.fsys != nil || !w.confines() {
		return ""
	}
	project := w.projectOf(l, n)
	leaves := project != "" && !fspath.Within(project, n.real)
	isHarmless := use == toConsult || isMarkdown(n.real)
	switch {
	case leaves && (l.inProject || !isHarmless || !w.isInSkillsFolder(n.real)):
		return "out of the project, to " + n.real
	case gitSegments(n.real) > gitSegments(cmp.Or(project, l.root.real)):
		return "into .git, to " + n.real
	case isHarmless:
		return ""
	case project != "":
		named := belowKnownPlace(fspath.From(project, n.real))
		why := w.git.whyPrivate(ctx, project, n.real, named)
		if why != nil || use != toImport { // an import that git comes to ignore only takes text away
			w.git.matters.Store(true)
		}
		if why != nil {
			return "to " + n.real + ", which is not Markdown, and " + why.Error()
		}
	case l.outer:
		return "to " + n.real + ", which is not Markdown, and is named from above the project"
	}
	return ""
}

// entryRefusal is refusal for a file that a finder has found.
func (w *roots) entryRefusal(ctx context.Context, e *entry) string {
	file := e.file
	// A skill or a plugin may be a stranger's wherever it lies, and so may its links.
	isDisguised := !e.Origin.ByName && !isMarkdown(file.real) && filepath.Ext(file.real) != filepath.Ext(file.path)
	switch {
	case !e.Loads() || file.fsys != nil || !w.confines():
		return w.refusal(ctx, e.level, file, toConsult)
	case e.place.NamedByProject && (filepath.Base(e.Rel) != e.Rel || !isMarkdown(e.Rel)):
		return "out of the project, to " + file.real + ", which the project's settings name"
	case isDisguised && w.projectOf(e.level, file) == "":
		return "to " + file.real + ", which is not Markdown"
	}
	return w.refusal(ctx, e.level, file, toDeliver)
}

// importRefusal is refusal for a file that a file of l imports. An agent asks its user before
// it imports from outside the project, so that is refused in an unconfined load too.
func (w *roots) importRefusal(ctx context.Context, l level, n node) string {
	isApproved := w.AllowOutsideLinks || w.Unconfined && w.layout.Confine
	project := l.project
	if l.inProject {
		project = w.project.real
	}
	if n.fsys == nil && !isApproved && project != "" && !fspath.Within(project, n.real) {
		return "outside the project, and is read only with the user's approval"
	}
	return w.refusal(ctx, l, n, toImport)
}

// projectOf returns the real folder of the repository that may have supplied n, or "" if
// n is the user's own. A path in the project is the repository's, whichever level names it.
func (w *roots) projectOf(l level, n node) string {
	switch {
	case l.isCloned():
		return l.project
	case l.inProject, fspath.Within(w.project.path, n.path) && !w.holdsHome(w.project.real):
		return w.project.real
	case l.outer && w.Cache.Mounted() == nil:
		if around := git.Project(l.root.real); git.IsRoot(around) && !w.holdsHome(around) {
			return around
		}
	}
	return ""
}

func (w *roots) holdsHome(dir string) bool { return w.Home != "" && fspath.Within(dir, w.realHome()) }

func (w *roots) isInSkillsFolder(path string) bool {
	return slices.ContainsFunc(w.trustedAt(), func(dir string) bool { return fspath.Within(dir, path) })
}

// skillsFolders returns the real folders that a project's link may lead into. A project's
// own folder that is a link cannot add its target to them. Nor does a place count that is
// all of home, as is one whose finder goes on to the user's plugins.
func (w *roots) skillsFolders() []string {
	var dirs []string
	for _, pass := range w.layout.Passes {
		for _, l := range w.levels(pass) {
			project := w.projectOf(l, node{})
			for _, place := range pass.Places {
				if findsByName(place.Find) {
					continue
				}
				dir := l.root.at(place.Path).resolved().real
				if !w.holdsHome(dir) && (project == "" || fspath.Within(project, dir)) {
					dirs = append(dirs, dir)
				}
			}
		}
	}
	return dirs
}
