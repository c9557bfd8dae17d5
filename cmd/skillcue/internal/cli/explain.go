package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/skillcue/skillcue"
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
		Long: `Say why each skill did or did not fire, files that did not load included.
With no message, touch or skill, the message is read from standard input.`,
		Example: `  skillcue explain "see github"
  skillcue explain --touch src/App.tsx --profile openhands
  skillcue explain "ship it" --skill release`,
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	addTouch(cmd, &q.Touches)
	cmd.Flags().StringVar(&q.Skill, "skill", "", "explain only the skill with this `NAME`")
	cmd.Flags().BoolVar(&all, "all", false, "fold nothing")
	flags := addLoadFlags(cmd)
	complete(cmd, "skill", flags.completeSkills)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		p, err := flags.open(cmd)
		if err != nil {
			return err
		}
		if len(args) > 0 || q.Skill == "" {
			q.Message, err = readMessage(cmd, args, q.Touches, flags.limits)
			if err != nil {
				return err
			}
		}
		p.printDiagnostics(p.err, flags.fetched)
		found, err := p.NewConversation().Explain(cmd.Context(), q)
		switch {
		case err != nil:
			return p.fail(err)
		case p.json:
			return writeJSON(p.out.Out, struct {
				*protocol.Explanations
				Closest []closeSkill `json:"closest,omitempty"`
			}{protocol.NewExplanations(found), p.closest(q, found)})
		case len(found) == 0:
			p.printSearched(p.out)
		default:
			p.printExplanations(slices.Clone(found), p.closest(q, found), all || q.Skill != "")
		}
		return nil
	}
	return cmd
}

// sections is the order of the report. The reasons that it lacks are folded.
var sections = []struct {
	title   string
	style   ui.Style
	reasons []inject.Reason
}{
	{"Fired", ui.Good, []inject.Reason{inject.ByInvocation, inject.ByKeyword, inject.ByPath}},
	{"Joined the catalog", ui.Good, []inject.Reason{inject.Revealed}},
	{"Nearly fired", ui.Warn,
		[]inject.Reason{inject.NearMiss, inject.Excepted, inject.AlreadyFired, inject.PathsPrecede}},
	{"Not loaded", ui.Bad, []inject.Reason{inject.NotLoaded}},
}

func (p *project) printExplanations(rest []skillcue.Explanation, closest []closeSkill, unfold bool) {
	for i, section := range sections {
		belongs := func(e skillcue.Explanation) bool { return slices.Contains(section.reasons, e.Reason) }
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
		reason := rest[0].Reason
		belongs := func(e skillcue.Explanation) bool { return e.Reason == reason }
		names := lists.Map(lists.Keep(rest, belongs), func(e skillcue.Explanation) string { return e.Name })
		rest = slices.DeleteFunc(rest, belongs)
		count := ui.Plain.Number(fmt.Sprint(len(names)))
		rows = append(rows, []ui.Cell{{Text: "  " + string(reason)}, count, {Text: fewNames(names)}})
	}
	if len(rows) > 0 {
		p.out.Titled("The rest", ui.Faint, "(--all or --skill NAME says more)")
		p.out.Table(nil, rows)
	}
}

// causeOf returns the detail, without the file's own path if it never loaded.
func causeOf(e skillcue.Explanation) string { return cmp.Or(e.Cause, e.Detail) }

func fewNames(names []string) string { return ui.Clip(strings.Join(names, ", "), 72) }

// printSection writes each explanation. Unless unfold is set, files that share one cause share one entry.
func (p *project) printSection(title string, style ui.Style, section []skillcue.Explanation, unfold bool) {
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
		p.out.Printf("  %s  %s\n", p.out.Paint(ui.Strong, names), p.out.Paint(ui.Faint, string(e.Reason)))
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
