package inject

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/skillcue/skillcue/inject/activity"
	"github.com/skillcue/skillcue/internal/lists"
	"github.com/skillcue/skillcue/skill"
	"github.com/skillcue/skillcue/trigger"
)

// A callSet is the trigger-before patterns of some skills, compiled.
type callSet struct {
	patterns []CallMatch // the skill and the trigger of each, in order of precedence
	bases    []*callBase
}

// A callBase is the patterns whose globs are relative to one folder.
type callBase struct {
	dir, real string
	parsed    []trigger.CallPattern
	positions []int // of each in the set's patterns
	index     *trigger.CallIndex
}

func beforeLine(s *skill.Skill) int { return s.Line("trigger-before") }

// compileCalls takes skills that a [compileBudget] has admitted.
func (snap *snapshot) compileCalls(skills []*skill.Skill) (set callSet, diagnostics []skill.Diagnostic) {
	for _, s := range skills {
		for _, written := range s.TriggerBefore {
			pattern, err := trigger.ParseCallPattern(written)
			if err != nil {
				diagnostics = append(diagnostics, skill.Diagnostic{
					Path: s.Source, Line: beforeLine(s), Code: skill.CodeInvalidPattern, Severity: skill.Error,
					Message: fmt.Sprintf("the pattern %.80q is left out: %v", written, err), Subject: written,
					Remedy: "write it like 'Bash(git tag *)', 'Edit(db/**/*.sql)' or 'mcp__github__*'",
				})
				continue
			}
			base := set.base(filepath.Join(s.Base, s.Below))
			base.parsed, base.positions = append(base.parsed, pattern), append(base.positions, len(set.patterns))
			set.patterns = append(set.patterns, CallMatch{Skill: s, Trigger: written})
		}
	}
	for _, base := range set.bases {
		base.real, _ = snap.source.Resolve(base.dir)
		index, faults := trigger.NewCallIndex(base.parsed, snap.cfg.globOptions())
		base.index = index
		for i, fault := range faults {
			if s := set.patterns[base.positions[i]].Skill; fault != nil {
				diagnostics = append(diagnostics, globDiagnostics(s, beforeLine(s), fault)...)
			}
		}
	}
	return set, diagnostics
}

func (set *callSet) base(dir string) *callBase {
	at := slices.IndexFunc(set.bases, func(b *callBase) bool { return b.dir == dir })
	if at < 0 {
		at, set.bases = len(set.bases), append(set.bases, &callBase{dir: dir})
	}
	return set.bases[at]
}

// A callPart is a subject of a call. A file has its touch, and the others have none.
type callPart struct {
	subject trigger.Subject
	text    string
	touch   *Touch
}

func (t *turn) partsOf(call activity.Call) []callPart {
	parts := []callPart{{trigger.ToolName, call.Tool, nil}}
	for _, command := range call.Commands {
		parts = append(parts, callPart{trigger.Command, command, nil})
	}
	if call.Line != "" {
		parts = append(parts, callPart{trigger.Command, "", nil})
	}
	isPossible := func(path string) bool { return len(path) <= maxPathBytes }
	for _, path := range lists.Keep(call.Writes, isPossible) {
		parts = append(parts, callPart{trigger.FileWritten, path, t.route(path, byWrite)})
	}
	for _, path := range lists.Keep(call.Reads, isPossible) {
		parts = append(parts, callPart{trigger.FileRead, path, t.route(path, byTool)})
	}
	return parts
}

// matchCall returns the patterns that match a call, in order of precedence. Those of a sub-folder's
// skill count once a touch has revealed it, and before that for a call with a file in the folder.
func (t *turn) matchCall(call activity.Call) ([]CallMatch, error) {
	parts := t.partsOf(call)
	nested := lists.Keep(t.nested, t.known)
	budget, searched := compileBudget{cfg: t.cfg}, map[string]bool{}
	for _, part := range parts {
		for _, dir := range part.touch.searchedFolders() {
			if searched[dir] {
				continue
			}
			searched[dir] = true
			found, err := t.snap.source.Nested(t.ctx, dir)
			if err != nil {
				return nil, err
			}
			for _, s := range budget.admit(found).Skills {
				if len(s.TriggerBefore) > 0 {
					nested = replaceByKey(nested, s)
				}
			}
		}
	}
	nestedCalls, _ := t.snap.compileCalls(nested) // a survey reports the faults
	return append(t.matchParts(t.snap.calls, parts), t.matchParts(nestedCalls, parts)...), nil
}

func (t *turn) matchParts(set callSet, parts []callPart) (matches []CallMatch) {
	texts := map[int]string{} // by position
	for _, base := range set.bases {
		for _, part := range parts {
			text := part.text
			if part.touch != nil {
				text = t.pathFrom(base, part.touch)
			}
			for _, pattern := range base.index.Match(nil, part.subject, text) {
				at := base.positions[pattern]
				texts[at] = cmp.Or(texts[at], part.text, parts[0].text)
			}
		}
	}
	for _, at := range slices.Sorted(maps.Keys(texts)) {
		m := set.patterns[at]
		m.Text = texts[at]
		matches = append(matches, m)
	}
	return matches
}

// pathFrom returns a file's path as the globs of base see it, or "" if it lies outside.
func (t *turn) pathFrom(base *callBase, touch *Touch) string {
	for _, path := range []string{touch.RulePath, touch.Path} {
		if rel, inside := t.locate(path, base.dir, base.real); inside {
			return rel
		}
	}
	return ""
}
