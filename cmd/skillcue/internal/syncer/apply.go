package syncer

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/skillcue/skillcue/cmd/skillcue/internal/edit"
	"github.com/skillcue/skillcue/internal/syncfile"
	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/skill"
)

// Apply carries out the plan. Each stage is all or nothing, and the record owns both the old
// and the new outputs until the last, so that a run after a kill can finish the work.
func (p *Plan) Apply(ctx context.Context, editor *edit.Editor) error {
	if err := writeRecord(ctx, editor, p.next.with(p.record)); err != nil {
		return err
	}
	var removals, additions edit.Plan
	for _, step := range p.Steps {
		if step.Action == Remove || step.Action == Update {
			old, err := edit.ReadTree(filepath.Join(p.project, step.Path))
			if err != nil || p.record.state(p.project, step.Path) != untouched {
				return fmt.Errorf("%s %w", step.Path, edit.ErrChanged)
			}
			removals = append(removals, edit.Remove(step.Path, old))
		}
		if step.Action == Add || step.Action == Update {
			additions = append(additions, step.change())
		}
	}
	if err := apply(ctx, editor, removals); err != nil {
		return err
	}
	for _, path := range p.record.paths() {
		editor.RemoveEmptyFolders(path)
	}
	if err := p.move(ctx, editor); err != nil {
		return err
	}
	if err := apply(ctx, editor, additions); err != nil {
		return err
	}
	return writeRecord(ctx, editor, p.next)
}

func apply(ctx context.Context, editor *edit.Editor, changes edit.Plan) error {
	if len(changes) == 0 {
		return nil
	}
	return editor.Apply(ctx, changes, nil)
}

func (o Output) change() edit.Change {
	switch {
	case o.Link != "":
		return edit.Link(o.Path, o.Link)
	case o.executable:
		return edit.Create(o.Path, o.text).Executable()
	}
	return edit.Create(o.Path, o.text)
}

func writeRecord(ctx context.Context, editor *edit.Editor, r record) error {
	file, err := editor.Read(syncfile.Name)
	switch want := r.text(); {
	case err != nil || want == text.LF(file.Text):
		return err
	case want == "":
		return editor.Apply(ctx, edit.Plan{edit.RemoveFile(file)}, nil)
	default:
		return editor.Apply(ctx, edit.Plan{edit.Replace(file, want)}, nil)
	}
}

// withBundles adds to the copy of each SKILL.md the other files of its folder.
func withBundles(project string, outputs []Output, limits skill.Limits) ([]Output, error) {
	all := slices.Clone(outputs)
	for _, o := range outputs {
		if o.folder == "" {
			continue
		}
		bundle, err := bundleOf(filepath.Join(project, o.folder), limits)
		if err != nil {
			return nil, fmt.Errorf("cannot copy %s: %w", o.folder, err)
		}
		for _, file := range bundle {
			file.From = []string{path.Join(o.folder, file.Path)}
			file.Path = path.Join(path.Dir(o.Path), file.Path)
			if file.Path != o.Path {
				all = append(all, file)
			}
		}
	}
	return all, nil
}

// bundleOf reads a skill's folder. No link leads it out of there.
func bundleOf(dir string, limits skill.Limits) (files []Output, err error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	err = fs.WalkDir(root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && slices.Contains([]string{".git", "node_modules", "__pycache__"}, entry.Name()):
			return fs.SkipDir
		case entry.IsDir() || entry.Name() == ".git" || entry.Name() == ".DS_Store":
			return nil
		}
		info, err := root.Stat(name)
		if err != nil {
			return err
		}
		if !info.Mode().IsRegular() || info.Size() > int64(limits.FileBytes) {
			return fmt.Errorf("%s is not a regular file of at most %d bytes (--limit file-bytes)", name, limits.FileBytes)
		}
		data, err := root.ReadFile(name)
		files = append(files, Output{Path: name, text: string(data), executable: info.Mode()&0o100 != 0})
		return err
	})
	return files, err
}
