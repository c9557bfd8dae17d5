package inject

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/skillcue/skillcue/internal/memo"
	"github.com/skillcue/skillcue/skill"
	"github.com/skillcue/skillcue/templates"
	"github.com/skillcue/skillcue/trigger"
)

// A snapshot is one load, compiled for matching. What it answers never changes.
type snapshot struct {
	skill.Inventory
	cfg        *Config
	source     Source
	generation uint64
	realDir    string // the working folder, links resolved
	nestedAt   int    // the index in Skills at which those of sub-folders stand

	byID     map[skill.ID]*skill.Skill
	byKey    map[skill.ID]*skill.Skill
	byName   map[string][]*skill.Skill
	byAlias  map[string][]*skill.Skill
	always   map[skill.ID]bool // the keys of the always-on skills
	awaiting []*skill.Skill    // those whose edits wait for a compaction
	spaced   []string          // the names of several words, if they can follow a slash

	keywords *keywordSet
	bases    []*globBase
	calls    callSet

	catalogFrame func() int // the bytes of a catalog with no entry

	blocks sync.Map // blockKey to rendered, filled as skills fire
	// Touches of the past share what each sub-folder holds, and which folders lie on the way to it.
	pastFolders sync.Map
	pastWays    memo.Memo
	digests     sync.Map // *skill.Skill to the digest of its body
	kept        sync.Map // skill.ID to the text that the last conversation to invoke it keeps
}

// A globBase is the path rules that are relative to one folder.
type globBase struct {
	dir, real string
	index     *trigger.PathIndex
	rules     []*trigger.PathRule
	positions []int // of each rule's skill in Skills
}

func compile(cfg *Config, src Source, generation uint64) *snapshot {
	found, budget := src.Inventory(), compileBudget{cfg: cfg}
	inv := budget.admit(found)
	inv.Diagnostics = slices.Clip(inv.Diagnostics)
	snap := &snapshot{
		Inventory: inv, cfg: cfg, source: src, generation: generation,
		byID:    make(map[skill.ID]*skill.Skill, len(inv.Skills)),
		byKey:   make(map[skill.ID]*skill.Skill, len(inv.Skills)),
		byName:  make(map[string][]*skill.Skill, len(inv.Skills)),
		byAlias: map[string][]*skill.Skill{},
		always:  map[skill.ID]bool{},
	}
	snap.catalogFrame = sync.OnceValue(func() int {
		// A template that fails does so again for the real catalog.
		frame, _ := cfg.Templates.Render(templates.AvailableSkills, templates.Data{Tool: cfg.Rules.Invocation.Tool})
		return len(frame)
	})
	snap.nestedAt = countKept(found.Skills[:src.NestedAt()], inv.Skills)
	snap.realDir, _ = src.Resolve(cfg.Workdir)
	var keyworded []*skill.Skill
	for i, s := range inv.Skills {
		snap.byID[s.ID], snap.byKey[s.Key] = s, s
		snap.byName[s.Name] = append(snap.byName[s.Name], s)
		for _, alias := range aliasesOf(s) {
			snap.byAlias[alias] = append(snap.byAlias[alias], s)
		}
		if cfg.Rules.Invocation.LooseSlash && strings.Contains(s.Name, " ") {
			snap.spaced = append(snap.spaced, s.Name)
		}
		if cfg.onReload(s) == AwaitCompaction {
			snap.awaiting = append(snap.awaiting, s)
		}
		switch s.Kind {
		case skill.Always:
			snap.always[s.Key] = true
		case skill.Keyword, skill.Task:
			keyworded = append(keyworded, s)
		case skill.Path:
			rule, faults := cfg.compileGlobs(s)
			snap.Diagnostics = append(snap.Diagnostics, faults...)
			base := snap.base(s.Base)
			base.rules, base.positions = append(base.rules, rule), append(base.positions, i)
		}
	}
	for _, base := range snap.bases {
		base.index = trigger.NewPathIndex(base.rules)
	}
	snap.keywords = cfg.compileKeywords(keyworded, cfg.RegexpMatcher)
	calls, faults := snap.compileCalls(inv.Skills)
	snap.calls, snap.Diagnostics = calls, append(snap.Diagnostics, faults...)
	return snap
}

// A keywordSet matches the keywords of some skills. Each has the rule of the same index.
type keywordSet struct {
	matcher trigger.KeywordMatcher
	skills  []*skill.Skill
	rules   []trigger.KeywordRule
}

func (cfg *Config) compileKeywords(skills []*skill.Skill, byRegexp bool) *keywordSet {
	rules := make([]trigger.KeywordRule, len(skills))
	for i, s := range skills {
		rules[i] = trigger.KeywordRule{
			Keywords: s.Triggers, Patterns: s.TriggerPatterns, Except: s.TriggerExcept,
			Scope: cmp.Or(trigger.Scope(s.TriggerScope), cfg.TriggerScope), Accented: cfg.Rules.AccentedWords,
		}
	}
	if byRegexp {
		return &keywordSet{trigger.NewRegexp(rules), skills, rules}
	}
	return &keywordSet{trigger.NewIndex(rules), skills, rules}
}

func (snap *snapshot) base(dir string) *globBase {
	if at := slices.IndexFunc(snap.bases, func(b *globBase) bool { return b.dir == dir }); at >= 0 {
		return snap.bases[at]
	}
	base := &globBase{dir: dir}
	base.real, _ = snap.source.Resolve(dir)
	snap.bases = append(snap.bases, base)
	return base
}

// compileGlobs takes a skill that a [compileBudget] has admitted.
func (cfg *Config) compileGlobs(s *skill.Skill) (*trigger.PathRule, []skill.Diagnostic) {
	rule, faults := trigger.CompileGlobs(s.Paths, cfg.globOptions())
	return rule, globDiagnostics(s, s.PathsLine(), faults)
}

func globDiagnostics(s *skill.Skill, line int, faults []*trigger.GlobError) (diagnostics []skill.Diagnostic) {
	for _, fault := range faults {
		d := skill.Diagnostic{
			Path: s.Source, Line: line, Code: skill.CodeInvalidGlob, Severity: skill.Error,
			Message: fmt.Sprintf("the glob %.80q is left out: %s", fault.Glob, fault.Reason), Subject: fault.Glob,
		}
		switch {
		case fault.OverBytes:
			d.Code, d.Remedy = skill.CodeOverLimit, skill.Raise("glob-bytes")
		case fault.OverExpansions:
			d.Code, d.Remedy = skill.CodeOverLimit, skill.Raise("brace-expansions")
		}
		diagnostics = append(diagnostics, d)
	}
	return diagnostics
}

func (snap *snapshot) survey(ctx context.Context) (skill.Inventory, error) {
	nested, err := snap.source.Tree(ctx)
	if err != nil {
		return skill.Inventory{}, err
	}
	budget := compileBudget{cfg: snap.cfg}
	nested = budget.admit(nested)
	for _, s := range nested.Skills {
		if s.Below == "" {
			_, faults := snap.cfg.compileGlobs(s)
			nested.Diagnostics = append(nested.Diagnostics, faults...)
		}
	}
	_, callFaults := snap.compileCalls(nested.Skills)
	at := snap.nestedAt
	return skill.Inventory{
		Skills:      slices.Concat(snap.Skills[:at], nested.Skills, snap.Skills[at:]),
		Skipped:     slices.Concat(snap.Skipped, nested.Skipped),
		Diagnostics: slices.Concat(snap.Diagnostics, nested.Diagnostics, callFaults),
	}, nil
}

// share returns text, as the copy that another conversation keeps if there is one.
// Many conversations that invoke one skill then hold its text once.
func (snap *snapshot) share(id skill.ID, text string) string {
	if kept, ok := snap.kept.Load(id); ok && kept == text {
		return kept.(string)
	}
	snap.kept.Store(id, text)
	return text
}
