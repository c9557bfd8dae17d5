package gitsource

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"github.com/skillcue/skillcue/loader/plugin"
	"github.com/skillcue/skillcue/skill"
)

const (
	skillsFolder = "skills"
	treeFolder   = "tree"
	leftOutFile  = "left-out.json"
	lockRetry    = 20 * time.Millisecond
)

// A cache is the folder of one repository:
//
//	lock                  held by the one process that may write
//	scratch/              that process's work
//	refs/DIGEST           the commit that a ref last named
//	COMMIT/tree/          the commit's files
//	COMMIT/left-out.json  diagnostics, with paths relative to tree
//	COMMIT/manifest       what the skills held when they were fetched
//
// Refs and commits appear by a rename, so readers need no lock.
type cache struct{ dir string }

func newCache(dir string, src source) (cache, error) {
	if dir == "" {
		base, err := os.UserCacheDir()
		if err != nil {
			return cache{}, fmt.Errorf("no cache folder (set Options.CacheDir): %w", err)
		}
		dir = filepath.Join(base, "skillcue", "git")
	}
	dir, err := filepath.Abs(filepath.Join(dir, digest(src.public)))
	return cache{dir}, err
}

func digest(s string) string {
	sum := sha256.Sum256([]byte(s))
	return hex.EncodeToString(sum[:12])
}

func (c cache) scratch() string { return filepath.Join(c.dir, "scratch") }

func (c cache) refFile(src source) string { return filepath.Join(c.dir, "refs", digest(src.ref)) }

// lock waits for the right to write, and makes the scratch folder empty.
func (c cache) lock(ctx context.Context) (unlock func(), err error) {
	// The repository may be private.
	if err := os.MkdirAll(filepath.Join(c.dir, "refs"), 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(c.dir, "lock"))
	if _, err := lock.TryLockContext(ctx, lockRetry); err != nil {
		return nil, err
	}
	unlock = func() {
		os.RemoveAll(c.scratch())
		lock.Close()
	}
	if err := errors.Join(os.RemoveAll(c.scratch()), os.Mkdir(c.scratch(), 0o700)); err != nil {
		unlock()
		return nil, err
	}
	return unlock, nil
}

func (c cache) has(commit string) bool {
	_, err := os.Stat(filepath.Join(c.dir, commit))
	return err == nil
}

// check returns nil if the commit is cached and whole, and else what is wrong with it.
func (c cache) check(commit string) error {
	dir := filepath.Join(c.dir, commit)
	records, err := readManifest(dir)
	if err != nil {
		return err
	}
	return checkFiles(dir, records)
}

// last returns the cached commit that src named when it was last fetched. It may be damaged.
func (c cache) last(src source) (commit string, ok bool) {
	if src.pinned() && c.has(src.ref) {
		return src.ref, true
	}
	data, err := os.ReadFile(c.refFile(src))
	return string(data), err == nil && objectID().Match(data) && c.has(string(data))
}

// remember needs the lock.
func (c cache) remember(src source, commit string) error {
	if last, ok := c.last(src); ok && last == commit {
		return nil
	}
	next := filepath.Join(c.scratch(), "ref")
	if err := os.WriteFile(next, []byte(commit), 0o600); err != nil {
		return err
	}
	return os.Rename(next, c.refFile(src))
}

// add publishes the folder that fill has filled. It needs the lock.
func (c cache) add(commit string, fill func(dir string) ([]skill.Diagnostic, error)) error {
	next, final := filepath.Join(c.scratch(), "commit"), filepath.Join(c.dir, commit)
	if err := os.MkdirAll(filepath.Join(next, treeFolder), 0o755); err != nil {
		return err
	}
	leftOut, err := fill(filepath.Join(next, treeFolder))
	if err != nil {
		return err
	}
	data, err := json.Marshal(leftOut)
	if err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(next, leftOutFile), data, 0o600); err != nil {
		return err
	}
	records, err := recordFiles(next)
	if err != nil {
		return err
	}
	if err := writeManifest(next, records); err != nil {
		return err
	}
	// A copy that lacks only its manifest stays, since another process may be reading it.
	if checkFiles(final, records) == nil {
		return os.Rename(filepath.Join(next, manifestFile), filepath.Join(final, manifestFile))
	}
	if err := os.Rename(final, filepath.Join(c.scratch(), "damaged")); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return os.Rename(next, final)
}

// open returns the checkout of a cached commit.
func (c cache) open(commit string) (Checkout, error) {
	tree := filepath.Join(c.dir, commit, treeFolder)
	checkout := Checkout{Dir: filepath.Join(tree, skillsFolder), Commit: commit}
	data, err := os.ReadFile(filepath.Join(c.dir, commit, leftOutFile))
	if err == nil {
		err = json.Unmarshal(data, &checkout.Diagnostics)
	}
	if err != nil {
		return Checkout{}, fmt.Errorf("the cache is damaged (delete %s): %w", c.dir, err)
	}
	if err := checkNoSkillAdded(filepath.Join(c.dir, commit)); err != nil {
		return Checkout{}, err
	}
	missing := fmt.Sprintf("commit %.12s has no %s/ folder", commit, skillsFolder)
	for i, d := range checkout.Diagnostics {
		if d.Path == skillsFolder {
			missing += ": " + d.Message
		}
		checkout.Diagnostics[i].Path = filepath.Join(tree, d.Path)
	}
	if isPlugin(tree) {
		checkout.Plugin = tree
	}
	if info, err := os.Stat(checkout.Dir); err != nil || !info.IsDir() {
		checkout.Dir = ""
	}
	if checkout.Dir == "" && checkout.Plugin == "" {
		return Checkout{}, errors.New(missing)
	}
	return checkout, nil
}

// isPlugin reports whether a commit's files have a manifest, which may name any folder of them.
func isPlugin(tree string) bool {
	return slices.ContainsFunc(append(plugin.AnyManifest(), plugin.MarketplaceFile), func(name string) bool {
		_, err := os.Stat(filepath.Join(tree, name))
		return err == nil
	})
}
