package lint

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/audit"
	"github.com/skillcue/skillcue/audit/syncfile"
	"github.com/skillcue/skillcue/internal/git"
	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/skill"
)

// A Pass gives a rule the skills that an agent would hold together, and takes its
// findings. It is for one goroutine, and valid until the rule returns.
type Pass struct {
	// Skills are read as their authors meant them, whatever the profile. They include
	// the neighbours of the files being linted, and must not be changed.
	Skills []*skill.Skill

	run    *linter
	unit   *unit
	rule   Rule
	base   *audit.View   // the universal profile's
	agent  *audit.View   // the chosen profile's; base if there is none
	others []*audit.View // the other built-in profiles'
	audits []audit.Audit // of the chosen agent, or else of those in use

	project string
	synced  syncfile.Record

	bySource   map[string]*skill.Skill // the first of Skills in each file
	agentRules map[string]bool         // the files that are path rules to the chosen profile

	files    map[string]bool // those being linted
	reported map[position]bool
}

// A position is where a code was reported.
type position struct {
	path string
	line int
	code skill.Code
}

// Wants reports whether a finding of the running rule about s would be kept.
func (p *Pass) Wants(s *skill.Skill) bool {
	return p.files[s.Source] && !p.run.muted.cover(p.rule.Code, s.Source)
}

// Reportf reports a finding at a line of the file of s, or with line 0 about all of it. The
// finding has the rule's code, severity and remedy. Its subject, by which a baseline knows it,
// is a [skill.About] among args, or else the key on that line.
func (p *Pass) Reportf(s *skill.Skill, line int, format string, args ...any) {
	p.reportAs(p.rule.Severity, s, line, format, args...)
}

func (p *Pass) reportAs(severity skill.Severity, s *skill.Skill, line int, format string, args ...any) {
	d := p.finding(s, line).Saying(format, args...)
	d.Severity = severity
	p.report(d)
}

// finding returns a finding of the running rule that has no message yet.
func (p *Pass) finding(s *skill.Skill, line int) skill.Diagnostic {
	r := p.rule
	return skill.Diagnostic{Path: s.Source, Line: line, Code: r.Code, Severity: r.Severity, Remedy: r.Remedy}
}

// subject returns that of d, or else the key on its line.
func (p *Pass) subject(d skill.Diagnostic) string {
	if s := p.bySource[d.Path]; s != nil && d.Subject == "" {
		return keyAt(s, d.Line)
	}
	return d.Subject
}

func keyAt(s *skill.Skill, line int) string {
	if at := slices.IndexFunc(s.Fields, func(f skill.Field) bool { return f.Line == line }); at >= 0 {
		return s.Fields[at].Key
	}
	return ""
}

// subjectOf returns the subject of a finding about several things: one a line, in order.
func subjectOf(items []string) string { return strings.Join(slices.Sorted(slices.Values(items)), "\n") }

func (p *Pass) report(d skill.Diagnostic) { p.reportFor(d.Code, d) }

// reportFor reports a finding whose cause has another code, and is mended as that is.
func (p *Pass) reportFor(cause skill.Code, d skill.Diagnostic) {
	if p.files[d.Path] || d.Path == "" {
		d.Subject = p.subject(d)
		p.reported[position{d.Path, d.Line, d.Code}] = true
		p.run.add(d)
		p.offerFix(cause, d)
	}
}

func (l *linter) newPass(ctx context.Context, u *unit) (*Pass, error) {
	p := &Pass{run: l, unit: u, agentRules: map[string]bool{}, files: map[string]bool{}, reported: map[position]bool{}}
	p.project = git.Project(u.dir)
	p.synced, _ = syncfile.Read(p.project) // a damaged record names no output, so all files are checked
	profiles, chosen := skillcue.Profiles(), l.Load.Profile
	if at := slices.IndexFunc(profiles, func(b skillcue.Profile) bool { return b.Name == chosen.Name }); at >= 0 {
		profiles[at] = chosen
	} else if chosen.Name != "" {
		profiles = append(profiles, chosen)
	}
	for _, agent := range l.Agents {
		if !slices.ContainsFunc(profiles, func(p skillcue.Profile) bool { return p.Name == agent.Name }) {
			profiles = append(profiles, agent)
		}
	}
	profiles = slices.DeleteFunc(profiles, func(p skillcue.Profile) bool {
		if l.Agents != nil {
			return p.Name != chosen.Name && p.Name != skillcue.Universal().Name && !l.uses(u, p)
		}
		return p.Name != chosen.Name && !audit.Concerns(git.Project(u.dir), p)
	})
	profiles[0] = audit.WithoutOutputs(profiles[0], p.synced)
	known := map[string]bool{}
	opts := u.options(l.Load)
	for i, profile := range profiles {
		view, err := audit.Look(ctx, opts, u.adapt(profile))
		if err != nil {
			return nil, err
		}
		// A part of the project, or an agent that reads only some of its files, misses names that exist.
		if i > 0 || !u.everything {
			view.Inventory.Diagnostics = slices.DeleteFunc(slices.Clone(view.Inventory.Diagnostics), func(d skill.Diagnostic) bool {
				return d.Code == skill.CodeUnknownName
			})
		}
		if err := view.ReadLost(ctx); err != nil {
			return nil, err
		}
		switch {
		case i == 0:
			p.base, p.agent = view, view
		case profile.Name == chosen.Name:
			p.agent = view
		default:
			p.others = append(p.others, view)
		}
		// A file that only one agent finds, such as CLAUDE.local.md, is read in that agent's way.
		for _, s := range view.Inventory.Skills {
			if !known[s.Source] && s.Unavailable == "" {
				p.Skills = append(p.Skills, s)
			}
		}
		for _, source := range view.Sources() {
			known[source] = true
			if !l.checked[source] && u.covers(source, view == p.base) {
				p.files[source] = true
			}
		}
	}
	p.bySource = make(map[string]*skill.Skill, len(p.Skills))
	for _, s := range slices.Backward(p.Skills) {
		p.bySource[s.Source] = s
	}
	if err := p.audit(ctx); err != nil {
		return nil, err
	}
	for _, s := range p.agent.Inventory.Skills {
		p.agentRules[s.Source] = s.Kind == skill.Path
	}
	// A link or a copy is linted as the file that stands in for it.
	for _, s := range p.base.Inventory.Skipped {
		if s.Reason == skill.Duplicate && s.Winner != "" && p.files[s.Source] && !l.checked[s.Winner] {
			p.files[s.Winner] = true
		}
	}
	return p, nil
}

// lineAt returns the line of the file that holds a byte of the body.
func lineAt(s *skill.Skill, offset int) int { return s.BodyLine + text.Line(s.Body, offset) - 1 }

// quoted returns items for a message: in quotes, and no more than most of them.
func quoted(items []string, most int) string {
	var shown []string
	for _, item := range items[:min(len(items), most)] {
		shown = append(shown, strconv.Quote(text.HeadRunes(item, 80)))
	}
	if len(items) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(shown, ", "), len(items)-most)
	}
	return strings.Join(shown, ", ")
}

// andMore ends a message that stands for n findings in one file.
func andMore(n int) string {
	if n <= 1 {
		return ""
	}
	return fmt.Sprintf(" (and %d more in this file)", n-1)
}

// grouped returns n with commas between its thousands.
func grouped(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", grouped(n/1000), n%1000)
}
