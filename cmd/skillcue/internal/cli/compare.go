package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/audit"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/compare"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/hook"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/ui"
	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/git"
	"github.com/skillcue/skillcue/internal/lists"
	"github.com/skillcue/skillcue/internal/phrase"
	"github.com/skillcue/skillcue/loader/plugin"
)

func newCompare() *cobra.Command {
	var withTable bool
	var base string
	cmd := &cobra.Command{
		Use:   "compare",
		Short: "Show what each agent gets, loses and pays",
		Long: `Show what each agent in use gets of the project's skills and rules, loses, gets twice and
pays with every request. Then come the losses by cause, each with its remedy.

--table adds what each agent does with each file. JSON has that for all profiles.
--base shows instead what each agent has gained and lost since a git revision.`,
		Example: `  skillcue compare
  skillcue compare --agents claude-code,codex
  skillcue compare --base main
  skillcue compare --workdir ../shop --table`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	cmd.Flags().BoolVar(&withTable, "table", false, "add a row for each file")
	cmd.Flags().StringVar(&base, "base", "", "show what has changed for the agents since the git revision `REF`")
	cmd.MarkFlagsMutuallyExclusive("base", "table")
	flags := addLoadFlags(cmd, "markdown")
	flags.addAgents(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		opts, err := flags.options(cmd)
		switch {
		case err != nil:
			return err
		case cmd.Flags().Changed("base"):
			return flags.compareWithBase(cmd, opts, base)
		case flags.format == "markdown":
			return errors.New("--format markdown needs --base")
		}
		agents, isGuess, err := flags.agentsToCompare(opts.Workdir)
		if err != nil {
			return err
		}
		plain := opts
		opts.Plugins = plugin.With(opts.Plugins, plugin.At(opts.Workdir))
		profiles := skillcue.Profiles()
		table, err := compare.Run(cmd.Context(), opts, profiles, agents...)
		if err != nil {
			return err
		}
		if err := addHookTokens(cmd.Context(), opts, table.Agents); err != nil {
			return err
		}
		if err := flags.advise(cmd.Context(), plain, table.Agents); err != nil {
			return err
		}
		strays := lists.Keep(table.Files, compare.File.IsStray)
		if flags.profile != "" || flags.format != "json" {
			table.Keep(append(agents, skillcue.Universal().Name)...)
		}
		p := printer(cmd)
		p.printDiagnostics(p.err, flags.fetched)
		if len(table.Files) == 0 {
			p.err.Line(ui.Strong, "No profile finds a skill here. skillcue list shows where each looks.")
		}
		if flags.format == "json" {
			return writeJSON(p.out.Out, table)
		}
		if len(table.Files) == 0 {
			return nil
		}
		p.printAudits(table.Agents)
		p.printLosses(p.out, table.Agents)
		p.printStrays(strays, opts.Workdir)
		if withTable {
			p.out.Printf("\n")
			p.printCauses(table, p.printComparison(table))
		}
		if isGuess {
			p.err.Line(ui.Faint, "No file is named for an agent, so these are all of them. "+
				"Name yours with --agents, or under agents: in .skillcue.yaml.")
		}
		return nil
	}
	return cmd
}

// agentsToCompare returns the agents in use or, as a guess where nothing shows any, all.
func (f *loadFlags) agentsToCompare(workdir string) (names []string, isGuess bool, err error) {
	if named, err := f.agentsInUse(git.Project(workdir)); named == nil && f.profile != "" {
		return []string{skillcue.Universal().Name}, false, err
	}
	agents, err := f.usedAgents(workdir)
	if len(agents) == 0 {
		return profileNames(skillcue.Profiles()[1:]), true, err
	}
	return profileNames(agents), false, err
}

func addHookTokens(ctx context.Context, opts skillcue.Options, audits []audit.Audit) (err error) {
	for _, host := range hook.Hosts() {
		at := slices.IndexFunc(audits, func(a audit.Audit) bool { return a.Hook && a.Agent == host.Name })
		if at < 0 {
			continue
		}
		audits[at].HookTokens, err = host.StandingTokens(ctx, opts)
		if err != nil {
			return fmt.Errorf("hook %s: %w", host.Name, err)
		}
	}
	return nil
}

func (p *project) printAudits(audits []audit.Audit) {
	var rows [][]ui.Cell
	for _, a := range audits {
		count := func(style ui.Style, verdicts ...audit.Verdict) ui.Cell {
			n := a.Count(verdicts...)
			if n == 0 {
				style = ui.Faint
			}
			return style.Number(phrase.Number(n))
		}
		name := withHookName(a)
		rows = append(rows, []ui.Cell{
			ui.Strong.Cell(name), ui.Plain.Number(loads(a)), count(ui.Bad, audit.Lost), count(ui.Warn, audit.Twice),
			count(ui.Warn, audit.Rescoped), count(ui.Warn, audit.Cut),
			ui.Plain.Number(phrase.Number(a.Tokens + a.HookTokens)),
		})
	}
	p.out.Table([]string{"AGENT", "LOADS", "LOSES", "TWICE", "OTHER SCOPE", "CUT", "STANDING TOKENS"}, rows)
	for _, a := range audits {
		if a.Refusal != "" {
			p.out.Line(ui.Bad, p.short(a.Agent+" does not start with all of these: "+a.Refusal))
		}
	}
}

func withHookName(a audit.Audit) string {
	if a.Hook {
		return a.Agent + " + hook"
	}
	return a.Agent
}

// loads says how many of its texts reach an agent at all, as in "5 of 6".
func loads(a audit.Audit) string {
	return fmt.Sprintf("%d of %d", len(a.Deliveries)-a.Count(audit.Lost), len(a.Deliveries))
}

var lossWords = map[audit.Verdict]string{
	audit.Lost: "lost", audit.Twice: "delivered twice", audit.Rescoped: "with another scope", audit.Cut: "cut",
}

// printLosses writes three lines for each cause: what happens, to which files, and what to do.
func (p *project) printLosses(to *ui.Printer, audits []audit.Audit) {
	losses := audit.Losses(audits)
	if len(losses) > 0 {
		to.Printf("\n")
	}
	for _, loss := range losses {
		first := loss.Deliveries[0]
		files := lists.Map(loss.Deliveries, func(d *audit.Delivery) string { return d.Source })
		cause := first.Cause
		if slices.ContainsFunc(loss.Deliveries, func(d *audit.Delivery) bool { return d.Cause != first.Cause }) {
			cause = fmt.Sprintf("%s, as in the first: %s", first.Code, cause)
		}
		what := fmt.Sprintf("%s: %d %s:", strings.Join(loss.Agents, ", "), len(files), lossWords[first.Verdict])
		to.Titled(what, ui.Plain, p.short(cause))
		to.Line(ui.Faint, p.short("    "+phrase.List(files, 2)))
		to.Line(ui.Good, "    "+p.short(loss.Remedy().String()))
	}
}

// printStrays counts, by top folder, the files that look like skills and stand where no agent looks.
// Those outside the working folder may be for an agent that is started elsewhere.
func (p *project) printStrays(strays []compare.File, workdir string) {
	total, byFolder := 0, map[string]int{}
	for _, file := range strays {
		if rel, inside := fspath.Rel(workdir, file.Source); inside {
			folder, rest, _ := strings.Cut(rel, "/")
			if inner, _, isFolder := strings.Cut(rest, "/"); isFolder && strings.HasPrefix(folder, ".") {
				folder += "/" + inner // an agent's own folder also holds what it does read
			}
			byFolder[folder]++
			total++
		}
	}
	if total == 0 {
		return
	}
	folders := slices.Sorted(maps.Keys(byFolder))
	slices.SortStableFunc(folders, func(a, b string) int { return byFolder[b] - byFolder[a] })
	for i, folder := range folders {
		folders[i] = fmt.Sprintf("%s (%d)", folder, byFolder[folder])
	}
	p.out.Titled("all: "+phrase.Number(total)+" not counted:", ui.Plain, "they stand where no agent looks")
	p.out.Line(ui.Faint, "    "+phrase.List(folders, 4))
	remedy := "if they are for this project, move them to a folder such as .agents/skills"
	if plugin.At(workdir) != nil {
		remedy = "if they are for the plugin, move them to its skills folder, or name them in its manifest"
	}
	p.out.Line(ui.Good, "    "+remedy+"; --table names each")
}
