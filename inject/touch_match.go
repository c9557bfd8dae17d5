package inject

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/skill"
)

// A hit is a path skill that a touched path matches.
type hit struct {
	skill    *skill.Skill
	glob     string
	position int
	folder   string // the sub-folder that it was found in, if any
}

// hits returns the skills that a touch matches, in order of precedence.
func (t *turn) hits(touch *Touch) ([]hit, error) {
	var hits []hit
	for _, base := range t.snap.bases {
		if rel, ok := t.locate(cmp.Or(touch.RulePath, touch.Path), base.dir, base.real); ok {
			for _, m := range base.index.Match(nil, rel) {
				position := base.positions[m.Rule]
				s := t.snap.Skills[position]
				hits = append(hits, hit{skill: s, glob: s.Paths[m.Glob], position: position})
			}
		}
	}
	slices.SortFunc(hits, func(a, b hit) int { return cmp.Compare(a.position, b.position) })
	if touch.Ignored != "" {
		// The agent's rules are for its files. One that the host built in code holds all the same.
		return slices.DeleteFunc(hits, func(h hit) bool { return h.skill.Source != "" }), nil
	}
	nested, err := t.nestedHits(touch)
	at, _ := slices.BinarySearchFunc(hits, t.snap.nestedAt, func(h hit, at int) int { return h.position - at })
	hits = slices.Insert(hits, at, nested...)
	return slices.DeleteFunc(hits, func(h hit) bool { return touch.Except != nil && touch.Except(h.skill) }), err
}

// nestedHits matches the wide rules that earlier touches met, and then searches the
// touch's own folders.
func (t *turn) nestedHits(touch *Touch) ([]hit, error) {
	var hits []hit
	for _, s := range t.wideRules {
		if glob, ok, _ := t.matchNested(s, touch.Path); ok {
			hits = append(hits, hit{skill: s, glob: glob})
		}
	}
	budget := compileBudget{cfg: t.cfg}
	for _, dir := range touch.searchedFolders() {
		found, err := t.readFolder(dir)
		if err != nil {
			return nil, err
		}
		found = budget.admit(found)
		t.result.Diagnostics = append(t.result.Diagnostics, found.Diagnostics...)
		for _, s := range found.Skills {
			glob, ok, faults := t.matchNested(s, touch.Path)
			t.result.Diagnostics = append(t.result.Diagnostics, faults...)
			if ok {
				hits = append(hits, hit{skill: s, glob: glob, folder: dir})
			}
			if t.isWide(s, dir) {
				t.wideRules = replaceByKey(t.wideRules, s)
				t.rememberFolder(dir)
			}
		}
	}
	return hits, nil
}

// readFolder returns what a sub-folder holds. Touches of the past share one reading.
func (t *turn) readFolder(dir string) (skill.Inventory, error) {
	if known, ok := t.snap.pastFolders.Load(dir); ok && t.isPast {
		return known.(skill.Inventory), nil
	}
	found, err := t.snap.source.Nested(t.ctx, dir)
	if err == nil && t.isPast {
		t.snap.pastFolders.Store(dir, found)
	}
	return found, err
}

// matchNested matches a skill of a sub-folder. One with no globs of its own holds for its whole folder.
func (t *turn) matchNested(s *skill.Skill, path string) (glob string, ok bool, faults []skill.Diagnostic) {
	if s.Kind != skill.Path || len(s.Paths) == 0 {
		return "", false, nil
	}
	if s.Below != "" {
		return s.Paths[0], true, nil
	}
	rule, faults := t.cfg.compileGlobs(s)
	rel, inside := t.locate(path, s.Base, filepath.Join(t.snap.realDir, fspath.From(t.cfg.Workdir, s.Base)))
	if at, matches := rule.Match(rel); inside && matches {
		return s.Paths[at], true, faults
	}
	return "", false, faults
}

// isWide reports whether a rule of the sub-folder dir has globs that start above dir.
// It can then match files whose touch does not search dir.
func (t *turn) isWide(s *skill.Skill, dir string) bool {
	return s.Kind == skill.Path && s.Below == "" && !fspath.Within(filepath.Join(t.cfg.Workdir, dir), s.Base)
}

// replaceByKey returns a copy of skills that has s, in the place of an earlier reading of its file.
func replaceByKey(skills []*skill.Skill, s *skill.Skill) []*skill.Skill {
	return append(without(skills, func(old *skill.Skill) bool { return old.Key == s.Key }), s)
}

func (t *turn) rememberFolder(dir string) {
	if !slices.Contains(t.folders, dir) {
		t.folders = append(slices.Clip(t.folders), dir)
	}
}

// reloadFolders reads the remembered sub-folders again, for a new snapshot.
func (t *turn) reloadFolders() error {
	t.nested, t.wideRules = nil, nil
	budget := compileBudget{cfg: t.cfg}
	for _, dir := range t.folders {
		found, err := t.snap.source.Nested(t.ctx, dir)
		if err != nil {
			return err
		}
		for _, s := range budget.admit(found).Skills {
			if t.cfg.revealable(s) {
				t.nested = append(t.nested, s)
			} else if t.isWide(s, dir) {
				t.wideRules = append(t.wideRules, s)
			}
		}
	}
	t.indexRevealed()
	return nil
}
