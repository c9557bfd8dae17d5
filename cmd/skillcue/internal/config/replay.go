package config

import (
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/git"
	"github.com/skillcue/skillcue/internal/lists"
	"github.com/skillcue/skillcue/trigger"
)

// Replay is the section that skillcue replay reads.
type Replay struct {
	// Inputs, paths or globs relative to the file, are replayed if the command names none.
	Inputs          []string `yaml:"inputs"`
	MinPrecision    *float64 `yaml:"min-precision"`
	MinRecall       *float64 `yaml:"min-recall"`
	MaxTokenGrowth  Percent  `yaml:"max-token-growth"`
	AllowUnmeasured bool     `yaml:"allow-unmeasured"`
}

// A Percent is a number, with or without its sign, or empty.
type Percent string

// Value returns nil for an empty Percent.
func (p Percent) Value() (*float64, error) {
	if p == "" {
		return nil, nil
	}
	n, err := strconv.ParseFloat(strings.TrimSpace(strings.TrimSuffix(string(p), "%")), 64)
	if err != nil || math.IsNaN(n) || math.IsInf(n, 0) {
		return nil, fmt.Errorf("max-token-growth takes a percentage, such as 10, not %q", p)
	}
	return &n, nil
}

// ReplayInputs returns the inputs' paths. A report quotes its inputs, so no link in them may lead out of the project.
func (f File) ReplayInputs() ([]string, error) {
	project := git.Project(filepath.Dir(f.Path))
	var paths []string
	for _, written := range f.Replay.Inputs {
		matches, err := f.expand(project, written)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", f.Path, err)
		}
		paths = append(paths, lists.Keep(matches, func(path string) bool { return !slices.Contains(paths, path) })...)
	}
	var err error
	for i := 0; err == nil && i < len(paths); i++ {
		err = filepath.WalkDir(fspath.Real(paths[i]), func(path string, _ fs.DirEntry, err error) error {
			rel, isInside := fspath.Rel(fspath.Real(project), fspath.Real(path))
			if !isInside || slices.Contains(strings.Split(rel, "/"), ".git") {
				return fmt.Errorf("replay: inputs: %s leads out of the project, or into .git", path)
			}
			return err
		})
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.Path, err)
	}
	return paths, nil
}

// expand returns the absolute paths that an input stands for. A path that exists is no glob.
func (f File) expand(project, written string) (matches []string, err error) {
	const key = "replay: inputs"
	start, glob := []string{written}, ""
	if _, err := os.Lstat(filepath.Join(filepath.Dir(f.Path), written)); err != nil {
		if at := strings.IndexAny(written, "*?[{"); at >= 0 {
			at = strings.LastIndex(written[:at], "/") + 1
			start[0], glob = written[:at]+".", written[at:]
		}
	}
	if err := resolve(project, f.Path, key, start); err != nil || glob == "" {
		return start, err
	}
	rule, faults := trigger.CompileGlobs([]string{"/" + glob}, trigger.GlobOptions{Dialect: trigger.Extended})
	if len(faults) > 0 {
		return nil, fmt.Errorf("%s: %w", key, faults[0])
	}
	err = fs.WalkDir(os.DirFS(start[0]), ".", func(rel string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && (entry.Name() == ".git" || entry.Name() == "node_modules") {
			return fs.SkipDir
		}
		if _, isMatch := rule.Match(rel); isMatch && err == nil && !entry.IsDir() {
			matches = append(matches, filepath.Join(start[0], rel))
		}
		return err
	})
	if err == nil && matches == nil {
		err = fmt.Errorf("%s: %s matches no file", key, written)
	}
	return matches, err
}
