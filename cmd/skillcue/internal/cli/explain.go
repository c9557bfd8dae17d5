package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/audit"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/ui"
	"github.com/skillcue/skillcue/inject"
	"github.com/skillcue/skillcue/internal/lists"
	"github.com/skillcue/skillcue/protocol"
	"github.com/skillcue/skillcue/rank"
)

func newExplain() *cobra.Command {
	var q skillcue.Question
	var all bool
	cmd := &cobra.Command{
		Use:   "explain [MESSAGE]",
		Short: "Say why each skill did or did not fire",
		Long: `Say why each skill did or did not fire, files that did not load included. It answers
for each agent in use, with its hook if that is installed, or for the one --profile.
With no message, call, touch or skill, the message is read from standard input.`,
		Example: `  skillcue explain "see github"
  skillcue explain --touch src/App.tsx --profile openhands
  skillcue explain --call 'Bash(git tag v1)'
  skillcue explain "ship it" --skill release`,
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	addTurnFlags(cmd, &q)
	cmd.Flags().StringVar(&q.Skill, "skill", "", "explain only the skill with this `NAME`")
	cmd.Flags().BoolVar(&all, "all", false, "fold nothing")
	flags := addLoadFlags(cmd)
	flags.addAgents(cmd)
	cmd.MarkFlagsMutuallyExclusive("profile", "agents")
	complete(cmd, "skill", flags.completeSkills)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		p, err := flags.open(cmd)
		if err != nil {
			return err
		}
		if len(args) > 0 || q.Skill == "" {
			q.Message, err = readMessage(cmd, args, q, flags.limits)
			if err != nil {
				return err
			}
		}
		p.printDiagnostics(p.err, flags.fetched)
		r, err := p.explain(cmd.Context(), q)
		switch {
		case err != nil:
			return p.fail(err)
		case p.json:
			return writeJSON(p.out.Out, r)
		}
		p.printReport(r, all, q.Skill != "")
		return nil
	}
	return cmd
}

// An explained question has the answer of one profile, and those of the agents in use.
type explained struct {
	*protocol.Explanations
	Profile string       `json:"profile"`
	Closest []closeSkill `json:"closest,omitempty"`
	Agents  []answer     `json:"agents,omitempty"`

	found  []skillcue.Explanation
	audits []audit.Audit
}

func (p *project) explain(ctx context.Context, q skillcue.Question) (r explained, err error) {
	r.Profile = p.Profile().Name
	var agents []skillcue.Profile
	if p.flags.profile == "" && r.Profile == skillcue.Universal().Name {
		agents, err = p.flags.usedAgents(p.opts.Workdir)
		if err != nil {
			return r, err
		}
	}
	whole := q
	if len(agents) > 0 {
		whole.Skill = "" // agents differ in their names for a file
	}
	r.found, err = p.NewConversation().Explain(ctx, whole)
	if err == nil && len(agents) > 0 {
		r.Agents, r.audits, err = p.askAgents(ctx, agents, whole, r.found)
	}
	if err == nil && q.Skill != whole.Skill {
		err = p.keepSkill(ctx, &r, q.Skill)
	}
	r.Explanations, r.Closest = protocol.NewExplanations(r.found), p.closest(q, r.found)
	for i, a := range r.Agents {
		r.Agents[i].Explanations = protocol.NewExplanations(a.found)
	}
	return r, err
}

func (p *project) printReport(r explained, all, isOfOne bool) {
	answers := r.Agents
	switch names := lists.Map(r.audits, withHookName); {
	case answers != nil:
		p.out.Titled("Agents in use:", ui.Plain, strings.Join(names, ", "))
		p.out.Printf("\n")
	case p.flags.profile != "":
	case r.Profile == skillcue.Universal().Name:
		p.out.Line(ui.Faint, "No agent is in use, so this is for the universal profile. --agents names yours.")
		p.out.Printf("\n")
	default:
		p.out.Linef(ui.Faint, "This is for the %s profile, which .skillcue.yaml names.", r.Profile)
		p.out.Printf("\n")
	}
	if answers == nil {
		answers = []answer{{found: r.found}}
	}
	rows := fold(answers, all || isOfOne)
	if len(rows) == 0 {
		p.printSearched(p.out)
		return
	}
	for i := range rows {
		if len(rows[i].agents) == len(answers) {
			rows[i].agents = nil
		}
	}
	p.printExplanations(rows, r.Closest, all || isOfOne)

	// What should have entered the prompt on this turn comes with its remedy. The rest is compare's.
	due := map[string]bool{}
	for _, e := range r.found {
		due[e.Source] = e.Fired || e.Reason == inject.NearMiss
	}
	shown := keepDeliveries(r.audits, func(d audit.Delivery) bool { return all || isOfOne || due[d.Source] })
	p.printLosses(p.out, shown)
	if len(audit.Losses(keepDeliveries(r.audits, func(d audit.Delivery) bool { return !due[d.Source] }))) > 0 &&
		!all && !isOfOne {
		p.out.Line(ui.Faint, "skillcue compare shows losses that do not bear on this turn.")
	}
}

// A section is a part of the report.
type section struct {
	title   string
	style   ui.Style
	reasons []inject.Reason
}

// sections is the order of the report. The reasons that it lacks are folded.
var sections = []section{
	{"Fired", ui.Good, []inject.Reason{inject.ByInvocation, inject.ByKeyword, inject.ByPath, inject.ByCall}},
	{"Joined the catalog", ui.Good, []inject.Reason{inject.Revealed}},
	{"Nearly fired", ui.Warn,
		[]inject.Reason{inject.NearMiss, inject.Excepted, inject.AlreadyFired, inject.PathsPrecede}},
	{"Not loaded", ui.Bad, []inject.Reason{inject.NotLoaded}},
}

func (p *project) printExplanations(rest []row, closest []closeSkill, unfold bool) {
	for i, section := range sections {
		belongs := func(r row) bool { return r.isIn(section) }
		shown := lists.Keep(rest, belongs)
		rest = slices.DeleteFunc(rest, belongs)
		if len(shown) == 0 && i == 0 && !unfold {
			p.out.Printf("No trigger fired.\n\n")
		}
		p.printSection(section.title, section.style, shown, unfold)
	}
	p.printClosest(closest)
	if unfold {
		p.printSection("The rest", ui.Strong, rest, true)
		return
	}
	var rows [][]ui.Cell
	for len(rest) > 0 {
		first := rest[0]
		belongs := func(r row) bool { return r.Reason == first.Reason && slices.Equal(r.agents, first.agents) }
		names := lists.Map(lists.Keep(rest, belongs), func(r row) string { return r.Name })
		rest = slices.DeleteFunc(rest, belongs)
		count := ui.Plain.Number(fmt.Sprint(len(names)))
		rows = append(rows, []ui.Cell{{Text: "  " + first.label()}, count, {Text: fewNames(names)}})
	}
	if len(rows) > 0 {
		p.out.Titled("The rest", ui.Faint, "(--all or --skill NAME says more)")
		p.out.Table(nil, rows)
	}
}

// label returns the reason, and the agents unless it holds for all.
func (r row) label() string {
	if r.agents == nil {
		return string(r.Reason)
	}
	return string(r.Reason) + " (" + strings.Join(r.agents, ", ") + ")"
}

// causeOf returns the label and the detail, without the file's own path if it never loaded.
func causeOf(r row) string { return r.label() + cmp.Or(r.Cause, r.Detail) }

func fewNames(names []string) string { return ui.Clip(strings.Join(names, ", "), 72) }

// printSection writes each explanation. Unless unfold is set, files that share one cause share one entry.
func (p *project) printSection(title string, style ui.Style, section []row, unfold bool) {
	if len(section) == 0 {
		return
	}
	p.out.Line(style, title)
	sharing := map[string][]string{}
	for _, e := range section {
		sharing[causeOf(e)] = append(sharing[causeOf(e)], e.Name)
	}
	for _, e := range section {
		names := e.Name
		if group, first := sharing[causeOf(e)]; !unfold && !first {
			continue
		} else if !unfold && len(group) > 1 {
			names = ui.Count(len(group), "file") + ": " + fewNames(group)
		}
		delete(sharing, causeOf(e))
		p.out.Printf("  %s  %s\n", p.out.Paint(ui.Strong, names), p.out.Paint(ui.Faint, e.label()))
		p.out.Line(ui.Plain, "    "+p.short(e.Detail))
	}
	p.out.Printf("\n")
}

// A closeSkill is one whose description shares words with a message.
type closeSkill struct {
	Name        string   `json:"name"`
	SharedWords []string `json:"shared_words"`
}

// closest leaves out what has fired.
func (p *project) closest(q skillcue.Question, found []skillcue.Explanation) (skills []closeSkill) {
	const most = 3
	if q.Message == "" {
		return nil
	}
	for _, m := range rank.New(p.Loaded().Skills).Search(q.Message, most) {
		hasFired := slices.ContainsFunc(found, func(e skillcue.Explanation) bool {
			return e.Source == m.Skill.Source && slices.Contains(sections[0].reasons, e.Reason)
		})
		if m.Words != nil && !hasFired && (q.Skill == "" || q.Skill == m.Skill.Name) {
			skills = append(skills, closeSkill{m.Skill.Name, m.Words})
		}
	}
	return skills
}

func (p *project) printClosest(skills []closeSkill) {
	if skills == nil {
		return
	}
	p.out.Titled("Closest descriptions.", ui.Faint, rank.Caveat)
	row := func(s closeSkill) []ui.Cell { return []ui.Cell{{Text: "  " + s.Name}, {Text: fewNames(s.SharedWords)}} }
	p.out.Table(nil, lists.Map(skills, row))
	p.out.Printf("\n")
}
