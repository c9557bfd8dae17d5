package lint

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/audit"
	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/lists"
	"github.com/skillcue/skillcue/skill"
	"github.com/skillcue/skillcue/trigger"
)

// reportLoading reports what the engine says of the files.
func (p *Pass) reportLoading(ctx context.Context) {
	if p.agent != p.base {
		p.reportLosses()
	}
	// Where both profiles have the same to say, the chosen one has said it.
	copies := p.copies()
	isFresh := func(d skill.Diagnostic) bool {
		isUsedCopy := d.Code == skill.CodeShadowed && copyKey(d.Path) == copyKey(d.Subject) &&
			slices.ContainsFunc(copies[copyKey(d.Path)], func(s *skill.Skill) bool { return s.Source == d.Path })
		return !isUsedCopy && !p.isUsedAnyway(d) && !p.reported[position{d.Path, d.Line, d.Code}]
	}
	for _, d := range lists.Keep(p.base.Inventory.Diagnostics, isFresh) {
		p.report(d)
	}
	p.reportMisplaced()
	p.reportMisplacedParts()
	p.noteUnchecked(ctx)
}

// isUsedAnyway reports whether d calls a file shadowed that an agent in use loads in the place of its namesake.
func (p *Pass) isUsedAnyway(d skill.Diagnostic) bool {
	return d.Code == skill.CodeShadowed && slices.ContainsFunc(p.counted(), func(view *audit.View) bool {
		sources := lists.Map(view.Inventory.Skills, func(s *skill.Skill) string { return s.Source })
		isNamesake := func(source string) bool { return fspath.Real(source) == fspath.Real(d.Subject) }
		return slices.Contains(sources, d.Path) && !slices.ContainsFunc(sources, isNamesake)
	})
}

// reportLosses reports as errors what the chosen agent loses.
func (p *Pass) reportLosses() {
	view, name := p.agent, p.agent.Profile().Name
	for _, d := range p.standing(view, view.Faults(), view.Prompt.Diagnostics) {
		switch {
		case audit.Loses(d.Code):
			d.Severity = skill.Error
		case d.Code == skill.CodeIgnoredKey && d.Severity == skill.Info:
			d.Severity = skill.Warning
		}
		p.report(d)
	}
	if refusal := view.Refusal; refusal != nil {
		d := skill.Diagnostic{Path: p.unit.dir, Code: codeRefused, Severity: skill.Error, Agent: name}
		p.run.add(d.Saying("%s does not start: %s", name, refusal.Message))
	}
	for _, s := range view.Inventory.Skipped {
		// With the file at fault among those linted, one error says it all.
		if s.Reason == skill.Lost && !p.files[s.Cause.Path] {
			p.report(skill.Diagnostic{
				Path: s.Source, Code: s.Cause.Code, Severity: skill.Error, Remedy: "repair that file",
				Agent: name, Subject: s.Cause.Path,
				Message: fmt.Sprintf("%s loses this file to a fault in %s: %s", name, s.Cause.Path, s.Cause.Message),
			})
		}
	}
	p.reportUnread()
}

const (
	codeRefused     skill.Code = "conversation-refused"
	codeNotPortable skill.Code = "not-portable"
)

func portableRule() Rule {
	return Rule{
		Code: codeNotPortable, Severity: skill.Warning, Run: checkPortable,
		Summary: "An agent that reads this file refuses or misreads it.",
		Explanation: "The default profile forgives what real agents do not: a number among the triggers, a byte " +
			"order mark, an unquoted glob, braces. Lint runs the other profiles too, and reports what each would " +
			"refuse, cut or never match among the files that it finds. With `--profile`, only that agent counts, and " +
			"its losses are errors under their own codes.",
		Remedy: "see skillcue compare",
	}
}

// installed reports whether a file stands in an agent's own folder, and not in a
// collection that every profile is given.
func (p *Pass) installed(path string) bool {
	return p.unit.kind == wholeProject && !slices.ContainsFunc(p.run.Load.Sources, func(source skillcue.Source) bool {
		dir, _ := filepath.Abs(source.Path)
		return source.FS != nil || fspath.Within(dir, path)
	})
}

func checkPortable(_ context.Context, p *Pass) error {
	if p.agent != p.base {
		return nil
	}
	slips := []skill.Code{codeSpecName, codeSpecDescription, skill.CodeMisspeltKey, skill.CodeInvalidName}
	said := map[position]bool{} // by line alone: a fault that was reported needs no second voice
	for at := range p.reported {
		if slices.Contains(slips, at.code) || audit.Loses(at.code) {
			said[lineOf(at.path, at.line)] = true
		}
	}
	// Each agent in use has its say. One that only reads the folder speaks where no other has.
	inUse := lists.Keep(p.others, p.uses)
	spoken, loaded := map[position]bool{}, map[string]bool{}
	for _, view := range p.others {
		for _, s := range view.Inventory.Skills {
			loaded[s.Source] = true
		}
	}
	for i, view := range slices.Concat(inUse, slices.DeleteFunc(slices.Clone(p.others), p.uses)) {
		isInUse, earlier := i < len(inUse), maps.Clone(spoken)
		for _, d := range p.unportable(view, said) {
			isForAnother := d.Code == skill.CodeNotRead && loaded[d.Path]
			if !isInUse && d.Code != skill.CodeFolderLost && (isForAnother || earlier[lineOf(d.Path, d.Line)]) {
				continue
			}
			spoken[lineOf(d.Path, d.Line)] = true
			cause := d.Code
			if d.Severity != skill.Info {
				d.Code, d.Severity = p.rule.Code, p.rule.Severity
			}
			if cause == skill.CodeInvalidSettings && filepath.Base(filepath.Dir(d.Path)) == manifestFolder && isInUse {
				d.Severity = skill.Error // the plugin is lost to the agent that it is made for
			}
			d.Subject = subjectOf([]string{string(cause), p.subject(d)})
			p.reportFor(cause, Under(view.Profile().Name, d))
		}
		// A collection that is not installed is seldom installed whole, and a budget
		// that the user set is the same for every agent.
		if set := p.run.Load.Catalog; isInUse && p.unit.kind == wholeProject && set.Size == 0 && set.Fraction == 0 {
			p.reportBudget(view)
		}
	}
	return nil
}

func lineOf(path string, line int) position { return position{path: path, line: max(line, 1)} }

// unportable returns what an agent refuses or misreads, but for the faults that were reported already.
func (p *Pass) unportable(view *audit.View, said map[position]bool) (found []skill.Diagnostic) {
	rejected, rejectedByAll := rejectedIn(view), rejectedIn(p.base)
	skipped := map[string]bool{}
	for _, s := range view.Inventory.Skipped {
		skipped[s.Source] = true
	}
	for _, d := range p.standing(view, view.Faults(), p.deadGlobs(view)) {
		s := p.bySource[d.Path]
		isCommand := s != nil && s.Format == skill.Command // no other agent is owed it
		isPassedOver := d.Code == skill.CodeNotRead && p.installed(d.Path) && !isCommand
		isMisread := d.Severity == skill.Warning && (audit.Misreads(d.Code) || isPassedOver)
		isMisread = isMisread || p.uses(view) && audit.Alters(d.Code) && !skipped[d.Path]
		isKnown := said[lineOf(d.Path, d.Line)] || rejectedByAll[d.Path] || p.reported[position{d.Path, d.Line, d.Code}]
		switch {
		case d.Severity != skill.Error && !isMisread:
			continue
		case d.Code == skill.CodeFolderLost: // that is news even where the fault itself is not
		case isKnown, d.Code == skill.CodeTextRemoved && p.isToldAsInvisible(d):
			continue
		case rejected[d.Path]:
			d.Message = "the file is rejected: " + d.Message
		}
		found = append(found, d)
	}
	return found
}

// isToldAsInvisible reports whether invisible-character covers the line of d, there or in the source of sync's copy.
func (p *Pass) isToldAsInvisible(d skill.Diagnostic) bool {
	if !p.synced.IsCopy(p.project, d.Path) {
		return p.reported[position{d.Path, d.Line, "invisible-character"}]
	}
	lines := strings.Split(p.ownText(&skill.Skill{Source: d.Path}).text, "\n")
	_, n := findInvisible(lines[min(max(d.Line, 1), len(lines))-1])
	return n > 0
}

// Under returns d as a finding that holds for one agent only, and says so.
func Under(agent string, d skill.Diagnostic) skill.Diagnostic {
	if d.Agent != agent {
		d.Agent, d.Message = agent, "under "+agent+", "+d.Message
	}
	return d
}

func rejectedIn(view *audit.View) map[string]bool {
	rejected := map[string]bool{}
	for _, s := range view.Inventory.Skipped {
		rejected[s.Source] = s.Reason == skill.Rejected
	}
	return rejected
}

// deadGlobs returns a finding for each glob that works by default and cannot match under view.
func (p *Pass) deadGlobs(view *audit.View) (found []skill.Diagnostic) {
	for _, s := range view.Inventory.Skills {
		for _, glob := range ownGlobs(s) {
			_, broken := trigger.NeverMatches(glob, p.base.Profile().Rules.Touch.Globs)
			if reason, never := trigger.NeverMatches(glob, view.Profile().Rules.Touch.Globs); never && !broken {
				found = append(found, sayNever(skill.Diagnostic{
					Path: s.Source, Line: s.PathsLine(), Code: codeGlobNever, Severity: skill.Error,
					Remedy: "write it as plain relative globs, with * and ** alone",
				}, glob, reason))
			}
		}
	}
	return found
}
