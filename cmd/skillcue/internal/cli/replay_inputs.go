package cli

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/replay/transcript"
)

// evals returns the label files beside the skills, and the skill that each judges.
func (p *project) evals(ctx context.Context) (paths []string, skillOf map[string]string) {
	skillOf = map[string]string{}
	for _, s := range p.Loaded().Skills {
		if s.Files == nil {
			continue
		}
		names, _ := fs.Glob(s.Files, "evals/*.json") // it fails only on a bad pattern
		for _, name := range names {
			path := filepath.Join(s.Dir, name)
			info, err := os.Stat(path)
			// A report quotes its inputs, so no link may lead out of the skill.
			isOwn := err == nil && info.Mode().IsRegular() && fspath.Within(s.Dir, fspath.Real(path))
			if isOwn && skillOf[path] == "" && mayHoldLabels(ctx, path, s.Name) {
				paths = append(paths, path)
				skillOf[path] = s.Name
			}
		}
	}
	return paths, skillOf
}

// mayHoldLabels is also true of a damaged file, so that its labels are never lost in silence.
func mayHoldLabels(ctx context.Context, path, skill string) bool {
	for e, err := range transcript.Events(ctx, []string{path}, transcript.Options{Skill: skill}) {
		if err != nil {
			data, err := os.ReadFile(path)
			namesLabel := bytes.Contains(data, []byte("should_trigger")) || bytes.Contains(data, []byte(`"expect`))
			return err != nil || namesLabel && !json.Valid(data)
		}
		if e.Label != nil || e.Kind == transcript.Bad {
			return true
		}
	}
	return false
}

// noInput returns the error that says what there is to replay.
func (p *project) noInput() error {
	home, _ := os.UserHomeDir() // a user with no home has no transcripts
	lines := []string{"no input: name a file, a folder, or - for standard input. You can replay:"}
	for _, folder := range transcript.Folders(cmp.Or(p.opts.Home, home), p.opts.Getenv) {
		lines = append(lines, commandLine([]string{"skillcue", "replay", folder}, shellSigns))
	}
	return errors.New(strings.Join(append(lines, "skillcue replay --commits 200"), "\n  "))
}
