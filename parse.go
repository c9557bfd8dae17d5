package skillcue

import (
	"context"
	"fmt"
	"io/fs"
	"testing/fstest"
)

// Parse reads the text of one file as the universal profile would, for [Options].Skills or
// [Skills.Replace]. The name is the path that it would have in a skills folder, such as
// "deploy/SKILL.md" or "sql.md". The skill has no folder, and the model is told of none.
//
// The diagnostics are faults that it loads with. The error says why it does not load.
func Parse(ctx context.Context, name, text string) (Skill, []Diagnostic, error) {
	if !fs.ValidPath(name) || name == "." {
		return Skill{}, nil, fmt.Errorf("%q is not a relative path such as deploy/SKILL.md", name)
	}
	alone, err := Open(ctx, Options{
		NoHome: true, OnlySources: true,
		Sources: []Source{{Path: ".", FS: fstest.MapFS{name: {Data: []byte(text)}}}},
	})
	if err != nil {
		return Skill{}, nil, err
	}
	found := alone.Loaded()
	if len(found.Skills) == 0 {
		why := "its name must end in .md, and not start with a dot"
		if len(found.Skipped) > 0 {
			why = found.Skipped[0].Cause.Message
		}
		return Skill{}, found.Diagnostics, fmt.Errorf("%s does not load: %s", name, why)
	}
	s := *found.Skills[0]
	s.ID, s.Key, s.Source, s.Dir, s.Base, s.Files = "", "", "", "", "", nil
	return s, found.Diagnostics, nil
}
