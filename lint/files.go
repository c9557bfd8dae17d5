package lint

import (
	"context"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/internal/git"
)

// listFiles returns the files below dir, slash-separated and relative to it: those
// that git does not ignore or, where git lists none, all outside node_modules.
func listFiles(ctx context.Context, dir string) ([]string, error) {
	if inRepository(dir) {
		out, err := git.Run(ctx, dir, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
		if err == nil && len(out) > 0 {
			return strings.Split(strings.TrimSuffix(string(out), "\x00"), "\x00"), nil
		}
	}
	var files []string
	// The loader reports the folders that cannot be read, where they matter.
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, d fs.DirEntry, _ error) error {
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
func skillFile(dir string) string {
	children, _ := os.ReadDir(dir) // a file, or a folder that cannot be read, has none
	isWanted := func(c fs.DirEntry) bool { return isSkillFile(c.Name()) && !c.IsDir() }
	if at := slices.IndexFunc(children, isWanted); at >= 0 {
		return filepath.Join(dir, children[at].Name())
	}
	return ""
}
