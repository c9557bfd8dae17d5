package cli

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/audit"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/edit"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/ui"
	"github.com/skillcue/skillcue/internal/frontmatter"
	"github.com/skillcue/skillcue/internal/git"
	"github.com/skillcue/skillcue/internal/lists"
	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/legacy"
	"github.com/skillcue/skillcue/lint"
)

type newFlags struct {
	*loadFlags
	description string
	triggers    []string
}

func newNew() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "new NAME",
		Short: "Start a skill",
		Long: `Write NAME/SKILL.md in the skills folder that most of the agents in use read. Then say what
is still needed for all of them to get it, if anything is.`,
		Example: `  skillcue new review
  skillcue new deploy --triggers deploy,rollback --description "Ships a release. Use when asked to deploy."`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	f := &newFlags{}
	cmd.Flags().StringVar(&f.description, "description", "", "the `TEXT` by which a model chooses the skill")
	cmd.Flags().StringSliceVar(&f.triggers, "triggers", nil, "the `KEYWORDS` that fire it")
	f.loadFlags = addSomeLoadFlags(cmd, "workdir")
	f.addAgents(cmd)
	cmd.RunE = f.run
	return cmd
}

func (f *newFlags) run(cmd *cobra.Command, args []string) error {
	ctx, name := cmd.Context(), args[0]
	if !legacy.IsSpecName(name) {
		return fmt.Errorf("some agents refuse the name %q: use up to %d lower-case letters, digits and single hyphens",
			name, legacy.MaxName)
	}
	if text.Units(f.description) > legacy.MaxDescription {
		return fmt.Errorf("some agents refuse a description of more than %d characters", legacy.MaxDescription)
	}
	opts, err := f.options(cmd)
	if err != nil {
		return err
	}
	opts.NoHome = true
	project := git.Project(opts.Workdir)
	agents, err := f.agentsInUse(project)
	if err != nil {
		return err
	}
	if agents == nil {
		agents = audit.Marked(project)
	}
	views, err := audit.LookAll(ctx, opts, append([]skillcue.Profile{skillcue.Universal()}, agents...))
	if err != nil {
		return err
	}
	p := printer(cmd)
	for _, s := range views[0].Loaded().Skills {
		if s.Name == name {
			return fmt.Errorf("there is a skill called %s already, in %s", name, p.short(s.Source))
		}
	}
	rel := filepath.Join(mostRead(views[0].SkillPlaces(), views[1:]).Path, name, "SKILL.md")
	editor, err := edit.Open(ctx, project)
	if err != nil {
		return err
	}
	err = editor.Apply(ctx, edit.Plan{edit.Create(rel, f.skillText(name))}, nil)
	if err := errors.Join(err, editor.Close()); err != nil {
		return err
	}
	file := filepath.Join(project, rel)
	p.out.Line(ui.Plain, "Wrote "+p.short(file)+". Put your instructions in it.")
	check := lint.Options{Load: opts, Paths: []string{file}, Agents: agents, Advise: f.adviseSync}
	report, err := lint.Run(ctx, check)
	p.printDiagnostics(p.out, report.Diagnostics)
	return err
}

// mostRead returns the first of places that the most agents read.
func mostRead(places []legacy.Place, agents []*audit.View) legacy.Place {
	readers := map[legacy.Place]int{}
	for _, agent := range agents {
		for _, place := range agent.SkillPlaces() {
			readers[place]++
		}
	}
	return slices.MaxFunc(places, func(a, b legacy.Place) int { return readers[a] - readers[b] })
}

func (f *newFlags) skillText(name string) string {
	description := cmp.Or(text.Trim(f.description), "Say what "+name+" does. Use when the user asks for that.")
	lines := []string{"---", "name: " + frontmatter.Quote(name), "description: " + frontmatter.Quote(description)}
	triggers := slices.DeleteFunc(lists.Map(f.triggers, text.Trim), func(keyword string) bool { return keyword == "" })
	if len(triggers) > 0 {
		lines = append(lines, "triggers: "+frontmatter.QuoteList(triggers))
	}
	return strings.Join(append(lines, "---", "Write here what the agent should do.", ""), "\n")
}
