package migrate

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/internal/atomicfile"
	"github.com/skillcue/skillcue/skill"
)

// staging holds a copy until it is whole. No agent reads there, and it never holds
// the only copy of anything.
const staging = ".agents/.skillcue-migrate"

// Apply carries out the plan: it copies every skill, loads the project under
// openhands, and then removes each original whose copy loaded as it should.
//
// It may be stopped at any point. Every skill is then whole in one place or both,
// and a new plan goes on from there. A move that fails passes from Moves to Left;
// the error is that of the first one.
func (p *Plan) Apply(ctx context.Context) error {
	if err := p.clearStaging(); err != nil {
		return err
	}
	failed := p.each(ctx, p.copy)
	if err := errors.Join(p.clearStaging(), ctx.Err()); err != nil {
		return err
	}
	if len(p.Moves) > 0 {
		skills, err := p.load(ctx, skillcue.OpenHands())
		if err != nil {
			return err
		}
		loaded := map[string]*skill.Skill{}
		for _, s := range skills.Loaded().Skills {
			loaded[s.Source] = s
		}
		failed = cmp.Or(failed, p.each(ctx, func(m *Move) error { return p.finish(m, loaded[m.target()]) }))
	}
	if ctx.Err() == nil {
		p.prune()
	}
	return cmp.Or(ctx.Err(), failed)
}

func (p *Plan) each(ctx context.Context, do func(*Move) error) (first error) {
	p.Moves = slices.DeleteFunc(p.Moves, func(m *Move) bool {
		if ctx.Err() != nil {
			return false
		}
		err := do(m)
		if err != nil {
			p.leave(m.source(), err)
			first = cmp.Or(first, fmt.Errorf("the move of %s failed: %w", m.From, err))
		}
		return err != nil
	})
	return first
}

// step makes one change on disk.
func (p *Plan) step(what, path string, change func(path string) error) error {
	if p.beforeStep != nil {
		p.beforeStep(what + " " + p.show(path))
	}
	return change(path)
}

func (p *Plan) clearStaging() error {
	path := p.abs(staging)
	if _, err := os.Lstat(path); err != nil || resolve(path) != path {
		return nil //nolint:nilerr // there is nothing of ours to clear
	}
	return p.step("clear", path, os.RemoveAll)
}

func makeFolders(path string) error { return os.MkdirAll(path, 0o755) }

func (p *Plan) copy(m *Move) error {
	if m.Copied {
		return nil
	}
	if err := p.step("make", p.abs(staging), makeFolders); err != nil {
		return err
	}
	staged := filepath.Join(p.abs(staging), rand.Text())
	for _, rel := range m.new.paths() {
		if err := p.step("write", filepath.Join(staged, rel), func(path string) error { return m.write(rel, path) }); err != nil {
			return err
		}
	}
	for rel, n := range m.new {
		if n.mode.IsDir() {
			atomicfile.SyncDir(filepath.Join(staged, rel))
		}
	}
	if err := p.step("make", filepath.Dir(m.to), makeFolders); err != nil {
		return err
	}
	return p.step("publish", m.to, func(path string) error { return atomicfile.Publish(staged, path) })
}

// write makes at path the node rel of the new tree.
func (m *Move) write(rel, path string) error {
	n, original := m.new[rel], filepath.Join(m.from, rel)
	switch {
	case rel == m.file:
		return atomicfile.Create(path, strings.NewReader(m.after), n.mode)
	case n.mode == fs.ModeSymlink:
		return os.Symlink(n.link, path)
	}
	f, err := os.Open(original)
	if err != nil {
		return err
	}
	defer f.Close()
	if !n.mode.IsDir() {
		return atomicfile.Create(path, f, n.mode)
	}
	info, err := f.Stat()
	if err != nil {
		return err
	}
	// The owner must be able to fill the folder, and to move it.
	return errors.Join(os.Mkdir(path, 0o700), os.Chmod(path, info.Mode().Perm()|0o700))
}

// finish removes the original, if the copy is whole and OpenHands loads it as got.
// Otherwise it takes back a copy that this run made, which would shadow the original.
func (p *Plan) finish(m *Move, got *skill.Skill) error {
	copied, err := readTree(m.to)
	if err != nil {
		return err
	}
	if !copied.holds(m.new) {
		return fmt.Errorf("its copy, %s, is not as planned; compare the two", m.To)
	}
	original, err := readTree(m.from)
	switch {
	case err != nil:
		return err
	case !maps.Equal(original, m.old):
		err = errChanged
	case got == nil || difference(m.want, got) != "":
		err = errors.New("OpenHands does not load it from the new folder; see skillcue lint --profile openhands")
	default:
		for dir := filepath.Dir(m.to); within(p.opts.Workdir, dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			atomicfile.SyncDir(dir)
		}
		if err := p.remove(m.from, m.old, m.file); err != nil {
			return fmt.Errorf("its copy, %s, is whole and in use, but the original was not wholly removed: %w", m.To, err)
		}
		return nil
	}
	if !m.Copied {
		err = errors.Join(err, p.remove(m.to, m.new, m.file))
	}
	return err
}

// remove deletes what t lists and nothing else. The skill's file goes last, for
// without it the Markdown files bundled beside it would load as always-on skills.
func (p *Plan) remove(root string, t tree, file string) error {
	order := slices.DeleteFunc(t.paths(), func(rel string) bool { return rel == "." || rel == file })
	slices.Reverse(order)
	for _, rel := range slices.Compact(append(order, file, ".")) {
		if err := p.step("remove", filepath.Join(root, rel), os.Remove); err != nil {
			return err
		}
	}
	return nil
}

// prune removes the old folders as far as they are empty.
func (p *Plan) prune() {
	var empty func(dir string) bool
	// empty removes dir, if nothing but folders is below it.
	empty = func(dir string) bool {
		entries, err := os.ReadDir(dir)
		isEmpty := err == nil
		for _, e := range entries {
			// A skill that stays keeps its empty folders.
			isEmpty = e.IsDir() && e.Name() != ".git" && !holdsSkillFile(filepath.Join(dir, e.Name())) && empty(filepath.Join(dir, e.Name())) && isEmpty
		}
		return isEmpty && p.step("remove", dir, os.Remove) == nil
	}
	for _, rel := range oldFolders() {
		if dir := p.abs(rel); resolve(dir) == dir {
			empty(dir)
		}
	}
	parent := filepath.Dir(p.abs(oldFolders()[0]))
	if entries, err := os.ReadDir(parent); err == nil && len(entries) == 0 && resolve(parent) == parent {
		_ = p.step("remove", parent, os.Remove) // an empty folder that stays does no harm
	}
}
