package replay_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/internal/lists"
	"github.com/skillcue/skillcue/replay"
	"github.com/skillcue/skillcue/trigger"
)

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// project writes skills, by name, into a folder of its own.
func project(t *testing.T, files map[string]string) skillcue.Options {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		path := filepath.Join(dir, ".agents", "skills", name)
		check(t, os.MkdirAll(filepath.Dir(path), 0o755))
		check(t, os.WriteFile(path, []byte(content), 0o644))
	}
	return skillcue.Options{Workdir: dir, Home: t.TempDir()}
}

func everyKind() map[string]string {
	return map[string]string{
		"docker/SKILL.md": "---\ndescription: Images.\ntriggers: [docker, base image]\n---\nPin every image.",
		"git.md":          "---\ntriggers: [git]\n---\nWrite short subjects.",
		"helm.md":         "---\ntriggers: [helm]\n---\nLint the chart.",
		"ship.md":         "---\ntriggers: [/ship]\n---\nTag it.",
		"sql.md":          "---\npaths: ['db/*.sql']\n---\nNever edit a migration.",
		"review/SKILL.md": "---\ndescription: Reviews a change.\n---\nRead the whole diff.",
		"style.md":        "Write plainly.",
	}
}

// play replays lines from standard input, on everyKind unless opts names a project.
func play(t *testing.T, opts replay.Options, lines ...string) *replay.Report {
	t.Helper()
	if opts.Skills.Workdir == "" {
		opts.Skills = project(t, everyKind())
	}
	opts.Stdin = strings.NewReader(strings.Join(lines, "\n") + "\n")
	r, err := replay.Run(t.Context(), []string{"-"}, opts)
	check(t, err)
	return r
}

func skillNamed(t *testing.T, r *replay.Report, name string) replay.Skill {
	t.Helper()
	at := slices.IndexFunc(r.Skills, func(s replay.Skill) bool { return s.Name == name })
	if at < 0 {
		t.Fatalf("the report has no skill %q", name)
	}
	return r.Skills[at]
}

// sample is an excerpt of a line of standard input.
func sample(line int, before, match, after string, place trigger.Place) replay.Sample {
	return replay.Sample{File: "<stdin>", Line: line, Before: before, Match: match, After: after, Place: place}
}

func codes(r *replay.Report) []string {
	return lists.Map(r.Findings, func(f replay.Finding) string { return f.Code })
}
