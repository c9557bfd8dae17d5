package config

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/skillcue/skillcue/lint"
	"github.com/skillcue/skillcue/skill"
)

// Lint is the section that skillcue lint reads. Only that command checks its codes
// and globs, so that a slip here stops no other.
type Lint struct {
	Strict  bool         `yaml:"strict"`
	Spec    bool         `yaml:"spec"`
	Disable []skill.Code `yaml:"disable"`
	Enable  []skill.Code `yaml:"enable"`
	// Files maps a glob, relative to the file's folder, to the codes that are off where it matches.
	Files map[string][]skill.Code `yaml:"files"`
}

// LintExceptions returns what the file turns off. The first one holds for all files.
func (f File) LintExceptions() ([]lint.Exception, error) {
	exceptions := []lint.Exception{{Codes: f.Lint.Disable}}
	for _, glob := range slices.Sorted(maps.Keys(f.Lint.Files)) {
		e := lint.Exception{Codes: f.Lint.Files[glob], Files: []string{glob}, Base: filepath.Dir(f.Path)}
		exceptions = append(exceptions, e)
	}
	for _, e := range exceptions {
		if err := e.Check(); err != nil {
			return nil, fmt.Errorf("lint: %w", err)
		}
	}
	return exceptions, nil
}
