package inject

import (
	"context"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/memo"
	"github.com/skillcue/skillcue/skill"
)

// A Router is an agent's own handling of a touch. It may be called from many goroutines at once.
type Router interface {
	// Route may change the touch before any rule is matched.
	Route(ctx context.Context, touch *Touch)
}

// A Touch is a path that a tool read or wrote, as a [Router] sees it.
type Touch struct {
	Path    string // absolute and clean
	Mention bool   // a message names it with @
	Shell   bool   // a shell command read it
	Write   bool   // a tool wrote it

	// Ignored, if set, is why the touch does not count. Explain shows it.
	Ignored string
	// RulePath, if set, is matched instead of Path against the rules that loaded at the start.
	RulePath string
	// Except, if set, names the skills that this touch does not bring in.
	Except func(*skill.Skill) bool
	// Folders, if not nil, are searched for rules and skills instead of [Touch.FoldersAbove].
	// They are slash-separated and relative to the working folder.
	Folders []string

	turn *turn
}

// FoldersAbove returns the folders below the working folder on the way to Path that
// may hold something, outermost first.
func (touch *Touch) FoldersAbove() []string {
	t := touch.turn
	rel, _ := t.locate(touch.Path, t.cfg.Workdir, t.snap.realDir)
	list := func() []string { return slices.Clip(t.snap.source.FoldersAbove(rel)) }
	if t.isPast {
		return memo.Get(&t.snap.pastWays, path.Dir(rel), list)
	}
	return list()
}

// IsFile reports whether Path was a file at the time of the touch. stat looks at the project as it is now.
func (touch *Touch) IsFile(stat func(path string) (fs.FileInfo, error)) bool {
	info, err := stat(touch.Path)
	if err != nil {
		return touch.turn.isPast
	}
	return !info.IsDir()
}

// searchedFolders returns where rules and skills are looked for. A nil touch has none.
func (touch *Touch) searchedFolders() []string {
	switch {
	case touch == nil || touch.Ignored != "":
		return nil
	case touch.Folders != nil:
		return touch.Folders
	}
	return touch.FoldersAbove()
}

func (t *turn) route(path string, by toucher) *Touch {
	touch := &Touch{Path: path, Shell: by == byShell, Mention: by == byMention, Write: by == byWrite, turn: t}
	if router := t.cfg.Rules.Touch.Router; router != nil && path != "" {
		touch.Path = t.clean(path)
		router.Route(t.ctx, touch)
	}
	return touch
}

// clean returns the absolute path, taking a backslash for a separator if the rules do.
func (t *turn) clean(path string) string {
	if t.cfg.Rules.Touch.Clean {
		path = filepath.FromSlash(strings.ReplaceAll(path, `\`, "/"))
	}
	if !filepath.IsAbs(path) {
		return filepath.Join(t.cfg.Workdir, path)
	}
	return filepath.Clean(path)
}

// locate returns a touched path relative to dir, whose links resolve to realDir,
// with slashes. It tries the path's text first, and then its resolved links.
func (t *turn) locate(path, dir, realDir string) (rel string, inside bool) {
	if path == "" {
		return "", false
	}
	if t.cfg.Rules.Touch.Clean {
		path = t.clean(path)
	} else if !filepath.IsAbs(path) {
		return strings.Join(segments(path), "/"), true
	}
	if rel, inside := below(dir, path); inside {
		return rel, true
	}
	path, _ = t.snap.source.Resolve(path)
	return below(realDir, path)
}

// segments drops "." and empty segments, and keeps "..".
func segments(path string) []string {
	all := strings.Split(filepath.ToSlash(path), "/")
	return slices.DeleteFunc(all, func(s string) bool { return s == "" || s == "." })
}

// below returns path from dir, which is "" for dir itself. A ".." in path is kept as
// typed, since an agent that does not clean paths matches it so.
func below(dir, path string) (rel string, inside bool) {
	all, depth := segments(path), len(segments(dir))
	root := path[:len(path)-len(strings.TrimLeft(filepath.ToSlash(path), "/"))]
	if len(all) < depth || !fspath.Within(dir, root+strings.Join(all[:depth], "/")) {
		return "", false
	}
	return strings.Join(all[depth:], "/"), true
}
