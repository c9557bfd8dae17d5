// Package gitsource fetches the skills folder of a git repository into a cache,
// using the git program and the user's own git configuration and credentials.
//
// The repository is not trusted. Its files are copied as they were committed: no
// hook, filter or submodule runs, and a symbolic link that would lead out of the
// checkout is left out. Files kept in Git LFS therefore stay pointers.
//
// A cached commit is checked on each use, and fetched again if a file of its skills
// is missing or changed. Nothing else is ever removed from the cache, because another
// process may be reading it. It may be deleted whenever no program is using it.
package gitsource

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/skillcue/skillcue/skill"
)

// The defaults of [Options].
const (
	DefaultTimeout  = time.Minute
	DefaultMaxBytes = 1 << 30
	DefaultMaxFiles = 100_000
)

// Options configure [Fetch]. The zero value of each field means its default.
type Options struct {
	CacheDir string        // default: skillcue/git in [os.UserCacheDir]
	Timeout  time.Duration // for the whole call, waiting for other processes included
	MaxBytes int64         // of all the commit's files together, checked after the download
	MaxFiles int           // in the commit
}

// A Checkout is one commit's skills on disk.
type Checkout struct {
	// Dir is the absolute path of the repository's skills folder. It is complete when
	// it appears, and the caller must not change it: Fetch would restore it. Links in
	// it may lead to the rest of the commit, which lies around it. It is empty for a
	// plugin that has no such folder.
	Dir string
	// Plugin is the root of the commit if that holds the manifest of a plugin or a
	// marketplace, for skillcue.Options.Plugins. Otherwise it is empty.
	Plugin string

	// Commit is the commit's full id.
	Commit string

	// Diagnostics name what was left out of Dir, and say if the copy may be stale.
	Diagnostics []skill.Diagnostic
}

// Fetch returns the skills folder of the repository that spec names, as URL or URL#REF.
//
// URL is an https, http, ssh, git or file URL, git's host:path form, or a local path.
// REF follows the last #, and is a branch, a tag or a full commit id; the default is
// the remote's HEAD. A commit id that is in the cache needs no contact with the
// remote. Any other ref is looked up on each call; if the remote cannot be read, the
// copy last fetched for that ref is returned with a [skill.CodeGitStale] warning.
// A damaged copy is never returned: if it cannot be fetched again, that is an error.
//
// Credentials in the URL appear in no message and are not stored. Any number of
// goroutines and processes may call Fetch with one cache.
func Fetch(ctx context.Context, spec string, opts Options) (Checkout, error) {
	src, err := parseSpec(spec)
	if err != nil {
		return Checkout{}, fmt.Errorf("skills from git: %w", err)
	}
	checkout, err := fetch(ctx, src, opts)
	if err != nil {
		return Checkout{}, fmt.Errorf("skills from %s: %w", src, err)
	}
	return checkout, nil
}

func fetch(ctx context.Context, src source, opts Options) (Checkout, error) {
	if opts.Timeout < 0 || opts.MaxBytes < 0 || opts.MaxFiles < 0 {
		return Checkout{}, errors.New("a limit in Options is negative")
	}
	opts.Timeout = cmp.Or(opts.Timeout, DefaultTimeout)
	opts.MaxBytes = cmp.Or(opts.MaxBytes, DefaultMaxBytes)
	opts.MaxFiles = cmp.Or(opts.MaxFiles, DefaultMaxFiles)
	c, err := newCache(opts.CacheDir, src)
	if err != nil {
		return Checkout{}, err
	}
	if commit, ok := c.last(src); ok && src.pinned() && c.check(commit) == nil {
		return c.open(commit)
	}
	limited, cancel := context.WithTimeout(ctx, opts.Timeout)
	defer cancel()
	commit, err := update(limited, c, src, opts)
	switch {
	case err == nil:
		return c.open(commit)
	case ctx.Err() != nil:
		return Checkout{}, ctx.Err()
	case limited.Err() != nil:
		err = fmt.Errorf("%w within %s, the limit that Options.Timeout raises", errRemote, opts.Timeout)
	}
	return fallBack(c, src, err)
}

// fallBack returns the cached copy of src in place of an update that failed with err.
func fallBack(c cache, src source, err error) (Checkout, error) {
	commit, ok := c.last(src)
	if !ok || !errors.Is(err, errRemote) && !src.pinned() {
		return Checkout{}, err
	}
	if damage := c.check(commit); damage != nil {
		return Checkout{}, fmt.Errorf("the cached copy in %s is damaged: %w; only the remote can restore it: %w",
			filepath.Join(c.dir, commit), damage, err)
	}
	checkout, openErr := c.open(commit)
	if openErr != nil {
		return Checkout{}, fmt.Errorf("%w; the cached copy is of no use: %w", err, openErr)
	}
	checkout.Diagnostics = append(checkout.Diagnostics, skill.Diagnostic{
		Path:     cmp.Or(checkout.Dir, checkout.Plugin),
		Code:     skill.CodeGitStale,
		Severity: skill.Warning,
		Message:  fmt.Sprintf("using the cached commit %.12s of %s: %v", commit, src, err),
		Remedy:   "check the connection and your access, or pin a commit with URL#COMMIT",
	})
	return checkout, nil
}

// update puts the commit that src names now into the cache, and returns its id.
func update(ctx context.Context, c cache, src source, opts Options) (string, error) {
	unlock, err := c.lock(ctx)
	if err != nil {
		return "", err
	}
	defer unlock()
	if commit, ok := c.last(src); ok && src.pinned() && c.check(commit) == nil {
		return commit, nil // another process fetched it during the wait
	}
	r := remote{src: src, dir: c.scratch()}
	name, commit, err := r.resolve(ctx)
	if err != nil {
		return "", err
	}
	if c.check(commit) == nil {
		return commit, c.remember(src, commit)
	}
	commit, err = r.download(ctx, name, commit)
	if err != nil {
		return "", err
	}
	// The ref may have moved during the download, to a commit that is here already.
	if c.check(commit) != nil {
		err := c.add(commit, func(dir string) ([]skill.Diagnostic, error) { return extract(ctx, r, commit, dir, opts) })
		if err != nil {
			return "", err
		}
	}
	return commit, c.remember(src, commit)
}
