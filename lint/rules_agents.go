package lint

import (
	"context"
	"slices"
	"strings"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/audit"
	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/git"
	"github.com/skillcue/skillcue/internal/phrase"
	"github.com/skillcue/skillcue/skill"
)

func agentRules() []Rule {
	return []Rule{{
		Code: "agent-loses", Severity: skill.Warning, Run: checkLosses,
		Summary: "An agent that the project uses does not get a skill or a rule as it was meant.",
		Explanation: "It does not look where the file stands, or it cannot express the scope, such as a keyword. What an installed " +
			"hook delivers is no loss. Where nothing can be done, or only in each user's settings, it is info. With `--profile`, a file that is not read is the error `not-read`.",
		Remedy: "run skillcue sync, or install the agent's hook",
	}, {
		Code: "delivered-twice", Severity: skill.Warning, Run: checkRepeats,
		Summary:     "One text reaches an agent from two files.",
		Explanation: "It is paid for twice, and the copies drift apart. The second may be a part of a longer always-on file.",
		Remedy:      "keep one of them",
	}, {
		Code: "accidental-rule", Severity: skill.Warning, Run: each(checkAccident),
		Summary:     "A page such as docs/agents.md is read as an instruction file.",
		Explanation: "Some agents match the name in any case, and all do on macOS and Windows. The whole page then enters the prompt.",
		Remedy:      "rename it, or write its name in capitals if it is meant as instructions",
	}}
}

// uses reports whether a project uses an agent.
func (l *linter) uses(u *unit, agent skillcue.Profile) bool {
	if l.Agents == nil {
		return audit.IsMarked(git.Project(u.dir), agent)
	}
	return slices.ContainsFunc(l.Agents, func(named skillcue.Profile) bool { return named.Name == agent.Name })
}

// audit follows each text of a project to the agents that count.
func (p *Pass) audit(ctx context.Context) (err error) {
	views := slices.DeleteFunc(slices.Clone(p.others), func(v *audit.View) bool { return !p.run.uses(p.unit, v.Profile()) })
	if p.agent != p.base {
		views = []*audit.View{p.agent}
	}
	if p.unit.kind == wholeProject {
		p.audits, err = audit.Audits(ctx, p.base, views...)
	}
	return err
}

// faults yields each agent's name with each delivery that leaves something to mend.
func (p *Pass) faults(yield func(string, audit.Delivery) bool) {
	for _, a := range p.audits {
		for _, d := range a.Deliveries {
			if !d.IsSound() && p.installed(d.Source) && !yield(a.Agent, d) {
				return
			}
		}
	}
}

// isHarmless reports whether the audit overrules what an agent's loader says of a file that it
// passes over or of triggers that it ignores: a copy or the hook delivers the text, or the
// audit has a better remedy.
func (p *Pass) isHarmless(view *audit.View, d skill.Diagnostic) bool {
	isUnread := d.Code == skill.CodeNotRead
	at := slices.IndexFunc(p.audits, func(a audit.Audit) bool { return a.Agent == view.Profile().Name })
	if at < 0 || !isUnread && (d.Code != skill.CodeIgnoredKey || !strings.Contains(d.Subject, "trigger")) {
		return false
	}
	return slices.ContainsFunc(p.audits[at].Deliveries, func(v audit.Delivery) bool {
		return (v.Source == d.Path || v.Copies[d.Path]) && (v.ByHook || isUnread && !v.Faulty && p.installed(v.Source))
	})
}

// reportUnread reports the files that the chosen agent never comes across.
func (p *Pass) reportUnread() {
	for agent, d := range p.faults {
		if d.Verdict == audit.Lost && !d.Faulty {
			p.report(skill.Diagnostic{
				Path: d.Source, Code: skill.CodeNotRead, Severity: skill.Error, Remedy: d.Remedy.String(),
				Agent: agent, Message: agent + " does not look for this file where it stands",
			})
		}
	}
}

// findingOf returns the running rule's finding about a delivery, with no message yet.
func (p *Pass) findingOf(agent string, d audit.Delivery) skill.Diagnostic {
	finding := p.finding(d.Skill, 0)
	finding.Remedy, finding.Agent = d.Remedy.String(), agent
	finding.Subject = subjectOf(append([]string{string(d.Verdict)}, d.Carriers...))
	return finding
}

func checkLosses(_ context.Context, p *Pass) error {
	told := map[string]bool{} // the files whose fault has a finding of its own
	for at := range p.reported {
		told[at.path] = told[at.path] || slices.Contains(lossCodes, at.code) || at.code == codeNotPortable || at.code == skill.CodeIgnoredKey && p.agent != p.base
	}
	for agent, d := range p.faults {
		finding := p.findingOf(agent, d)
		switch {
		case d.Faulty && (told[d.Source] || d.Code != skill.CodeNotRead) || told[d.Source] && p.agent != p.base:
			continue
		case d.Verdict == audit.Lost:
			finding.Message = agent + " never gets this: " + d.Cause
		case d.Verdict == audit.Rescoped:
			finding.Message = "under " + agent + ", " + d.Cause
		default:
			continue
		}
		if d.Remedy.Offers(audit.None) && !d.Widened {
			finding.Severity = skill.Info
		}
		p.report(finding)
	}
	if p.agent == p.base {
		p.reportWithheld()
	}
	return nil
}

// reportWithheld says once that an agent's settings keep all descriptions from its model. It is
// no warning, since no file is at fault, and each user may have changed the setting at home.
func (p *Pass) reportWithheld() {
	for _, view := range p.others {
		for _, d := range view.Prompt.Diagnostics {
			if d.Code == skill.CodeDescriptionCut && p.installed(d.Path) {
				d.Code, d.Severity, d.Agent = p.rule.Code, skill.Info, view.Profile().Name
				p.report(d)
			}
		}
	}
}

func checkRepeats(_ context.Context, p *Pass) error {
	for agent, d := range p.faults {
		if d.Verdict == audit.Twice {
			p.report(p.findingOf(agent, d).Saying("%s gets this more than once: %s", agent, d.Cause))
		}
	}
	return nil
}

func checkAccident(p *Pass, s *skill.Skill) {
	if audit.IsAccidental(s) {
		p.Reportf(s, 0, "its name makes it a rule for all of %s, at about %s tokens", s.Below, grouped(p.base.Tokens(s.Body)))
	}
}

// ignoredRefinements returns a finding for each skill whose keywords an agent matches without
// its patterns, scope or exceptions.
func (p *Pass) ignoredRefinements(view *audit.View) (found []skill.Diagnostic) {
	if !view.Profile().Keywords {
		return nil
	}
	for _, s := range view.Inventory.Skills {
		var keys []string
		for key, isRead := range map[string]bool{
			"trigger-patterns": len(s.TriggerPatterns) > 0, "trigger-scope": s.TriggerScope != "", "trigger-except": len(s.TriggerExcept) > 0,
		} {
			if s.Line(key) > 0 && !isRead {
				keys = append(keys, key)
			}
		}
		slices.Sort(keys)
		if len(keys) > 0 {
			found = append(found, skill.Diagnostic{
				Path: s.Source, Line: s.Line(keys...), Code: skill.CodeIgnoredKey, Severity: skill.Warning,
				Message: strings.Join(keys, " and ") + " will be ignored, as by every agent that has neither skillcue nor its hook",
				Remedy:  "use keywords that need no refinement, or name your agents under agents: in .skillcue.yaml",
				Subject: subjectOf(keys),
			})
		}
	}
	return found
}

// reportUnchecked names the skills that stand where no agent looks, which only a path makes lint check.
func (p *Pass) reportUnchecked(ctx context.Context) {
	if !p.unit.everything || p.run.Load.OnlySources {
		return
	}
	var strays []string
	for _, s := range p.base.Unread(ctx, p.base.Inventory) {
		if isSkillFile(s.Source) && !p.files[s.Source] && fspath.Within(p.unit.dir, s.Source) {
			strays = append(strays, s.Source)
		}
	}
	if len(strays) > 0 {
		p.run.add(skill.Diagnostic{
			Path: strays[0], Code: codeNothing, Severity: skill.Info, Remedy: `"skillcue lint ." checks them too`,
			Message: "lint passed over " + phrase.Count(len(strays), "SKILL.md file") + " in folders where no agent looks, such as this one",
		})
	}
}
