package mirror

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/edit"
	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/git"
)

// Commit returns the commit that a revision of a project names, or "".
func Commit(ctx context.Context, project, revision string) string {
	// It prints nothing if it fails.
	out, _ := git.Run(ctx, project, "rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{commit}")
	return strings.TrimSpace(string(out))
}

// AtCommit makes a mirror of a project as it was at a commit. It reads git's objects, and so
// runs no filter or hook. What git does not hold, such as an ignored file,
// is taken as it is now.
func AtCommit(ctx context.Context, project, commit string, opts skillcue.Options) (*Mirror, error) {
	m, err := newEmpty(project, opts)
	if err != nil {
		return nil, err
	}
	if err := m.checkOut(ctx, commit, opts); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot read the commit %s: %w", commit, err), m.Close())
	}
	return m, nil
}

// An entry is a line of git ls-tree.
type entry struct {
	mode, id   string
	path       string // from the project
	repository string // the folder of the project or submodule that holds the object
	size       int64
}

const linkMode, submoduleMode = "120000", "160000"

// checkOut writes only what agents read, which spares a large repository. A file may import
// another of any name, so it loads the mirror until nothing is missing.
func (m *Mirror) checkOut(ctx context.Context, commit string, opts skillcue.Options) error {
	inUse, err := dependencies(ctx, opts)
	if err != nil {
		return err
	}
	pending, err := m.list(ctx, m.project, commit, inUse)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(m.In(opts.Workdir), 0o755); err != nil {
		return err
	}
	needed := inUse
	for round := 0; ; round++ {
		isNeeded := map[string]bool{}
		for _, path := range needed {
			isNeeded[m.Out(fspath.Real(m.In(path)))] = true
		}
		wanted := map[string][]entry{}
		pending = slices.DeleteFunc(pending, func(e entry) bool {
			isWanted := e.mode == linkMode || mayBeRead(e.path) || isNeeded[filepath.Join(m.project, e.path)]
			if isWanted {
				wanted[e.repository] = append(wanted[e.repository], e)
			}
			return isWanted
		})
		if len(wanted) == 0 && round > 0 {
			return m.addIgnored(ctx, inUse)
		}
		needed = nil
		for repository, entries := range wanted {
			targets, err := m.writeObjects(ctx, repository, entries)
			if err != nil {
				return err
			}
			needed = append(needed, targets...)
		}
		read, err := dependencies(ctx, m.Options(opts))
		if err != nil {
			return err
		}
		needed = append(needed, read...)
	}
}

// list returns the files of a commit, with those of each submodule in which a path is in use. It makes their folders.
func (m *Mirror) list(ctx context.Context, repository, commit string, inUse []string) (entries []entry, err error) {
	listing, err := git.Run(ctx, repository, "ls-tree", "-r", "-t", "-z", "-l", commit)
	if err != nil {
		return nil, fmt.Errorf("%s may have to fetch %s: %w", repository, commit, err)
	}
	for line := range strings.SplitSeq(string(listing), "\x00") {
		head, name, _ := strings.Cut(line, "\t")
		file, kind := filepath.Join(repository, name), ""
		e := entry{path: fspath.From(m.project, file), repository: repository}
		_, _ = fmt.Sscan(head, &e.mode, &kind, &e.id, &e.size) // only a file has a size
		holds := func(path string) bool { return fspath.Within(file, path) }
		switch {
		case !filepath.IsLocal(name) || edit.InGitFolder(name) || e.size > m.limit:
		case kind == "blob":
			entries = append(entries, e)
		case kind == "tree":
			err = os.MkdirAll(m.In(file), 0o755)
		case e.mode == submoduleMode && git.HasEntry(file) && slices.ContainsFunc(inUse, holds):
			var inner []entry
			inner, err = m.list(ctx, file, e.id, inUse)
			entries = append(entries, inner...)
		}
		if err != nil {
			return nil, err
		}
	}
	return entries, makeRepository(filepath.Join(m.In(repository), ".git"))
}

// mayBeRead reports whether some agent may read a file that nothing names.
func mayBeRead(name string) bool {
	isText := slices.Contains([]string{".md", ".mdc", ".txt"}, strings.ToLower(path.Ext(name)))
	return isText || strings.Contains("/"+name, "/.")
}

// writeObjects writes files of one repository, and returns the paths that the links among them name.
func (m *Mirror) writeObjects(ctx context.Context, repository string, entries []entry) (targets []string, err error) {
	var ids strings.Builder
	for _, e := range entries {
		ids.WriteString(e.id + "\n")
	}
	makesLinks := git.ChecksOutLinks(ctx, repository)
	cmd := git.Command(ctx, repository, "cat-file", "--batch")
	cmd.Stdin = strings.NewReader(ids.String())
	out, err := cmd.Output()
	for i := 0; err == nil && i < len(entries); i++ {
		e := entries[i]
		_, out, _ = bytes.Cut(out, []byte("\n"))
		if int64(len(out)) <= e.size {
			return nil, fmt.Errorf("git lacks the content of %s", e.path)
		}
		content := string(out[:e.size])
		out = out[e.size+1:]
		if e.mode == linkMode {
			targets = append(targets, filepath.Join(m.project, path.Dir(e.path), content))
		}
		// Where git writes a link as a file with its target, so do we, and both sides agree.
		if e.mode == linkMode && (makesLinks || isLink(filepath.Join(m.project, e.path))) {
			err = m.link(e.path, content)
		} else {
			err = m.write(e.path, content)
		}
	}
	return targets, err
}

func isLink(path string) bool {
	_, err := os.Readlink(path)
	return err == nil
}

// addIgnored copies the files in use that git ignores, unless the commit has its own.
func (m *Mirror) addIgnored(ctx context.Context, inUse []string) error {
	var files []string
	for _, path := range inUse {
		file := m.resolve(path)
		info, err := os.Stat(file)
		_, absence := os.Lstat(m.In(file))
		if err == nil && absence != nil && info.Mode().IsRegular() && info.Size() <= m.limit {
			files = append(files, file)
		}
	}
	ignored, err := git.Ignored(ctx, files)
	var exclude strings.Builder // the rule may be one that no commit holds, and it decides what is private
	for file := range ignored {
		exclude.WriteString("/" + fspath.From(m.project, file) + "\n")
		if data, unreadable := os.ReadFile(file); unreadable == nil {
			err = errors.Join(err, m.write(fspath.From(m.project, file), string(data)))
		}
	}
	return errors.Join(err, m.write(".git/info/exclude", exclude.String()))
}
