package mend

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"testing/fstest"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/audit"
	"github.com/skillcue/skillcue/skill"
)

// refuseLiftedLimits refuses the fixes that lift a limit which the file, or some settings, put on a skill.
//
// To learn which names are turned off, it shows every agent an empty skill under each old and each new
// name. The file itself would not tell, since an agent may be unable to find or read it today.
func (t *trial) refuseLiftedLimits(ctx context.Context) error {
	probes := fstest.MapFS{}
	probe := func(name string) string {
		file := fmt.Sprintf("%x/SKILL.md", name)
		probes[file] = &fstest.MapFile{Data: fmt.Appendf(nil, "---\nname: %q\ndescription: A probe.\n---\n", name)}
		return filepath.Join(t.Root, file)
	}
	var names []renaming
	for _, f := range t.files {
		// A file that cannot be read has no name, and no limit.
		before, _, _ := skillcue.Parse(ctx, "skill/"+path.Base(f.NewPath), f.before)
		after, _, _ := skillcue.Parse(ctx, "skill/"+path.Base(f.NewPath), f.after)
		if limit := liftedLimit(&before, &after); limit != "" {
			f.Refusal = cmp.Or(f.Refusal, "it would lose its "+limit)
		}
		if before.DeclaredName != "" && before.Name != after.Name {
			names = append(names, renaming{f, probe(before.Name), probe(after.Name)})
		}
	}
	load := t.opts.Load
	load.Sources = append(slices.Clone(load.Sources), skillcue.Source{Path: t.Root, FS: probes})
	return refuseTurningOn(ctx, load, names)
}

// A renaming holds the paths of two skills that stand for a file before and after its fixes.
type renaming struct {
	file     *File
	from, to string
}

// refuseTurningOn asks every agent, in use or not.
func refuseTurningOn(ctx context.Context, load skillcue.Options, renamings []renaming) error {
	if len(renamings) == 0 {
		return nil
	}
	load.NoHome = false // Codex and Copilot keep their switches there
	views, err := audit.LookAll(ctx, load, skillcue.Profiles())
	for _, view := range views {
		offBecause := map[string]string{}
		for _, s := range view.Inventory.Skipped {
			offBecause[s.Source] = offBecause[s.Winner] // a probe may be hidden by a skill of its name
			if s.Reason == skill.Disabled {
				offBecause[s.Source] = s.Cause.Message
			}
		}
		for _, r := range renamings {
			if why := offBecause[r.from]; why != "" && offBecause[r.to] == "" {
				r.file.Refusal = cmp.Or(r.file.Refusal, "a new name would turn it on: today "+why)
			}
		}
	}
	return err
}

func liftedLimit(before, after *skill.Skill) string {
	switch {
	case before.DisableModelInvocation && !after.DisableModelInvocation:
		return "disable-model-invocation"
	case before.DisableUserInvocation && !after.DisableUserInvocation:
		return "user-invocable"
	case len(before.Paths) > 0 && len(after.Paths) == 0:
		return "globs"
	}
	return ""
}
