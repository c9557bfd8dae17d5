package syncer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/audit/syncfile"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/edit"
	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/git"
	"github.com/skillcue/skillcue/internal/lists"
	"github.com/skillcue/skillcue/internal/markdown"
)

// An Output is a file or a link that sync writes.
type Output struct {
	Path string `json:"path"`           // from the project, as all paths here
	Link string `json:"link,omitempty"` // its target, if it is a link
	// From are the files that people wrote, whose text it carries.
	From []string `json:"from"`

	text    string
	mode    fs.FileMode
	sources []edit.Source // From, as the plan read them
	listed  int           // about the room that it takes in a catalog

	// The rest is for the copy of a SKILL.md.

	folder  string   // whose other files go with it
	bundle  []Output // the copies of those files
	omitted []string // why some are not among them
}

func (o Output) entry() syncfile.Entry { return syncfile.Entry{Link: o.Link, Text: o.text} }

// has reports whether e is the same link, or the same text.
func (o Output) has(e syncfile.Entry) bool {
	return e.Digest() == o.entry().Digest() && (e.Link == "") == (o.Link == "")
}

// allows reports whether a file of that mode runs if its source does, and has no more readers.
func (o Output) allows(mode fs.FileMode) bool {
	return o.Link != "" || (mode^o.mode)&0o100 == 0 && mode&^o.mode&0o044 == 0
}

func (o Output) change() edit.Change {
	if o.Link != "" {
		return edit.Link(o.Path, o.Link).From(o.sources...)
	}
	return edit.Create(o.Path, o.text).WithMode(o.mode).From(o.sources...)
}

// complete reads what a candidate needs of its sources.
func (t *trial) complete(ctx context.Context, o *Output) (err error) {
	o.mode = edit.ModeOfCopy(t.ledger.project, o.From...)
	for _, source := range o.From {
		data, err := t.Files.ReadFile(filepath.Join(t.Root, source))
		if err != nil {
			return err
		}
		o.sources = append(o.sources, edit.Source{Path: source, Text: string(data)})
	}
	if o.folder == "" {
		return nil
	}
	o.text = t.copyOf(o.From[0], o.Path, o.folder, o.text)
	o.bundle, err = t.bundleOf(*o)
	if err != nil {
		return err
	}
	// The skill's own .gitignore is copied too. What it names would else be refused now, and copied next time.
	var paths []string
	for _, f := range o.bundle {
		paths = append(paths, fspath.Real(t.ledger.abs(f.From[0])))
	}
	ignoredBy, err := git.Ignored(ctx, paths)
	o.bundle = slices.DeleteFunc(o.bundle, func(f Output) bool {
		rule := ignoredBy[fspath.Real(t.ledger.abs(f.From[0]))]
		isLeftOut := fspath.Within(fspath.Real(t.ledger.abs(o.folder)), rule.File)
		if isLeftOut {
			o.omitted = append(o.omitted, f.From[0]+" is ignored by the skill's own .gitignore")
		}
		return isLeftOut
	})
	return err
}

// copyOf returns the text for the copy of a file in a skill's folder. It differs only in the links
// that leave that folder for something that is no other skill, and would lead nowhere from the copy.
func (t *trial) copyOf(source, at, folder, src string) string {
	if path.Ext(source) != ".md" {
		return src
	}
	return markdown.Redirect(src, func(written string) string {
		target := path.Join(path.Dir(source), written)
		_, err := os.Stat(t.ledger.abs(target))
		below, isBeside := strings.CutPrefix(target, path.Dir(folder)+"/")
		owner, _, _ := strings.Cut(below, "/")
		_, errSkill := os.Stat(t.ledger.abs(path.Join(path.Dir(folder), owner, "SKILL.md")))
		if err != nil || isBeside && errSkill == nil || path.Join(path.Dir(at), written) == target {
			return written
		}
		return relative(at, target)
	})
}

// bundleOf reads the other files of a copied skill's folder. No link leads it out of there.
func (t *trial) bundleOf(o Output) (files []Output, err error) {
	root, err := os.OpenRoot(t.ledger.abs(o.folder))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil // a move will make the folder
	}
	if err != nil {
		return nil, err
	}
	defer root.Close()
	limit := t.opts.Load.Limits.WithDefaults().FileBytes
	err = fs.WalkDir(root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		source, at := path.Join(o.folder, name), path.Join(path.Dir(o.Path), name)
		switch {
		case err != nil:
			return err
		case entry.IsDir() && slices.Contains([]string{".git", "node_modules", "__pycache__"}, entry.Name()):
			return fs.SkipDir
		case entry.IsDir() || entry.Name() == ".git" || entry.Name() == ".DS_Store" || source == o.From[0]:
			return nil
		}
		info, err := root.Stat(name)
		if err != nil || !info.Mode().IsRegular() || info.Size() > int64(limit) {
			return fmt.Errorf("%s cannot be copied: it is not a regular file of its folder, "+
				"or has over %d bytes (--limit file-bytes)", source, limit)
		}
		data, err := root.ReadFile(name)
		files = append(files, Output{
			Path: at, From: []string{source}, text: t.copyOf(source, at, o.folder, string(data)),
			mode: edit.ModeOfCopy(t.ledger.project, source), sources: []edit.Source{{Path: source, Text: string(data)}},
		})
		return err
	})
	return files, err
}

// ignored returns an obstacle for each path at which no teammate would get what sync writes.
func (t *trial) ignored(ctx context.Context, paths []string) (map[string]obstacle, error) {
	if t.opts.AllowIgnored || len(paths) == 0 {
		return nil, nil
	}
	// Git says nothing of a path below a link.
	asked := func(name string) string { return t.ledger.abs(cmp.Or(t.ledger.ourLinkAbove(name), name)) }
	rules, err := git.Ignored(ctx, append(lists.Map(paths, asked), asked(syncfile.Name)))
	obstacles := map[string]obstacle{}
	for _, name := range paths {
		if rule := cmp.Or(rules[asked(name)], rules[asked(syncfile.Name)]); rule.File != "" {
			file := strings.TrimPrefix(rule.File, t.ledger.project+string(filepath.Separator))
			obstacles[name] = obstacle{
				why:      fmt.Sprintf("git ignores what it would write, by %q in %s", rule.Pattern, file),
				decision: "decide whether to narrow that pattern, or to serve this machine alone with --allow-ignored",
			}
		}
	}
	return obstacles, err
}

// permitted returns the candidates that git and the editor would take. A skill is copied without the
// bundled files that they refuse.
func (t *trial) permitted(ctx context.Context, agent int, candidates []Output) ([]Output, error) {
	type file struct {
		Output
		owner int // the candidate that it is, or belongs to
	}
	var files []file
	before := slices.Clone(t.pending)
	for i := range candidates {
		o := &candidates[i]
		if err := t.complete(ctx, o); err != nil {
			t.obstruct(agent, *o, obstacle{why: err.Error()}, false)
			continue
		}
		if link := t.ledger.ourLinkAbove(o.Path); link != "" {
			before = append(before, edit.Discard(link, t.ledger.found[link].tree))
		}
		for _, f := range append([]Output{*o}, o.bundle...) {
			files = append(files, file{f, i})
		}
		o.bundle = nil
	}
	refuse := func(f file, why obstacle) {
		if o := &candidates[f.owner]; o.Path == f.Path {
			t.obstruct(agent, *o, why, false)
		} else {
			o.omitted = append(o.omitted, why.why)
		}
	}
	ignored, err := t.ignored(ctx, lists.Map(files, func(f file) string { return f.Path }))
	if err != nil {
		return nil, err
	}
	files = slices.DeleteFunc(files, func(f file) bool {
		why := ignored[f.Path]
		if why.why == "" || t.isThere(f.Output) {
			return false
		}
		if f.Path != candidates[f.owner].Path {
			why.why = f.From[0] + ", since " + why.why
		}
		refuse(f, why)
		return true
	})
	change := func(f file) edit.Change { return f.change() }
	files, err = edit.Sift(ctx, t.ledger.project, before, files, change, func(f file, why error) {
		refuse(f, obstacle{why: why.Error()})
	})
	var permitted []Output
	for _, f := range files {
		switch o, last := candidates[f.owner], len(permitted)-1; {
		case o.Path == f.Path:
			permitted = append(permitted, o)
		case last >= 0 && permitted[last].Path == o.Path:
			permitted[last].bundle = append(permitted[last].bundle, f.Output)
		}
	}
	return permitted, err
}
