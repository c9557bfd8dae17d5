package lint

import (
	"context"
	"io/fs"
	"iter"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/git"
	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/internal/vfs"
)

// listFiles returns the files below dir, slash-separated and relative to it: those
// that git does not ignore or, where git lists none, all outside node_modules.
func listFiles(ctx context.Context, disk *vfs.FS, dir string) ([]string, error) {
	if inRepository(dir) {
		if files, err := git.Files(ctx, disk, dir); err == nil && len(files) > 0 {
			return files, nil
		}
	}
	var files []string
	// The loader reports the folders that cannot be read, where they matter.
	err := fs.WalkDir(disk.Dir(dir), ".", func(name string, d fs.DirEntry, _ error) error {
		switch {
		case name == ".":
		case d.IsDir() && (d.Name() == ".git" || d.Name() == "node_modules"):
			return fs.SkipDir
		case !d.IsDir():
			files = append(files, name)
		}
		return ctx.Err()
	})
	return files, err
}

// filesByName returns the paths of the project's files under their last element. The folder
// around a lone skill is no project, and is not listed.
func (p *Pass) filesByName(ctx context.Context) (map[string][]string, error) {
	if p.byName != nil || p.unit.kind != wholeProject && !git.IsRoot(p.project) {
		return p.byName, nil
	}
	// Reading git's index costs a tenth of a search for untracked files, which teammates lack anyway.
	tracked, _ := git.Ask(ctx, p.disk, p.project, "ls-files", "-z")
	files := strings.Split(string(tracked), "\x00")
	var err error
	if len(tracked) == 0 {
		files, err = listFiles(ctx, p.disk, p.project)
	}
	p.byName = map[string][]string{}
	for _, file := range files {
		p.byName[path.Base(file)] = append(p.byName[path.Base(file)], file)
	}
	return p.byName, err
}

// read returns the text of a project's file, or "" if it is unreadable, too large or a link out of the project.
func (p *Pass) read(name string) string {
	file := p.disk.Real(filepath.Join(p.project, name))
	if !fspath.Within(p.disk.Real(p.project), file) || !p.mayRead(file) {
		return ""
	}
	data, _ := p.disk.ReadFile(file)
	return text.LF(strings.TrimPrefix(string(data), "\ufeff"))
}

func inRepository(dir string) bool { return git.IsRoot(git.Project(dir)) }

// upwards yields path, and then each folder above it.
func upwards(path string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for at := path; yield(at) && at != filepath.Dir(at); {
			at = filepath.Dir(at)
		}
	}
}

func isSkillFile(path string) bool { return strings.EqualFold(filepath.Base(path), "SKILL.md") }

// skillFile returns the path of the SKILL.md in dir, or "".
func skillFile(disk *vfs.FS, dir string) string {
	children, _ := disk.ReadDir(dir) // a file, or a folder that cannot be read, has none
	isWanted := func(c fs.DirEntry) bool { return isSkillFile(c.Name()) && !c.IsDir() }
	if at := slices.IndexFunc(children, isWanted); at >= 0 {
		return filepath.Join(dir, children[at].Name())
	}
	return ""
}
