package lint

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/audit"
	"github.com/skillcue/skillcue/audit/relay"
	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/lists"
	"github.com/skillcue/skillcue/internal/phrase"
	"github.com/skillcue/skillcue/skill"
)

func agentRules() []Rule {
	return []Rule{{
		Code: "agent-loses", Severity: skill.Warning, Run: checkLosses,
		Summary: "An agent that the project uses does not get a skill or a rule as it was meant.",
		Explanation: "It does not look where the file stands, or it cannot express the scope, such as a keyword. " +
			"What an installed hook delivers is no loss. Where nothing can be done, or a setting is the cause, " +
			"it is info. With `--profile`, a file that is not read is the error `not-read`.",
		Remedy: "each finding names the command that ends it, or what there is to decide",
	}, {
		Code: "delivered-twice", Severity: skill.Warning, Run: checkRepeats,
		Summary: "One text reaches an agent from two files.",
		Explanation: "It is paid for twice, and the copies drift apart. The second may be a part of a longer " +
			"always-on file. An agent that reads AGENTS.md and also follows an import of it is info.",
		Remedy: "keep one of them",
	}, {
		Code: "accidental-rule", Severity: skill.Warning, Run: each(checkAccident),
		Summary: "A page such as docs/agents.md is read as an instruction file.",
		Explanation: "Some agents match the name in any case, and all do on macOS and Windows. The whole page then " +
			"enters the prompt. A name that no agent in use reads is not reported.",
		Remedy: "rename it, or write its name in capitals if it is meant as instructions",
	}}
}

// uses reports whether the project uses the agent of a view.
func (p *Pass) uses(view *audit.View) bool {
	return slices.ContainsFunc(p.inUse, isNamed(view.Profile()))
}

func isNamed(as skillcue.Profile) func(skillcue.Profile) bool {
	return func(p skillcue.Profile) bool { return p.Name == as.Name }
}

// counted returns the view of the chosen agent, or else of those in use.
func (p *Pass) counted() []*audit.View {
	if p.agent != p.base {
		return []*audit.View{p.agent}
	}
	return lists.Keep(p.others, p.uses)
}

// audit follows each text of a project to the agents that count.
func (p *Pass) audit(ctx context.Context) (err error) {
	if p.unit.kind == wholeProject {
		p.audits, err = audit.Audits(ctx, p.base, p.counted()...)
	}
	if err == nil && p.audits != nil && p.run.Advise != nil {
		load := p.run.Load
		load.Workdir = p.unit.dir
		err = p.run.Advise(ctx, load, p.audits)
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

// standing returns the warnings of an agent that its audit does not overrule.
func (p *Pass) standing(view *audit.View, warnings ...[]skill.Diagnostic) []skill.Diagnostic {
	all := slices.Concat(warnings...)
	for _, a := range p.audits {
		if a.Agent == view.Profile().Name {
			all = slices.DeleteFunc(all, func(d skill.Diagnostic) bool { return a.Overrules(d, p.installed) })
		}
	}
	return all
}

// reportUnread reports the files that the chosen agent never comes across.
func (p *Pass) reportUnread() {
	for agent, d := range p.faults {
		if d.Verdict == audit.Lost && !d.Faulty && !d.Off {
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
	if d.Verdict == audit.Rescoped && !d.Widened && p.sourceOf(d.Carriers[0]) != "" {
		finding.Subject = string(audit.Lost) // sync has eased that loss, so a baseline knows it
	}
	return finding
}

// told returns the files whose fault has a finding of its own.
func (p *Pass) told() map[string]bool {
	told := map[string]bool{}
	for at := range p.reported {
		isIgnoredByChosen := at.code == skill.CodeIgnoredKey && p.agent != p.base
		told[at.path] = told[at.path] || audit.Loses(at.code) || at.code == codeNotPortable || isIgnoredByChosen
	}
	return told
}

func checkLosses(_ context.Context, p *Pass) error {
	told := p.told()
	for agent, d := range p.faults {
		finding := p.findingOf(agent, d)
		switch {
		case told[d.Source] && (d.Faulty || p.agent != p.base),
			d.Faulty && d.Code != skill.CodeNotRead && !d.Personal && (d.Code != "" || d.Verdict != audit.Lost):
			continue
		case d.Verdict == audit.Lost:
			finding.Message = agent + " never gets this: " + d.Cause
		case d.Verdict == audit.Rescoped:
			finding.Message = "under " + agent + ", " + d.Cause
		default:
			continue
		}
		if d.Remedy.Offers(audit.None) && !d.Widened || d.Off {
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
			if d.Code == skill.CodeDescriptionCut && p.uses(view) && p.installed(d.Path) {
				d.Code, d.Severity, d.Agent = p.rule.Code, skill.Info, view.Profile().Name
				p.report(d)
			}
		}
	}
}

func checkRepeats(_ context.Context, p *Pass) error {
	told := p.told()
	for agent, d := range p.faults {
		isTold := d.Faulty && slices.ContainsFunc(d.Carriers, func(source string) bool { return told[source] })
		if d.Verdict != audit.Twice || isTold {
			continue
		}
		finding := p.findingOf(agent, d).Saying("%s gets this more than once: %s", agent, d.Cause)
		// To import AGENTS.md is the layout that Claude Code documents, so the limit is the other agent's.
		if filepath.Base(d.Source) == "AGENTS.md" && len(slices.Compact(slices.Clone(d.Carriers))) == 1 {
			finding.Severity, finding.Remedy = skill.Info, "it costs tokens, and nothing is lost"
			finding.Message = agent + " gets this more than once: it reads AGENTS.md, and follows an import of it too"
		}
		p.report(finding)
	}
	return nil
}

func checkAccident(p *Pass, s *skill.Skill) {
	name := filepath.Base(s.Source)
	mayRead := func(view *audit.View) bool {
		return name == "agents.md" || strings.EqualFold(name, view.InstructionFile()) ||
			slices.ContainsFunc(view.Inventory.Skills, func(o *skill.Skill) bool { return o.Source == s.Source })
	}
	if relay.IsAccidental(s) && (len(p.counted()) == 0 || slices.ContainsFunc(p.counted(), mayRead)) {
		p.Reportf(s, 0, "its name makes it a rule for all of %s, at about %s tokens",
			s.Below, phrase.Number(p.base.Tokens(s.Body)))
	}
}

// noteUnchecked adds to [Report].Unchecked.
func (p *Pass) noteUnchecked(ctx context.Context) {
	if !p.unit.everything || p.run.Load.OnlySources {
		return
	}
	for _, s := range p.base.Unread(ctx, p.base.Inventory) {
		rel, inside := fspath.Rel(p.unit.dir, s.Source)
		isOwn := inside && !audit.IsSample(rel) && !strings.Contains("/"+rel, "/"+manifestFolder+"/")
		if isSkillFile(s.Source) && !p.files[s.Source] && isOwn {
			p.run.unchecked = append(p.run.unchecked, s.Source)
		}
	}
}
