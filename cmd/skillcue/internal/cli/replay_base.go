package cli

import (
	"context"
	"fmt"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/mirror"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/report"
	"github.com/skillcue/skillcue/internal/git"
	"github.com/skillcue/skillcue/replay"
	"github.com/spf13/cobra"
)

// addSecondProject puts the project to compare with in opts, and the names of both in show.
// It gets the same flags, over its own .skillcue.yaml. Call cleanUp even after an error.
func (f *replayFlags) addSecondProject(cmd *cobra.Command, opts *replay.Options, show *report.Options,
) (cleanUp func(), err error) {
	const here = "working folder"
	cleanUp = func() {}
	other := *f.loadFlags
	other.workdir = f.against + f.base
	switch {
	case f.against != "":
		show.Before, show.After = here, f.against
		against, err := other.options(cmd)
		opts.Against = &against
		return cleanUp, err
	case f.base == "":
		return cleanUp, nil
	}
	show.Before, show.After = f.base, here
	m, err := f.baseRevision(cmd.Context(), opts.Skills)
	if err != nil {
		return cleanUp, err
	}
	if m != nil {
		cleanUp = func() { _ = m.Close() } // it is a temporary folder
		other.workdir = m.In(opts.Skills.Workdir)
		shorten := show.Shorten
		show.Shorten = func(s string) string { return shorten(m.OutOf(s)) }
	}
	base, err := other.options(cmd)
	if m != nil {
		base = m.Options(base)
		base.NoHome = false
		base.Profile, opts.Skills.Profile = withoutOuterFolders(base.Profile), withoutOuterFolders(opts.Skills.Profile)
	}
	opts.Base = &base
	return cleanUp, err
}

// baseRevision returns nil if --base names a folder.
func (f *replayFlags) baseRevision(ctx context.Context, opts skillcue.Options) (*mirror.Mirror, error) {
	project := git.Project(opts.Workdir)
	switch commit := mirror.Commit(ctx, project, f.base); {
	case isFolder(f.base) && commit != "":
		return nil, fmt.Errorf("--base %s is both a folder and a revision; write ./%[1]s or %[1]s~0", f.base)
	case isFolder(f.base):
		return nil, nil
	case commit == "":
		const remedy = "a shallow clone must fetch it first"
		return nil, fmt.Errorf("--base %s is neither a folder nor a revision of %s; %s", f.base, project, remedy)
	default:
		return mirror.AtCommit(ctx, project, commit, opts)
	}
}
