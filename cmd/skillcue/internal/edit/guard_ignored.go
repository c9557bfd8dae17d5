package edit

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/git"
	"github.com/skillcue/skillcue/legacy"
)

// keepIgnored refuses to bring a text that git ignores to a place that git would commit, and to
// move one that git would commit to a place that it ignores.
func keepIgnored(ctx context.Context, v *vetting) error {
	var paths []string
	for _, f := range v.flows {
		paths = append(paths, v.askable(f.from), v.disk.Real(f.from), v.askable(f.to))
	}
	ignoredBy, err := git.Ignored(ctx, paths)
	if err != nil {
		return err
	}
	for _, f := range v.flows {
		c, source := v.plan[f.change], v.askable(f.from)
		// A moved link stays a link, but a copy reads through one.
		if !f.isMove && ignoredBy[source].File == "" {
			source = v.disk.Real(f.from)
		}
		before, after := ignoredBy[source].File, ignoredBy[v.askable(f.to)].File
		switch {
		case c.moves() && fspath.Within(c.from, before) && !v.isWritten:
			// Its rule moves along, and git can judge the new place only once that is there.
		case before != "" && after == "":
			v.refuse(f.change, source, "is ignored by git, and %s would not be; add that to %s first",
				v.show(f.to), v.show(before))
		case before == "" && after != "" && f.isMove:
			v.refuse(f.change, source, "is not ignored by git, and %s would be; change %s first",
				v.show(f.to), v.show(after))
		case !f.isMove && v.isPrivate(ctx, source, f.to):
			v.refuse(f.change, source, "is private, and %s would have its text", v.show(f.to))
		}
	}
	return nil
}

// isPrivate reports whether a file is no part of what the project shares, though git does not ignore it.
// A hidden file is shared only if git tracks it, or if it is bundled with a skill that is new as a whole.
func (v *vetting) isPrivate(ctx context.Context, path, to string) bool {
	rel, inside := fspath.Rel(v.project, path)
	named := "/" + rel
	for _, place := range legacy.Places() {
		named = strings.Replace(named, "/"+place.Path+"/", "/", 1)
	}
	if !inside || InGitFolder(rel) || isProse(path) || !strings.Contains(named, "/.") {
		return !inside || InGitFolder(rel)
	}
	above := filepath.Join(v.project, rel[:strings.LastIndex("/"+rel, "/.")])
	isNewBundle := !isProse(to) && git.IsRoot(git.Project(above)) && !git.TracksBelow(ctx, above, ".")
	return !isNewBundle && !git.TracksBelow(ctx, filepath.Dir(path), filepath.Base(path))
}

// askable returns path, or the link above it that the plan will replace by a folder. Git says
// nothing of a path below a link.
func (v *vetting) askable(path string) string {
	for dir := filepath.Dir(path); v.disk.Real(dir) != dir; dir = filepath.Dir(dir) {
		path = dir
	}
	return path
}
