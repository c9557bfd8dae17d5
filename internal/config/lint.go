package config

import "github.com/skillcue/skillcue/skill"

// Lint is the section that skillcue lint reads. Only that command checks its codes
// and globs, so that a slip here stops no other.
type Lint struct {
	Strict  bool         `yaml:"strict"`
	Spec    bool         `yaml:"spec"`
	Disable []skill.Code `yaml:"disable"`
	// Files maps a glob, relative to the file's folder, to the codes that are off where it matches.
	Files map[string][]skill.Code `yaml:"files"`
}
