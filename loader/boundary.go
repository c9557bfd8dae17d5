package loader

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/internal/fspath"
)

// This file decides where a repository's links and imports may lead. A cloned
// repository must not pull the user's private files into a prompt.

// confines reports whether the links and imports of a level are checked.
func (w *roots) confines(l level) bool {
	return !w.AllowOutsideLinks && (w.layout.Confine || l.inProject)
}

// forbiddenLink says where n leads if a file of l may not lead there, as in "the
// link leads ...". It returns "" if n may be read.
func (w *roots) forbiddenLink(ctx context.Context, l level, n node, isFile bool) string {
	if n.fsys != nil || !w.confines(l) {
		return ""
	}
	if w.leavesProject(l, n) {
		return "out of the project, to " + n.real
	}
	if !isLinked(l, n) && l.below == "" {
		return ""
	}
	return w.privateTarget(ctx, l, n.real, isFile && isLinked(l, n))
}

// forbiddenImport is forbiddenLink for a file that a file of l imports.
func (w *roots) forbiddenImport(ctx context.Context, l level, n node) string {
	switch {
	case n.fsys != nil || w.AllowOutsideLinks:
		return ""
	case l.project != "" && !fspath.Within(l.project, n.real), l.inProject && w.leavesProject(l, n):
		return "outside the project, and is read only with the user's approval"
	case !w.confines(l):
		return ""
	}
	return w.privateTarget(ctx, l, n.real, true)
}

// isLinked reports whether there is a link on the way from the level's folder to n.
func isLinked(l level, n node) bool {
	rel, inside := fspath.Rel(l.root.path, n.path)
	return !inside || filepath.Join(l.root.real, rel) != n.real
}

// leavesProject reports whether a project's link resolves outside the project, and
// outside the other levels' skills folders.
func (w *roots) leavesProject(l level, n node) bool {
	switch {
	case l.inProject:
		return !fspath.Within(w.project.real, n.real)
	case !l.isCloned() || fspath.Within(l.project, n.real):
		return false
	}
	return !slices.ContainsFunc(w.trustedAt(), func(dir string) bool { return fspath.Within(dir, n.real) })
}

// privateTarget says why the real path target is the user's own and not a part of
// the repository: it is in .git, or it is a file that git ignores and is not Markdown.
func (w *roots) privateTarget(ctx context.Context, l level, target string, isFile bool) string {
	top := l.root.real
	if l.isCloned() {
		top = l.project
	} else if l.inProject {
		top = w.project.real
	}
	if gitSegments(target) > gitSegments(top) {
		return "into .git, to " + target
	}
	if !isFile || isMarkdown(target) || !l.isCloned() && !l.inProject {
		return ""
	}
	ignored, err := w.git.ignoredInAnyRepository(ctx, target)
	if err != nil {
		return fmt.Sprintf("to %s, which is not Markdown, and git cannot say if it is ignored (%v)", target, err)
	}
	if ignored {
		return "to " + target + ", which git ignores and which is not Markdown"
	}
	return ""
}

// gitSegments counts the folders called .git in a path. Some systems ignore case.
func gitSegments(path string) int {
	count := 0
	for segment := range strings.SplitSeq(filepath.ToSlash(path), "/") {
		if strings.EqualFold(segment, ".git") {
			count++
		}
	}
	return count
}

func isMarkdown(path string) bool {
	return slices.Contains([]string{".md", ".mdc", ".mdx", ".markdown"}, strings.ToLower(filepath.Ext(path)))
}

// skillsFolders returns the real folders that a project's link may lead into. A
// project's own folder that is a link cannot add its target to them.
func (w *roots) skillsFolders() []string {
	var dirs []string
	for _, pass := range w.layout.Passes {
		for _, l := range w.levels(pass) {
			for _, place := range pass.Places {
				if findsByName(place.Find) {
					continue
				}
				dir := l.root.at(place.Path).resolved().real
				if !l.isCloned() && !l.inProject || fspath.Within(l.project, dir) {
					dirs = append(dirs, dir)
				}
			}
		}
	}
	return dirs
}
