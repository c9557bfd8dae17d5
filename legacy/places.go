package legacy

import (
	"path/filepath"
	"strings"

	"github.com/skillcue/skillcue/skill"
)

// A Place is a folder in which some agent keeps skills, rules or commands.
type Place struct {
	Path string // slash-separated, from a project or a home folder
	// Format is that of its single files, and Suffix their ending. A skills folder has
	// the format AgentSkill.
	Format skill.Format
	Suffix string
	// Microagents is set on a skills folder where a single file with no trigger is always-on.
	Microagents bool
	// GlobsKey is the key under which a rule of this place has its globs.
	GlobsKey string
	// Always and Scoped are the front matter of a rule for all files and of one with globs, in a
	// format that has keys of its own. Scoped has a %s for the globs, joined by commas and,
	// unless BareGlobs is set, quoted.
	Always, Scoped string
	BareGlobs      bool
	// Replaced is set on a folder that its agent still reads, and that no new file should go to.
	Replaced bool
}

// Places returns the places, in the order of precedence of the universal profile.
func Places() []Place {
	skills := func(path string) Place { return Place{Path: path, Format: skill.AgentSkill, Suffix: ".md"} }
	microagents := func(path string, replaced bool) Place {
		p := skills(path)
		p.Microagents, p.GlobsKey, p.Replaced = true, "paths", replaced
		return p
	}
	return []Place{
		microagents(".agents/skills", false), microagents(OpenHandsDir, true), microagents(MicroagentsDir, true),
		skills(".claude/skills"), skills(".mework/skills"), skills(".codex/skills"), skills(".cursor/skills"),
		skills(".gemini/skills"), skills(".github/skills"), skills(".copilot/skills"),
		skills(".opencode/skills"), skills(".opencode/skill"),
		{Path: ".claude/rules", Format: skill.Plain, Suffix: ".md", GlobsKey: "paths"},
		{Path: ".claude/commands", Format: skill.Command, Suffix: ".md"},
		{Path: ".cursor/commands", Format: skill.Command, Suffix: ".md"},
		{
			Path: CursorRulesDir, Format: skill.CursorRule, Suffix: CursorSuffix, GlobsKey: "globs",
			Always: "alwaysApply: true", Scoped: "globs: %s\nalwaysApply: false", BareGlobs: true,
		},
		{
			Path: CopilotRulesDir, Format: skill.CopilotRule, Suffix: CopilotSuffix, GlobsKey: "applyTo",
			Always: `applyTo: "**"`, Scoped: "applyTo: %s",
		},
	}
}

// An instructionFile is one that some agent puts in every prompt.
type instructionFile struct {
	path string // from a project's folder, in its usual spelling
	// name is that of its skill. A file that only some agents read has none.
	name string
	// isVendors is set if the file is meant for the family of models that has its name.
	isVendors bool
}

// In instructionFiles, a longer path comes before one that it ends with.
var instructionFiles = []instructionFile{
	{path: ".claude/CLAUDE.md"}, {path: ".claude/AGENTS.md"}, {path: CopilotFile},
	{path: "AGENTS.override.md"}, {path: "CLAUDE.local.md"},
	{".cursorrules", "cursorrules", false}, {"AGENT.md", "agents", false}, {"AGENTS.md", "agents", false},
	{"CLAUDE.md", "claude", true}, {"GEMINI.md", "gemini", true},
}

func instructionPaths(isWanted func(instructionFile) bool) (paths []string) {
	for _, file := range instructionFiles {
		if isWanted(file) {
			paths = append(paths, file.path)
		}
	}
	return paths
}

// InstructionFiles returns the usual spellings of the instruction files' names, sorted.
func InstructionFiles() []string {
	return instructionPaths(func(f instructionFile) bool { return f.name != "" })
}

// AllInstructionFiles adds those that only some agents read, by their paths from a
// project's folder. A longer path comes before one that it ends with.
func AllInstructionFiles() []string {
	return instructionPaths(func(instructionFile) bool { return true })
}

// VendorFiles returns those of [InstructionFiles] that are meant for one family of models.
func VendorFiles() []string {
	return instructionPaths(func(f instructionFile) bool { return f.isVendors })
}

// InstructionName returns the skill name of an instruction file, such as "agents"
// for AGENTS.md, given its base name in any letter case.
func InstructionName(file string) (name string, ok bool) {
	for _, known := range instructionFiles {
		if len(file) == len(known.path) && known.name != "" && strings.EqualFold(file, known.path) {
			return known.name, true
		}
	}
	return "", false
}

// RuleFormat returns the format that a file's name alone gives away, or "".
func RuleFormat(file string) skill.Format {
	for _, place := range Places() {
		if place.Suffix != ".md" && strings.HasSuffix(file, place.Suffix) {
			return place.Format
		}
	}
	return ""
}

// Stem returns a file's name without the ending that its place demands.
func Stem(source string) string {
	name := strings.TrimSuffix(filepath.Base(source), CopilotSuffix)
	return strings.TrimSuffix(strings.TrimSuffix(name, CursorSuffix), ".md")
}
