package cli

import (
	"os"
	"path/filepath"

	"github.com/skillcue/skillcue/cmd/skillcue/internal/config"
	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/git"
)

// byConfig sorts paths by the working folder to lint them from: that of their own
// .skillcue.yaml, where it is not the one that workdir has.
func byConfig(workdir string, paths []string) (map[string][]string, error) {
	if len(paths) == 0 {
		return map[string][]string{workdir: nil}, nil
	}
	own, err := config.Find(workdir)
	if err != nil {
		return nil, err
	}
	groups := map[string][]string{}
	for _, path := range paths {
		dir, err := filepath.Abs(path)
		if err != nil {
			return nil, err
		}
		file, err := findConfigAbove(workdir, dir)
		if err != nil {
			return nil, err
		}
		dir = workdir
		if file.Path != "" && file.Path != own.Path {
			dir = filepath.Dir(file.Path)
		}
		groups[dir] = append(groups[dir], path)
	}
	return groups, nil
}

// findConfigAbove is config.Find for any path. Where no repository marks the top
// of a project, it looks as far up as workdir.
func findConfigAbove(workdir, path string) (config.File, error) {
	for dir := path; ; dir = filepath.Dir(dir) {
		if info, err := os.Stat(dir); err != nil || !info.IsDir() {
			if dir == filepath.Dir(dir) {
				return config.File{}, err
			}
			continue
		}
		file, err := config.Find(dir)
		rel, inside := fspath.Rel(workdir, dir)
		if err != nil || file.Path != "" || rel == "." || !inside || git.IsRoot(git.Project(dir)) {
			return file, err
		}
	}
}

// byProject sorts paths, made absolute, by the working folder to mend them from: workdir
// for those in its project, and else the root of their own.
func byProject(workdir string, paths []string) (map[string][]string, error) {
	groups := map[string][]string{}
	if len(paths) == 0 {
		groups[workdir] = nil
	}
	for _, path := range paths {
		path, err := filepath.Abs(path)
		if err != nil {
			return nil, err
		}
		dir := path
		if !isFolder(path) {
			dir = filepath.Dir(path)
		}
		dir = git.Project(dir)
		if fspath.Within(git.Project(workdir), path) && (!git.IsRoot(dir) || dir == git.Project(workdir)) {
			dir = workdir
		}
		groups[dir] = append(groups[dir], path)
	}
	return groups, nil
}
