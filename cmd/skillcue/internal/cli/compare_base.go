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
	"github.com/skillcue/skillcue/cmd/skillcue/internal/compare"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/mirror"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/ui"
	"github.com/skillcue/skillcue/inject"
	"github.com/skillcue/skillcue/internal/git"
	"github.com/skillcue/skillcue/internal/lists"
	"github.com/skillcue/skillcue/internal/phrase"
	"github.com/skillcue/skillcue/loader"
	"github.com/skillcue/skillcue/loader/plugin"
)

// compareWithBase is "compare --base". The revision gets the same flags, over its own .skillcue.yaml.
func (f *loadFlags) compareWithBase(cmd *cobra.Command, opts skillcue.Options, base string) error {
	ctx, project, p := cmd.Context(), git.Project(opts.Workdir), printer(cmd)
	commit := mirror.Commit(ctx, project, base)
	if commit == "" {
		return fmt.Errorf("--base %s is no revision of %s; a shallow clone must fetch it first", base, project)
	}
	m, err := mirror.AtCommit(ctx, project, commit, opts)
	if err != nil {
		return err
	}
	defer m.Close()
	old := *f
	old.workdir = m.In(opts.Workdir)
	oldOpts, err := old.options(cmd)
	if err != nil { // the change may be the one that repairs them
		p.err.Linef(ui.Warn, "Today's settings stand in for those of %s: %s", base, m.OutOf(err.Error()))
		old, oldOpts = *f, opts
	}
	oldOpts = m.Options(oldOpts)
	opts.NoHome = oldOpts.NoHome
	// A catalog may name each file, and the copy has a path of another length.
	oldOpts.CountTokens = func(text string) int { return inject.EstimateTokens(m.OutOf(text)) }

	names, isGuess, err := f.agentsToCompare(opts.Workdir)
	if err != nil {
		return err
	}
	// The change may remove all that showed an agent to be in use.
	if former, _ := old.usedAgents(oldOpts.Workdir); isGuess && len(former) > 0 {
		names = profileNames(former)
	} else if f.profile == "" {
		names = append(names, profileNames(former)...)
	}
	agents := lists.Keep(skillcue.Profiles(), func(p skillcue.Profile) bool { return slices.Contains(names, p.Name) })
	agents = lists.Map(agents, withoutOuterFolders)
	before, errBefore := revisionOf(ctx, oldOpts, agents)
	after, errAfter := revisionOf(ctx, opts, agents)
	if err := cmp.Or(errAfter, errBefore); err != nil {
		return err
	}
	d, err := compare.Revisions(ctx, before, after)
	if err != nil {
		return err
	}
	p.printDiagnostics(p.err, f.fetched)
	if f.format == "json" {
		return writeJSON(p.out.Out, d)
	}
	printDifference(p.out, d, f.format == "markdown")
	return nil
}

// withoutOuterFolders keeps a profile from the folders above the repository. A revision is
// copied elsewhere, so their files would seem to be new.
func withoutOuterFolders(p skillcue.Profile) skillcue.Profile {
	p.Layout.Passes = lists.Map(p.Layout.Passes, func(pass loader.Pass) loader.Pass {
		if at := slices.Index(pass.Levels, loader.Ancestors); at >= 0 {
			pass.Levels = slices.Clone(pass.Levels)
			pass.Levels[at] = loader.Parents
		}
		return pass
	})
	return p
}

func revisionOf(ctx context.Context, opts skillcue.Options, agents []skillcue.Profile) (r compare.Revision, err error) {
	opts.Plugins = plugin.With(opts.Plugins, plugin.At(opts.Workdir))
	r.Universal, err = audit.Look(ctx, opts, skillcue.Universal())
	if err != nil {
		return r, err
	}
	r.Audits, r.Views, err = audit.Project(ctx, opts, agents...)
	if err != nil {
		return r, err
	}
	return r, addHookTokens(ctx, opts, r.Audits)
}

// printDifference writes up to three tables: the agents, the files and the lost lines.
func printDifference(to *ui.Printer, d compare.Difference, isMarkdown bool) {
	table := func(header []string, rows [][]string) {
		const mostRows = 30 // of a comment
		if isMarkdown {
			to.MarkdownTable(header, lists.Head(rows, mostRows))
			if len(rows) > mostRows {
				to.Printf("\n(%d of %s shown)\n", mostRows, phrase.Number(len(rows)))
			}
		} else if len(rows) > 0 {
			to.Printf("\n")
			cells := func(row []string) []ui.Cell { return lists.Map(row, ui.Plain.Cell) }
			to.Table(lists.Map(header, strings.ToUpper), lists.Map(rows, cells))
		}
	}
	if isMarkdown {
		to.Printf("### skillcue compare\n\n")
	}
	names := lists.Map(d.Agents, func(a compare.AgentDifference) string { return a.Name })
	if d.IsEmpty() {
		to.Line(ui.Good, "Nothing changes for "+phrase.List(names, len(names))+".")
		return
	}
	to.Line(ui.Strong, "What the change does to "+phrase.List(names, len(names))+":")
	header := []string{"Agent", "Loses", "Other scope", "Gains", "Edited", "Standing tokens"}
	table(header, lists.Map(d.Agents, agentRow))
	table([]string{"Change", "File", "For", "When"}, changeRows(d.Agents))
	table([]string{"Was at", "In no file any more"}, lists.Map(d.LostLines, func(line compare.Line) []string {
		return []string{fmt.Sprintf("%s:%d", line.Source, line.Line), ui.Clip(line.Text, 200)}
	}))
}

func agentRow(a compare.AgentDifference) []string {
	row := []string{a.Name}
	for _, kind := range compare.ChangeKinds() {
		row = append(row, phrase.Number(len(a.Of(kind))))
	}
	tokens := fmt.Sprintf("%s → %s (%s)",
		phrase.Number(a.TokensBefore), phrase.Number(a.TokensAfter), phrase.Signed(a.TokensAfter-a.TokensBefore))
	if a.Refusal != "" {
		tokens = "it no longer starts: " + a.Refusal
	}
	return append(row, tokens)
}

// changeRows has one row for a change that several agents share.
func changeRows(agents []compare.AgentDifference) [][]string {
	var changes []compare.Change
	agentsOf := map[compare.Change][]string{}
	for _, kind := range compare.ChangeKinds() {
		for _, a := range agents {
			for _, c := range a.Of(kind) {
				if agentsOf[c] == nil {
					changes = append(changes, c)
				}
				agentsOf[c] = append(agentsOf[c], a.Name)
			}
		}
	}
	return lists.Map(changes, func(c compare.Change) []string {
		when := cmp.Or(c.After, "was "+c.Before)
		if c.Kind == compare.Rescoped {
			when = c.Before + " → " + c.After
		}
		return []string{string(c.Kind), c.Source, strings.Join(agentsOf[c], ", "), ui.Clip(when, 200)}
	})
}
