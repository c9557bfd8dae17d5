package inject

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/skill"
	"github.com/skillcue/skillcue/templates"
)

// Touch takes a file that a tool read or wrote, absolute or relative to the
// working folder, and returns the text to append to the tool's result: the path
// rules that match, each once a conversation. The file need not exist.
func (c *Conversation) Touch(ctx context.Context, path string) (Result, error) {
	return c.touch(ctx, path, true)
}

// TouchFromShell is Touch for a file that a shell command read. It fires rules,
// but reveals no skill.
func (c *Conversation) TouchFromShell(ctx context.Context, path string) (Result, error) {
	return c.touch(ctx, path, false)
}

func (c *Conversation) touch(ctx context.Context, path string, reveal bool) (Result, error) {
	return c.update(ctx, c.lib.current.Load(), func(t *turn) error {
		t.result.Placement = InToolResult
		return t.touch(path, reveal)
	})
}

// maxPathBytes is the longest path that any system allows.
const maxPathBytes = 1 << 15

func (t *turn) touch(path string, reveal bool) error {
	if len(path) > maxPathBytes {
		return refuse(OverLimit, "the path has %d bytes, and no file's path has more than %d", len(path), maxPathBytes)
	}
	hits, err := t.hits(path)
	if err != nil {
		return err
	}
	if keep := t.cfg.Rules.Compaction.RecentFiles; keep > 0 {
		if rel, ok := t.locate(path, t.cfg.Workdir, t.snap.realDir); ok {
			path = rel
		}
		t.recent = append(slices.DeleteFunc(slices.Clone(t.recent), func(p string) bool { return p == path }), path)
		t.recent = t.recent[max(len(t.recent)-keep, 0):]
	}
	var fires []Fire
	var revealed []hit
	for _, h := range hits {
		switch s := h.skill; {
		case t.revealable(s):
			if reveal && !t.revealed[s.Key] && t.chosen(s) {
				revealed = append(revealed, h)
			}
		case t.canFire(s):
			t.markFired(s.Key)
			fires = append(fires, Fire{Skill: s, Name: s.Name, Trigger: h.glob})
		}
	}
	if err := t.fire(templates.PathInfo, fires); err != nil {
		return err
	}
	return t.reveal(revealed)
}

// A hit is a path skill that a touched path matches.
type hit struct {
	skill    *skill.Skill
	glob     string
	position int
	folder   string // the sub-folder that it was found in, if any
}

// hits returns the skills that path matches, in order of precedence.
func (t *turn) hits(path string) ([]hit, error) {
	var hits []hit
	for _, base := range t.snap.bases {
		if rel, ok := t.locate(path, base.dir, base.real); ok {
			for _, m := range base.index.Match(nil, rel) {
				position := base.positions[m.Rule]
				s := t.snap.Skills[position]
				hits = append(hits, hit{skill: s, glob: s.Paths[m.Glob], position: position})
			}
		}
	}
	slices.SortFunc(hits, func(a, b hit) int { return cmp.Compare(a.position, b.position) })
	nested, err := t.nestedHits(path)
	at, _ := slices.BinarySearchFunc(hits, t.snap.nestedAt, func(h hit, at int) int { return cmp.Compare(h.position, at) })
	return slices.Insert(hits, at, nested...), err
}

// nestedHits looks in each folder from the working folder down to path.
func (t *turn) nestedHits(path string) ([]hit, error) {
	rel, _ := t.locate(path, t.cfg.Workdir, t.snap.realDir)
	var hits []hit
	budget := compileBudget{lib: t.lib}
	for _, dir := range foldersAbove(t.snap.source, rel) {
		found, err := t.snap.source.Nested(t.ctx, dir)
		if err != nil {
			return nil, err
		}
		found = budget.admit(found)
		t.result.Diagnostics = append(t.result.Diagnostics, found.Diagnostics...)
		for _, s := range found.Skills {
			glob, ok := 0, true
			if s.Below == "" {
				rule, faults := t.lib.compileGlobs(s)
				t.result.Diagnostics = append(t.result.Diagnostics, faults...)
				glob, ok = rule.Match(rel[len(dir)+1:])
			}
			if ok {
				hits = append(hits, hit{skill: s, glob: s.Paths[glob], folder: dir})
			}
		}
	}
	return hits, nil
}

// foldersAbove returns the folders on the way to a file. A source that knows which
// of them hold skills keeps a deep path cheap.
func foldersAbove(src Source, file string) []string {
	if knowing, ok := src.(interface{ FoldersAbove(file string) []string }); ok {
		return knowing.FoldersAbove(file)
	}
	var dirs []string
	for end := range len(file) {
		if file[end] == '/' {
			dirs = append(dirs, file[:end])
		}
	}
	return dirs
}

// locate returns a touched path relative to dir, whose links resolve to realDir,
// with slashes. It tries the path's text first, and then its resolved links.
func (t *turn) locate(path, dir, realDir string) (rel string, inside bool) {
	if path == "" {
		return "", false
	}
	if t.cfg.Rules.Touch.Clean {
		path = filepath.FromSlash(strings.ReplaceAll(path, `\`, "/"))
		if !filepath.IsAbs(path) {
			path = filepath.Join(t.cfg.Workdir, path)
		}
		path = filepath.Clean(path)
	} else if !filepath.IsAbs(path) {
		return strings.Join(segments(path), "/"), true
	}
	if rel, inside = below(dir, path); inside {
		return rel, true
	}
	path, _ = t.snap.source.Resolve(path)
	return below(realDir, path)
}

// segments drops "." and empty segments, and keeps "..".
func segments(path string) []string {
	return slices.DeleteFunc(strings.Split(filepath.ToSlash(path), "/"), func(s string) bool { return s == "" || s == "." })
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

// reveal adds skills to the catalog, and tells the model the names that are new.
func (t *turn) reveal(hits []hit) error {
	if len(hits) == 0 {
		return nil
	}
	active, _ := t.active()
	known := map[string]bool{}
	for _, e := range t.entries(append(active, t.nested...)) {
		known[e.Name] = true
	}
	t.revealed = with(t.revealed, hits[0].skill.Key, true)
	for _, h := range hits {
		t.revealed[h.skill.Key] = true
		if h.folder == "" {
			continue
		}
		t.nested = append(slices.DeleteFunc(slices.Clone(t.nested), func(s *skill.Skill) bool { return s.Key == h.skill.Key }), h.skill)
		if !slices.Contains(t.folders, h.folder) {
			t.folders = append(slices.Clip(t.folders), h.folder)
		}
	}
	active, _ = t.active()
	added := slices.DeleteFunc(t.entries(append(active, t.nested...)), func(e entry) bool { return known[e.Name] })
	if len(added) == 0 {
		return nil
	}
	for _, e := range added {
		t.result.Revealed = append(t.result.Revealed, e.Name)
	}
	block, err := t.render(templates.AddedSkills, templates.Data{Listed: listItems(added)})
	t.say(block)
	return err
}
