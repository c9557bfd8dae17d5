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
	out, _ := git.Run(ctx, project, "rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{commit}") // it prints nothing if it fails
	return strings.TrimSpace(string(out))
}

// AtCommit makes a mirror of a project as it was at a commit. It reads git's objects, and so
// runs no filter or hook. What git does not hold, such as an ignored file or a submodule's,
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
	mode, id, path string
	size           int64
}

const linkMode, submoduleMode = "120000", "160000"

func (m *Mirror) checkOut(ctx context.Context, commit string, opts skillcue.Options) error {
	current, err := dependencies(ctx, opts)
	if err != nil {
		return err
	}
	listing, err := git.Run(ctx, m.project, "ls-tree", "-r", "-z", "-l", commit)
	if err != nil {
		return err
	}
	inUse := map[string]bool{}
	for _, path := range current {
		inUse[path] = true
	}
	var wanted []entry
	var submodules []string
	for line := range strings.SplitSeq(string(listing), "\x00") {
		head, name, _ := strings.Cut(line, "\t")
		e, kind := entry{path: name}, ""
		_, _ = fmt.Sscan(head, &e.mode, &kind, &e.id, &e.size) // a submodule has no size
		switch file := filepath.Join(m.project, name); {
		case e.mode == submoduleMode:
			submodules = append(submodules, file)
		case e.id != "" && !edit.InGitFolder(name) && e.size <= m.limit && (e.mode == linkMode || inUse[file] || mayBeRead(name)):
			wanted = append(wanted, e)
		}
	}
	if err := errors.Join(makeRepository(filepath.Join(m.Root, ".git")), m.writeObjects(ctx, wanted)); err != nil {
		return err
	}
	return errors.Join(m.addUnversioned(ctx, current, submodules), os.MkdirAll(m.In(opts.Workdir), 0o755))
}

// mayBeRead spares a large repository the files that no agent reads by itself.
func mayBeRead(name string) bool {
	return strings.Contains("/"+name, "/.") || slices.Contains([]string{".md", ".mdc", ".txt"}, strings.ToLower(path.Ext(name)))
}

func (m *Mirror) writeObjects(ctx context.Context, entries []entry) error {
	var ids strings.Builder
	for _, e := range entries {
		ids.WriteString(e.id + "\n")
	}
	cmd := git.Command(ctx, m.project, "cat-file", "--batch")
	cmd.Stdin = strings.NewReader(ids.String())
	out, err := cmd.Output()
	for i := 0; err == nil && i < len(entries); i++ {
		e := entries[i]
		_, out, _ = bytes.Cut(out, []byte("\n"))
		if int64(len(out)) <= e.size {
			return fmt.Errorf("git lacks the content of %s", e.path)
		}
		content := string(out[:e.size])
		out = out[e.size+1:]
		if e.mode == linkMode {
			err = m.Link(e.path, content)
		} else {
			err = m.Write(e.path, content)
		}
	}
	return err
}

func (m *Mirror) addUnversioned(ctx context.Context, current, submodules []string) error {
	out, err := git.Run(ctx, m.project, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	unversioned := submodules
	for name := range strings.FieldsFuncSeq(string(out), func(r rune) bool { return r == 0 }) {
		unversioned = append(unversioned, filepath.Join(m.project, name))
	}
	for _, path := range current {
		file := m.resolve(path)
		info, absence := os.Stat(file)
		if absence != nil || !info.Mode().IsRegular() || info.Size() > m.limit ||
			!slices.ContainsFunc(unversioned, func(dir string) bool { return fspath.Within(dir, file) }) {
			continue
		}
		if data, unreadable := os.ReadFile(file); unreadable == nil {
			err = errors.Join(err, m.Write(fspath.From(m.project, file), string(data)))
		}
	}
	return err
}
