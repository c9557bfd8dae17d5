package gitsource

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/internal/git"
)

// errRemote marks the failures for which a cached copy may stand in.
var errRemote = errors.New("cannot fetch")

// A remote downloads into a bare repository that lasts for one update, so a git
// that was killed leaves no lock or half pack for the next.
type remote struct {
	src source
	dir string // an empty folder, in which the repository is made
}

// args also keeps git from finding, and reading the settings of, a repository around the cache.
func (r remote) args(args ...string) []string {
	settings := []string{"-c", "protocol.ext.allow=never", "-c", "gc.auto=0", "-c", "maintenance.auto=false"}
	return slices.Concat([]string{"--git-dir=repo.git"}, settings, args)
}

// git returns errors that wrap nothing of git's own, which may hold credentials.
func (r remote) git(ctx context.Context, args ...string) (string, error) {
	out, err := git.Run(ctx, r.dir, r.args(args...)...)
	if errors.Is(err, exec.ErrNotFound) {
		return "", fmt.Errorf("the git program is needed: %w", exec.ErrNotFound)
	}
	if err != nil {
		message := r.src.redact(err.Error())
		if strings.Contains(message, "Host key verification failed") {
			message += " (ssh cannot ask here; connect to the host once with ssh, and check its key)"
		}
		return "", errors.New(message)
	}
	return strings.TrimSpace(string(out)), nil
}

// resolve returns what to ask the remote for, and the id that it stands for. Asking
// first spares the download of a cached commit, and tells a missing ref from a
// remote that is down.
func (r remote) resolve(ctx context.Context) (name, id string, err error) {
	ref := r.src.ref
	if r.src.pinned() {
		return ref, ref, nil
	}
	out, err := r.git(ctx, "ls-remote", "--", r.src.url, ref, ref+"^{}")
	if err != nil {
		return "", "", fmt.Errorf("%w: %w", errRemote, err)
	}
	ids := map[string]string{}
	for line := range strings.Lines(out) {
		if id, name, _ := strings.Cut(strings.TrimSpace(line), "\t"); objectID().MatchString(id) {
			ids[name] = id
		}
	}
	for _, prefix := range []string{"", "refs/", "refs/tags/", "refs/heads/"} { // the order of gitrevisions(7)
		for _, peeled := range []string{"^{}", ""} {
			if id, ok := ids[prefix+ref+peeled]; ok {
				return prefix + ref, id, nil
			}
		}
	}
	if ref == "HEAD" {
		return "", "", errors.New("the repository is empty or has no default branch; name one with URL#BRANCH")
	}
	return "", "", fmt.Errorf("the repository has no branch or tag %q (a commit needs its full id)", ref)
}

// download fetches what resolve found, and returns the id of its commit.
func (r remote) download(ctx context.Context, name, id string) (string, error) {
	format := "sha1"
	if len(id) == 64 {
		format = "sha256"
	}
	if _, err := r.git(ctx, "init", "--quiet", "--bare", "--template=", "--object-format="+format); err != nil {
		return "", err
	}
	fetch := func(args ...string) error {
		_, err := r.git(ctx, append([]string{"fetch", "--quiet", "--no-tags", "--no-recurse-submodules"}, args...)...)
		return err
	}
	revision, whole := "FETCH_HEAD", []string{"--", r.src.url, name}
	if r.src.pinned() {
		revision, whole = id, []string{"--", r.src.url, "refs/heads/*:refs/all/heads/*", "refs/tags/*:refs/all/tags/*"}
	}
	// Some servers give no shallow history, or no commit by its id.
	if fetch("--depth=1", "--", r.src.url, name) != nil {
		if err := fetch(whole...); err != nil {
			return "", fmt.Errorf("%w: %w", errRemote, err)
		}
	}
	commit, err := r.git(ctx, "rev-parse", "--verify", "--quiet", revision+"^{commit}")
	if err != nil {
		return "", fmt.Errorf("the repository has no commit %q", r.src.ref)
	}
	return commit, nil
}
