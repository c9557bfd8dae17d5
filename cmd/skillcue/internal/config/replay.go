package config

import (
	"fmt"
	"io/fs"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/git"
)

// Replay is the section that skillcue replay reads.
type Replay struct {
	// Inputs, relative to the file, are replayed if the command names none.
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
	project, paths := git.Project(filepath.Dir(f.Path)), slices.Clone(f.Replay.Inputs)
	err := resolve(project, f.Path, "replay: inputs", paths)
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
