package loader

import (
	"path/filepath"
	"strings"

	"github.com/skillcue/skillcue/internal/claudecode"
	"github.com/skillcue/skillcue/internal/mework"
	"github.com/skillcue/skillcue/internal/openhands"
	"github.com/skillcue/skillcue/loader/parse"
)

// StrictYAML reads as OpenHands does: UTF-8 and YAML 1.1, with faults that cost
// the file, its folder, or all the project's skills.
//
// Deprecated: Take the reader from a place of profiles/openhands, or write a [Reader].
type StrictYAML struct{}

// Read makes StrictYAML a [Reader].
func (StrictYAML) Read(f *parse.File) { openhands.Read(f) }

// RetriedYAML reads skills and commands as Claude Code does.
//
// Deprecated: Take the reader from a place of profiles/claudecode, or write a [Reader].
type RetriedYAML struct{}

// Read makes RetriedYAML a [Reader].
func (RetriedYAML) Read(f *parse.File) { claudecode.ReadSkill(f) }

// WithImports reads instruction files, rules and their imports as Claude Code does.
//
// Deprecated: Take the reader from a place of profiles/claudecode, or write a [Reader].
type WithImports struct{}

// Read makes WithImports a [Reader].
func (WithImports) Read(f *parse.File) { claudecode.ReadInstructions(f) }

// ThreeKeys reads as Mework does: name, description and when_to_use, line by line.
//
// Deprecated: Take the reader from a place of profiles/mework, or write a [Reader].
type ThreeKeys struct{}

// Read makes ThreeKeys a [Reader].
func (ThreeKeys) Read(f *parse.File) { mework.Read(f) }

// managedRoot returns the folder of [ManagedRoot], or "". The level was released
// for this one folder name. A new profile names such a folder in its settings.
func managedRoot(managed string) string {
	if root, ok := strings.CutSuffix(filepath.Clean(managed), filepath.Join(".claude", "skills")); ok {
		return root
	}
	return ""
}
