package edit

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"

	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/git"
	"github.com/skillcue/skillcue/internal/phrase"
)

// ErrChanged means that a path no longer holds what the plan expects.
var ErrChanged = errors.New("changed meanwhile; run the command again")

func changed(path string) error { return fmt.Errorf("%s %w", filepath.ToSlash(path), ErrChanged) }

// A ChangeError is the failure of one change. The plan may succeed without it.
type ChangeError struct {
	Index int // in the plan
	Err   error
}

func (e *ChangeError) Error() string { return e.Err.Error() }
func (e *ChangeError) Unwrap() error { return e.Err }

// Apply carries out all of the plan, or none of it. After an error the project is as
// before, except for what someone else changed meanwhile.
//
// It first writes all that is new, then calls check, and only then removes anything.
// So check, which should load the result, still sees what will be removed, and sees
// a moved file in both places. A nil check accepts any result.
//
// If the process is killed, each file is whole and each text stands in some file. No
// later run trusts what is left in the work folder, so a plan must be safe to stop at
// any step, and the next one finishes the work.
func (e *Editor) Apply(ctx context.Context, plan Plan, check func() error) error {
	refusals, err := Vet(ctx, e.project, plan)
	if err != nil {
		return err
	}
	if err := firstOf(refusals); err != nil {
		return err
	}
	t := &transaction{Editor: e, outcome: newOutcome(nil, e.project, plan), plan: slices.Clone(plan)}
	err = t.run(ctx, check)
	if err == nil {
		return nil
	}
	for _, undo := range slices.Backward(t.undo) {
		// Going on could remove the copy of an original that did not come back.
		if undoErr := undo(); undoErr != nil {
			return fmt.Errorf("%s; and not all could be taken back: %w", err.Error(), undoErr)
		}
	}
	return err
}

func firstOf(refusals map[int]error) error {
	if len(refusals) == 0 {
		return nil
	}
	i := slices.Min(slices.Collect(maps.Keys(refusals)))
	return &ChangeError{Index: i, Err: refusals[i]}
}

// A transaction is one call of Apply.
type transaction struct {
	*Editor
	outcome *outcome
	plan    Plan           // its paths are resolved when their stage starts
	current int            // the stage that is being carried out
	undo    []func() error // takes back each step so far
}

func (t *transaction) run(ctx context.Context, check func() error) error {
	if err := t.checkTrackedLinks(ctx); err != nil {
		return err
	}
	for ; len(t.plan) > 0 && t.current <= t.plan[len(t.plan)-1].stage; t.current++ {
		if err := t.each(ctx, t.prepare); err != nil {
			return err
		}
		if err := t.each(ctx, t.write); err != nil {
			return err
		}
		if err := t.checkWritten(ctx, check); err != nil {
			return err
		}
		if err := t.each(ctx, t.removeOld); err != nil {
			return err
		}
	}
	return nil
}

// checkTrackedLinks fails where git would commit a new text as the target of a link. It does
// so in a checkout without links, for a path that its index has as one.
func (t *transaction) checkTrackedLinks(ctx context.Context) error {
	if git.ChecksOutLinks(ctx, t.project) {
		return nil
	}
	var paths []string
	for path := range git.TrackedLinks(ctx, t.project) {
		if _, isText := t.outcome.texts[path]; isText {
			paths = append(paths, t.outcome.show(path))
		}
	}
	if paths == nil {
		return nil
	}
	slices.Sort(paths)
	return fmt.Errorf("git tracks %s as a link, and this checkout has none, so it would commit the new text "+
		"as a broken one; first run git rm --cached on each", phrase.List(paths, len(paths)))
}

// checkWritten asks git again, since the new files may include a .gitignore. Then it calls check.
func (t *transaction) checkWritten(ctx context.Context, check func() error) error {
	written := *t.outcome
	isOfOtherStage := func(f flow) bool { return t.plan[f.change].stage != t.current }
	written.flows = slices.DeleteFunc(slices.Clone(written.flows), isOfOtherStage)
	v := &vetting{outcome: &written, refusals: map[int]error{}, isWritten: true}
	if err := keepIgnored(ctx, v); err != nil {
		return err
	}
	if err := firstOf(v.refusals); err != nil || check == nil {
		return err
	}
	return check()
}

func (t *transaction) each(ctx context.Context, do func(*Change) error) error {
	for i := range t.plan {
		if t.plan[i].stage != t.current {
			continue
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := do(&t.plan[i]); err != nil {
			return &ChangeError{Index: i, Err: err}
		}
	}
	return nil
}

// prepare resolves the paths of c, and fails if it may not or cannot be made.
func (t *transaction) prepare(c *Change) (err error) {
	isMove := c.moves()
	c.from, err = t.locateTree(c.from, c.old)
	if err != nil {
		return err
	}
	c.to, err = t.locateTree(c.to, c.new)
	if err != nil {
		return err
	}
	if isMove && (fspath.Within(t.abs(c.from), t.abs(c.to)) || fspath.Within(t.abs(c.to), t.abs(c.from))) {
		return fmt.Errorf("cannot move %s to %s: with links resolved, one holds the other", c.from, c.to)
	}
	if target := c.new["."].Link; target != "" && c.from == "" {
		if _, err := t.confine(target, fspath.Real(t.abs(filepath.Join(filepath.Dir(c.to), target)))); err != nil {
			return err
		}
	}
	if c.from == "" {
		return nil
	}
	return t.expect(c.from, c.old)
}

func (t *transaction) locateTree(path string, tree Tree) (string, error) {
	if path == "" {
		return "", nil
	}
	if slices.ContainsFunc(tree.Paths(), InGitFolder) {
		return "", fmt.Errorf("%s holds a .git; skillcue does not write there", path)
	}
	return t.locate(path)
}

// expect fails unless path holds exactly want.
func (t *transaction) expect(path string, want Tree) error {
	got, err := ReadTree(t.abs(path))
	if errors.Is(err, fs.ErrNotExist) || err == nil && !maps.Equal(got, want) {
		return changed(path)
	}
	return err
}

// hasResult reports whether the new path of c holds all of its new tree.
func (t *transaction) hasResult(c *Change) bool {
	got, err := ReadTree(t.abs(c.to))
	return err == nil && got.Holds(c.new)
}

// write puts the new tree of c in its place.
func (t *transaction) write(c *Change) error {
	if c.to == "" || c.moves() && t.hasResult(c) {
		return nil
	}
	if c.replaces() {
		t.undo = append(t.undo, func() error { return t.restore(*c) })
		return t.replace(*c)
	}
	if err := t.makeFolders(filepath.Dir(c.to)); err != nil {
		return err
	}
	if err := t.create(*c); err != nil {
		return err
	}
	t.undo = append(t.undo, func() error { return t.unpublish(c) })
	return nil
}

func (t *transaction) create(c Change) error {
	if c.links() {
		// Windows looks at the target to choose between a link to a file and one to a folder, so
		// the link is made where its target resolves.
		return t.step("link", c.to, func(path string) error {
			if _, err := t.root.Lstat(path); err == nil {
				return changed(path)
			}
			return t.root.Symlink(c.new["."].Link, path)
		})
	}
	staged, err := t.stage(c)
	if err != nil {
		return err
	}
	return t.step("publish", c.to, func(path string) error { return t.publish(staged, path) })
}

func (t *transaction) replace(c Change) error {
	staged, err := t.stage(c)
	if err != nil {
		return err
	}
	return t.step("replace", c.to, func(path string) error {
		if err := t.expect(path, c.old); err != nil {
			return err
		}
		return t.rename(staged, path)
	})
}

// restore gives a replaced file its old text, unless it does not hold the new one.
func (t *transaction) restore(c Change) error {
	if !t.hasResult(&c) {
		return nil
	}
	return t.replace(Replace(c.Written(), c.before))
}

func (t *transaction) makeFolders(path string) error {
	if _, err := t.root.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := t.makeFolders(filepath.Dir(path)); err != nil {
		return err
	}
	if err := t.step("make", path, func(path string) error { return t.root.Mkdir(path, 0o755) }); err != nil {
		return err
	}
	t.syncFolder(filepath.Dir(path))
	t.undo = append(t.undo, func() error {
		_ = t.root.Remove(path) // a folder that someone has filled stays
		return nil
	})
	return nil
}

// unpublish takes back the new tree of c. It keeps one that someone has changed, and
// the copy of an original that has lost a file.
func (t *transaction) unpublish(c *Change) error {
	return t.step("take back", c.to, func(path string) error {
		now, _ := ReadTree(t.abs(path)) // what cannot be read differs
		if !maps.Equal(now, c.new) || c.moves() && !t.hasOriginals(c) {
			return nil
		}
		err := t.renameInRoot(path, t.tempName())
		if crossesMount(err) {
			return t.root.Remove(path) // only a single file is published there
		}
		return err
	})
}

// hasOriginals reports whether each path of the old tree of c still exists.
func (t *transaction) hasOriginals(c *Change) bool {
	return !slices.ContainsFunc(c.old.Paths(), func(rel string) bool {
		_, err := t.root.Lstat(filepath.Join(c.from, rel))
		return err != nil
	})
}

// removeOld moves the old tree of c to the work folder, so that it goes in one step
// and can come back.
func (t *transaction) removeOld(c *Change) error {
	if !c.removes() {
		return nil
	}
	removed := t.tempName()
	err := t.step("remove", c.from, func(path string) error {
		if c.moves() && !t.hasResult(c) {
			return changed(c.to)
		}
		if err := t.expect(path, c.old); err != nil {
			return err
		}
		return t.renameInRoot(path, removed)
	})
	if crossesMount(err) {
		err = t.removeInPlace(c)
	} else if err == nil {
		t.undo = append(t.undo, func() error {
			return t.step("put back", c.from, func(path string) error { return t.publish(removed, path) })
		})
	}
	if err == nil && c.discards() {
		t.removeEmptyFolders(filepath.Dir(c.from))
	}
	return err
}

// removeEmptyFolders removes dir and the folders above it, as far as they are empty. An empty
// one would still mark an agent as in use.
func (t *transaction) removeEmptyFolders(dir string) {
	info, err := t.root.Lstat(dir)
	if dir == "." || err != nil || !info.IsDir() || t.root.Remove(dir) != nil {
		return
	}
	t.undo = append(t.undo, func() error {
		return errors.Join(t.root.MkdirAll(dir, 0o700), t.root.Chmod(dir, info.Mode().Perm()))
	})
	t.removeEmptyFolders(filepath.Dir(dir))
}
