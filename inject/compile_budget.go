package inject

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/skillcue/skillcue/skill"
	"github.com/skillcue/skillcue/trigger"
)

func (cfg *Config) globOptions() trigger.GlobOptions {
	return trigger.GlobOptions{
		Dialect: cfg.Rules.Touch.Globs, Reader: cfg.Rules.Touch.GlobReader,
		MaxBytes: cfg.Limits.GlobBytes, MaxExpansions: cfg.Limits.BraceExpansions,
	}
}

// A compileBudget bounds the compiled size of the skills of one load, one touch
// or one survey. A skill that it refuses leaves the inventory, so that no later
// reader of the inventory compiles it either.
type compileBudget struct {
	cfg   *Config
	spent int
}

// admit returns inv with the skills that do not fit moved to Skipped. It takes the
// smallest first, so that costly files cannot crowd out ordinary ones.
func (b *compileBudget) admit(inv skill.Inventory) skill.Inventory {
	limits := b.cfg.Limits
	sizes := map[*skill.Skill]int{}
	var rules []*skill.Skill
	for _, s := range inv.Skills {
		if s.Kind == skill.Path || len(s.TriggerPatterns)+len(s.TriggerBefore) > 0 {
			sizes[s] = b.compiledSize(s)
			rules = append(rules, s)
		}
	}
	slices.SortStableFunc(rules, func(x, y *skill.Skill) int { return cmp.Compare(sizes[x], sizes[y]) })
	refused := map[*skill.Skill]skill.Diagnostic{}
	for _, s := range rules {
		switch size := sizes[s]; {
		case size > limits.CompiledBytes:
			refused[s] = tooCostly(s, size, "compiled-bytes", limits.CompiledBytes, "one file")
		case size > limits.TotalCompiledBytes-b.spent:
			refused[s] = tooCostly(s, size, "total-compiled-bytes", limits.TotalCompiledBytes, "all files together")
		default:
			b.spent += size
		}
	}
	if len(refused) == 0 {
		return inv
	}
	kept := skill.Inventory{Skipped: slices.Clip(inv.Skipped), Diagnostics: slices.Clip(inv.Diagnostics)}
	for _, s := range inv.Skills {
		if cause, ok := refused[s]; ok {
			skipped := skill.Skipped{Name: s.Name, Source: s.Source, Reason: skill.Rejected, Cause: cause}
			kept.Skipped = append(kept.Skipped, skipped)
			kept.Diagnostics = append(kept.Diagnostics, cause)
		} else {
			kept.Skills = append(kept.Skills, s)
		}
	}
	return kept
}

func (b *compileBudget) compiledSize(s *skill.Skill) int {
	total := b.cfg.globOptions().CompiledSize(s.Paths)
	for _, pattern := range s.TriggerPatterns {
		size, _ := trigger.CheckPattern(pattern) // one that is refused takes nothing
		total += size
	}
	for _, written := range s.TriggerBefore {
		pattern, _ := trigger.ParseCallPattern(written)
		total += b.cfg.globOptions().CompiledSize([]string{pattern.Text}) // a text takes less than a glob
	}
	return total
}

func tooCostly(s *skill.Skill, size int, limitName string, limit int, limitOf string) skill.Diagnostic {
	what, line := "globs", s.PathsLine()
	if len(s.TriggerPatterns)+len(s.TriggerBefore) > 0 {
		what, line = "patterns", s.Line("trigger-patterns", "trigger-before")
	}
	return skill.Diagnostic{
		Path: s.Source, Line: line, Code: skill.CodeOverLimit, Severity: skill.Error, Remedy: skill.Raise(limitName),
		Message: fmt.Sprintf("its %s would take about %d bytes once compiled, which passes the limit of %d for %s",
			what, size, limit, limitOf),
	}
}

// countKept returns how many of some are in kept, which has them first and in the same order.
func countKept(some, kept []*skill.Skill) int {
	n := 0
	for _, s := range some {
		if n < len(kept) && kept[n] == s {
			n++
		}
	}
	return n
}
