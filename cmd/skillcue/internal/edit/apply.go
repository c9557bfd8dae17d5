package edit

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/internal/fspath"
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

// Apply carries out all of the plan. After an error the project is as before, except
// for what someone else changed meanwhile, and what was deleted below a mount point.
//
// It first writes all that is new, then calls check, and only then removes anything.
// So check, which should load the result, still sees what will be removed, and sees
// a moved file in both places. A nil check accepts any result.
//
// If the process is killed before check has passed, new files stay, and the next
// [Open] gives replaced files their old text back.
func (e *Editor) Apply(ctx context.Context, plan Plan, check func() error) error {
	t := &transaction{Editor: e, plan: slices.Clone(plan)}
	err := t.run(ctx, check)
	if err == nil {
		return nil
	}
	for _, undo := range slices.Backward(t.undo) {
		// Going on could remove the copy of an original that did not come back.
		if undoErr := undo(); undoErr != nil {
			return fmt.Errorf("%s; and not all could be taken back: %w", err.Error(), undoErr)
		}
	}
	return errors.Join(err, e.mend())
}

// A transaction is one call of Apply.
type transaction struct {
	*Editor
	plan Plan           // its paths are resolved by the first stage
	undo []func() error // takes back each step so far
}

func (t *transaction) run(ctx context.Context, check func() error) error {
	if err := t.each(ctx, t.prepare); err != nil {
		return err
	}
	if err := t.mend(); err != nil {
		return err
	}
	// After a kill, git must not offer to commit the work folder.
	if err := t.writeFile(filepath.Join(workFolder, ".gitignore"), strings.NewReader("*\n"), 0o644); err != nil {
		return err
	}
	if err := t.writeJournal(t.plan); err != nil {
		return err
	}
	if err := t.each(ctx, t.write); err != nil {
		return err
	}
	if check != nil {
		if err := check(); err != nil {
			return err
		}
	}
	if err := t.removeJournal(); err != nil {
		return err
	}
	return t.each(ctx, t.removeOld)
}

func (t *transaction) each(ctx context.Context, do func(*Change) error) error {
	for i := range t.plan {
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
	staged, err := t.stage(*c)
	if err != nil {
		return err
	}
	if c.replaces() {
		t.undo = append(t.undo, func() error { return t.restore(backupOf(*c)) })
		return t.step("replace", c.to, func(path string) error {
			if err := t.expect(path, c.old); err != nil {
				return err
			}
			return t.rename(staged, path)
		})
	}
	if err := t.makeFolders(filepath.Dir(c.to)); err != nil {
		return err
	}
	if err := t.step("publish", c.to, func(path string) error { return t.publish(staged, path) }); err != nil {
		return err
	}
	t.undo = append(t.undo, func() error { return t.unpublish(c) })
	return nil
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
		_ = t.RemoveEmptyFolder(path) // a folder that someone has filled stays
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
		return t.removeInPlace(c)
	}
	if err != nil {
		return err
	}
	t.undo = append(t.undo, func() error {
		return t.step("put back", c.from, func(path string) error { return t.publish(removed, path) })
	})
	return nil
}
