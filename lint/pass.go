package lint

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/audit"
	"github.com/skillcue/skillcue/audit/syncfile"
	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/git"
	"github.com/skillcue/skillcue/internal/lists"
	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/internal/vfs"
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

	inUse   []skillcue.Profile
	project string
	disk    *vfs.FS // rules read through it, or else they miss the fixes that are being tried
	synced  syncfile.Record

	bySource   map[string]*skill.Skill // the first of Skills in each file
	agentRules map[string]bool         // the files that are path rules to the chosen profile

	subagents []*skill.Skill            // Claude Code's, each held as if it were a skill
	preloads  map[*skill.Skill][]string // the skills that each of them lists
	byName    map[string][]string       // see filesByName
	mentioned map[mention]bool          // the names that the running rule has reported, without offsets

	files    map[string]bool // those being linted
	reported map[position]bool
	bundles  map[string][]textFile // what was read of a folder, or of a skill's own file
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

// has reports whether a code was reported at a line of the file of s.
func (p *Pass) has(s *skill.Skill, line int, code skill.Code) bool {
	return p.reported[position{s.Source, line, code}]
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
		d = p.atSource(d)
		p.run.add(d)
		p.offerFix(cause, d)
	}
}

// sourceOf returns the file that an unchanged output of sync stands for, or "".
func (p *Pass) sourceOf(path string) string {
	source, isOutput := p.synced.Wrote(p.project, path)
	rel, _ := fspath.Rel(p.project, path)
	if from := p.synced.Sources[rel]; isOutput && source == "" && len(from) > 0 {
		source = filepath.Join(p.project, from[0])
	}
	if p.bySource[source] == nil {
		return ""
	}
	return source
}

// atSource moves a finding about an output of sync to the file that people edit. If the agent
// has that text whole, it is better off than without the output, so the finding fails no check.
func (p *Pass) atSource(d skill.Diagnostic) skill.Diagnostic {
	source := p.sourceOf(d.Path)
	if source == "" {
		return d
	}
	if p.synced.IsCopy(p.project, d.Path) {
		d.Line = 0 // a copy has its own head
	}
	d.Path = source
	for _, a := range p.audits {
		isWhole := func(got audit.Delivery) bool { return got.Source == source && got.Shortfall.Cause == "" }
		if a.Agent == d.Agent && d.Severity == skill.Warning && slices.ContainsFunc(a.Deliveries, isWhole) {
			d.Severity = skill.Info
		}
	}
	return d
}

func (l *linter) newPass(ctx context.Context, u *unit) (p *Pass, err error) {
	p = &Pass{
		run: l, unit: u, inUse: l.Agents, project: git.Project(u.dir), bySource: map[string]*skill.Skill{},
		agentRules: map[string]bool{}, files: map[string]bool{}, reported: map[position]bool{},
	}
	p.bundles = map[string][]textFile{}
	p.disk = l.Load.Cache
	p.synced, _ = syncfile.ReadIn(p.disk, p.project) // a damaged record names no output, so all files are checked
	if l.Agents == nil {
		p.inUse = audit.Marked(p.project)
	}
	opts, base, chosen := u.options(l.Load), skillcue.Universal(), l.Load.Profile
	if chosen.Name == base.Name {
		base = chosen
	}
	known := map[string]bool{}
	p.base, err = p.look(ctx, opts, audit.WithoutOutputs(base, p.synced), known)
	if err != nil {
		return nil, err
	}
	p.agent = p.base
	for _, profile := range p.profiles() {
		view, err := p.look(ctx, opts, profile, known)
		switch {
		case err != nil:
			return nil, err
		case profile.Name == chosen.Name:
			p.agent = view
		default:
			p.others = append(p.others, view)
		}
	}
	p.readSubagents()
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

// profiles returns the agents that the files are held to: the chosen one, those in use and,
// unless the options name these, all that read the files' folders.
func (p *Pass) profiles() []skillcue.Profile {
	chosen, held := p.run.Load.Profile, p.inUse
	switch {
	case p.run.Agents != nil:
	case p.unit.kind == wholeProject:
		held = slices.Concat(held, audit.Readers(p.base.Folders()...), p.base.Overfilled())
	default:
		held = skillcue.Profiles()
	}
	var profiles []skillcue.Profile
	for _, profile := range slices.Concat(skillcue.Profiles(), []skillcue.Profile{chosen}, held) {
		if profile.Name == chosen.Name {
			profile = chosen
		} else if !slices.ContainsFunc(held, isNamed(profile)) {
			continue
		}
		isBase := profile.Name == "" || profile.Name == p.base.Profile().Name
		if !isBase && !slices.ContainsFunc(profiles, isNamed(profile)) {
			profiles = append(profiles, profile)
		}
	}
	return profiles
}

// look loads the unit under a profile, the universal one first, and takes in the files that are not yet known.
func (p *Pass) look(
	ctx context.Context, opts skillcue.Options, profile skillcue.Profile, known map[string]bool,
) (*audit.View, error) {
	view, err := audit.Look(ctx, opts, p.unit.adapt(profile))
	if err != nil {
		return nil, err
	}
	isBase, inv := p.base == nil, &view.Inventory
	// A part of the project, or an agent that reads only some of its files, misses names that exist.
	if !isBase || !p.unit.everything {
		isOfName := func(d skill.Diagnostic) bool { return d.Code == skill.CodeUnknownName }
		inv.Diagnostics = slices.DeleteFunc(slices.Clone(inv.Diagnostics), isOfName)
	}
	if err := view.ReadLost(ctx); err != nil {
		return nil, err
	}
	// A file that only one agent finds, such as CLAUDE.local.md, is read in that agent's way.
	for _, s := range inv.Skills {
		if !known[s.Source] && s.Unavailable == "" {
			p.Skills = append(p.Skills, s)
			p.bySource[s.Source] = cmp.Or(p.bySource[s.Source], s)
		}
	}
	for _, source := range view.Sources() {
		known[source] = true
		if !p.run.checked[source] && p.unit.covers(source, isBase) {
			p.files[source] = true
		}
	}
	return view, nil
}

// lineAt returns the line of the file that holds a byte of the body.
func lineAt(s *skill.Skill, offset int) int { return s.BodyLine + text.Line(s.Body, offset) - 1 }

// quoted returns items for a message: in quotes, and no more than most of them.
func quoted(items []string, most int) string {
	shown := lists.Map(lists.Head(items, most), func(s string) string { return strconv.Quote(text.HeadRunes(s, 80)) })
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
