package loader

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/skillcue/skillcue/internal/frontmatter"
	"github.com/skillcue/skillcue/skill"
)

// origin is where a search is going on.
type origin struct {
	level level
	place *Place
}

// cost is what a fault takes down.
type cost int

const (
	costsNothing cost = iota
	costsFile
	costsFolder
	costsProject
)

// An entry is one file on its way to becoming a skill.
type entry struct {
	origin
	file  node
	rel   string // slash-separated, from the place's folder
	skill skill.Skill
	text  string // decoded, to tell a copy from a namesake
	size  int

	notes []skill.Diagnostic // reported if the file loads
	fault skill.Diagnostic
	cost  cost
	// passedOver marks a fault as the agent not looking, rather than refusing.
	passedOver bool
	empty      bool     // the agent drops it, and loses nothing by that
	imports    []*entry // files that follow it
}

// newEntry names a file after its path. dir is the folder that holds it.
func (w *world) newEntry(from origin, dir, file node, rel string, format skill.Format) *entry {
	e := &entry{origin: from, file: file, rel: rel}
	stem := strings.TrimSuffix(rel, path.Ext(rel))
	name := stem
	switch format {
	case skill.AgentSkill:
		stem = path.Dir(rel)
		if name = path.Base(stem); stem == "." {
			name = filepath.Base(dir.path)
			stem = name
		}
		if from.place.Format == skill.Command {
			name = strings.ReplaceAll(stem, "/", ":")
		}
		e.skill.Files = w.bundledFiles(from.level, dir)
	case skill.Command:
		name = strings.ReplaceAll(stem, "/", ":")
	case skill.CopilotRule:
		name = strings.TrimSuffix(stem, path.Ext(stem))
	case skill.Instructions:
		stem = path.Join(from.place.Path, rel)
	}
	e.skill.ID = skill.ID(path.Join(from.level.name, from.level.below) + "/" + stem)
	e.skill.Name, e.skill.Format, e.skill.BodyLine = name, format, 1
	e.skill.Source, e.skill.Dir = file.path, dir.real
	if file.fsys != nil {
		e.skill.Dir = dir.path
	}
	e.skill.Machine, e.skill.Workspace = from.level.machine, from.level.workspace
	return e
}

func (e *entry) diagnostic(severity skill.Severity, code skill.Code, line int, remedy, format string, args []any) skill.Diagnostic {
	return skill.Diagnostic{
		Path: e.skill.Source, Line: line, Code: code, Severity: severity,
		Message: fmt.Sprintf(format, args...), Remedy: remedy,
	}
}

func (e *entry) warn(code skill.Code, line int, remedy, format string, args ...any) {
	e.notes = append(e.notes, e.diagnostic(skill.Warning, code, line, remedy, format, args))
}

// fail records the file's fault. The first one stands.
func (e *entry) fail(c cost, code skill.Code, line int, remedy, format string, args ...any) {
	if e.cost == costsNothing {
		e.cost, e.fault = c, e.diagnostic(skill.Error, code, line, remedy, format, args)
	}
}

// passOver records that the agent does not look at the file.
func (e *entry) passOver(remedy, format string, args ...any) *entry {
	e.fail(costsFile, skill.CodeNotRead, 0, remedy, format, args...)
	e.passedOver, e.fault.Severity = true, skill.Warning
	return e
}

// failIfOverLimit reports whether err is front matter past a limit, and records it.
func (e *entry) failIfOverLimit(err error, limits skill.Limits) bool {
	switch {
	case errors.Is(err, frontmatter.ErrTooLarge):
		e.fail(costsFile, skill.CodeOverLimit, 1, skill.Raise("front-matter-bytes"),
			"the front matter, with its aliases expanded, is over the limit of %d bytes", limits.FrontMatterBytes)
	case errors.Is(err, frontmatter.ErrTooDeep):
		e.fail(costsFile, skill.CodeOverLimit, 1, skill.Raise("nesting"),
			"the front matter is nested deeper than the limit of %d", limits.Nesting)
	default:
		return false
	}
	return true
}

// syntaxLine returns the line of the file that a YAML error in block points at.
func syntaxLine(block frontmatter.Block, err error) int {
	if syntax, ok := errors.AsType[*frontmatter.SyntaxError](err); ok {
		return block.Line + syntax.Line - 1
	}
	return block.Line
}
