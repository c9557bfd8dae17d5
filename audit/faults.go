package audit

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/legacy"
	"github.com/skillcue/skillcue/skill"
)

// This file says what the diagnostics of an agent's profile cost.

// Loses reports whether a warning of this code means that the agent loses a file or a part of one.
func Loses(code skill.Code) bool {
	return slices.Contains([]skill.Code{
		skill.CodeNotRead, skill.CodeShadowed, skill.CodeFrontMatter, skill.CodeEncoding, skill.CodeDescriptionCut,
		skill.CodeCatalogBudget, skill.CodeUnreadable, skill.CodeOutsideProject, skill.CodeLinkAsText,
		skill.CodeCommentedOut, skill.CodeOverLimit,
	}, code)
}

// Misreads reports whether a warning of this code means that the agent loads a file otherwise than it was meant.
func Misreads(code skill.Code) bool {
	return slices.Contains([]skill.Code{
		skill.CodeFrontMatter, skill.CodeDescriptionCut, skill.CodeEncoding, skill.CodeOverLimit,
		skill.CodeInvalidField, skill.CodeIgnoredKey, skill.CodeUnreadable, skill.CodeCommentedOut,
	}, code)
}

// Alters reports whether a finding of this code, about a file that loads, means that the agent
// removes some of its text, or that another skill or command has its name.
func Alters(code skill.Code) bool {
	return code == skill.CodeTextRemoved || code == skill.CodeShadowed || code == skill.CodeReplacesBundled
}

// Faults returns what goes wrong with the single files that the agent finds: the diagnostics
// of its inventory, the descriptions that are over its limit, and the keys that it ignores.
func (v *View) Faults() []skill.Diagnostic {
	faults := slices.Clone(v.Inventory.Diagnostics)
	for _, l := range v.Prompt.Listed {
		if l.Clipped {
			faults = append(faults, skill.Diagnostic{
				Path: l.Skill.Source, Line: l.Skill.Line("description"), Code: skill.CodeDescriptionCut,
				Severity: skill.Warning, Remedy: "shorten it",
				Message: "the description is longer than the catalog allows for one, and loses its end",
			})
		}
	}
	if !v.Profile().Keywords {
		return faults
	}
	for _, s := range v.Inventory.Skills {
		if keys := ignoredRefinements(s); len(keys) > 0 {
			faults = append(faults, skill.Diagnostic{
				Path: s.Source, Line: s.Line(keys...), Code: skill.CodeIgnoredKey, Severity: skill.Warning,
				Subject: strings.Join(keys, "\n"),
				Remedy:  "use keywords that need no refinement, or name your agents under agents: in .skillcue.yaml",
			}.Saying("%s will be ignored, as by every agent that has neither skillcue nor its hook",
				strings.Join(keys, " and ")))
		}
	}
	return faults
}

// ignoredRefinements returns the keys that narrow or widen the keywords of s, and that its reader did not take.
func ignoredRefinements(s *skill.Skill) []string {
	isRead := map[string]bool{
		"trigger-except":   len(s.TriggerExcept) > 0,
		"trigger-patterns": len(s.TriggerPatterns) > 0,
		"trigger-scope":    s.TriggerScope != "",
	}
	keys := []string{"trigger-except", "trigger-patterns", "trigger-scope"}
	return slices.DeleteFunc(keys, func(key string) bool { return isRead[key] || s.Line(key) == 0 })
}

// Overrules reports whether the audit knows better than the agent's warning of a file that it passes over,
// or of triggers that it ignores: the hook or a copy delivers the text, or the delivery has a better remedy.
// isInstalled tells the project's own files from those of a collection, for which no delivery speaks.
func (a Audit) Overrules(warning skill.Diagnostic, isInstalled func(source string) bool) bool {
	isUnread := warning.Code == skill.CodeNotRead
	isOfTriggers := warning.Code == skill.CodeIgnoredKey && strings.Contains(warning.Subject, "trigger")
	return (isUnread || isOfTriggers) && slices.ContainsFunc(a.Deliveries, func(d Delivery) bool {
		isOfTheFile := d.Source == warning.Path || d.copies[warning.Path]
		return isOfTheFile && (d.ByHook || isUnread && !d.Faulty && isInstalled(d.Source))
	})
}

// ReadLost adds to the inventory what the agent would make of the files that another file's
// fault took down, so that one run names the faults that a repair would uncover.
func (v *View) ReadLost(ctx context.Context) error {
	byFolder := map[string][]string{}
	for _, s := range v.Inventory.Skipped {
		child := s.Source
		if _, isInstructions := legacy.InstructionName(filepath.Base(child)); isInstructions || s.Reason != skill.Lost {
			continue
		}
		if strings.EqualFold(filepath.Base(child), "SKILL.md") {
			child = filepath.Dir(child)
		}
		if _, err := v.opts.Cache.Stat(child); err == nil {
			dir := filepath.Dir(child)
			byFolder[dir] = append(byFolder[dir], filepath.Base(child))
		}
	}
	for dir, only := range byFolder {
		source := skillcue.Source{Path: dir, Only: only, InProject: fspath.Within(v.Project(), dir)}
		alone, err := skillcue.Open(ctx, skillcue.Options{
			Profile: v.Profile(), Workdir: v.opts.Workdir, OnlySources: true, Sources: []skillcue.Source{source},
			Limits: v.opts.Limits, AllowOutsideLinks: v.opts.AllowOutsideLinks,
		})
		if err != nil {
			return err
		}
		inv := alone.Loaded()
		v.Inventory.Skills = slices.Concat(v.Inventory.Skills, inv.Skills)
		v.Inventory.Diagnostics = slices.Concat(v.Inventory.Diagnostics, inv.Diagnostics)
	}
	return nil
}
