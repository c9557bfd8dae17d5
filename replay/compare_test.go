package replay_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/skillcue/skillcue/replay"
)

func TestAgainst(t *testing.T) {
	files := everyKind()
	files["git.md"] = "---\ntriggers: [vcs]\n---\nWrite short subjects."
	delete(files, "helm.md")
	other := project(t, files)
	r := play(t, replay.Options{Against: &other},
		`{"conversation": "moved", "text": "git"}`, `{"conversation": "gained", "text": "use vcs"}`,
		`{"conversation": "moved", "text": "vcs"}`, `{"text": "helm and docker"}`)
	equal(t, "changes", r.Against.Changes, []replay.Change{
		{Name: "git", Gained: 1, Tokens: skillNamed(t, r, "git").Tokens, GainedSamples: []replay.Sample{{File: "<stdin>", Line: 2, Before: "use ", Match: "vcs", Place: "prose"}}},
		{Name: "helm", Lost: 1, Tokens: -skillNamed(t, r, "helm").Tokens, LostSamples: []replay.Sample{{File: "<stdin>", Line: 4, Match: "helm", After: " and docker", Place: "prose"}}},
	})
}

func TestACopyUnderALongerPathIsNoChange(t *testing.T) {
	first := project(t, everyKind())
	second := first
	second.Workdir = filepath.Join(t.TempDir(), "a folder with a much longer name")
	check(t, os.CopyFS(second.Workdir, os.DirFS(first.Workdir)))
	r := play(t, replay.Options{Skills: first, Against: &second}, "docker and git", "/review")
	equal(t, "changes", r.Against.Changes, []replay.Change{})
	equal(t, "tokens", r.Against.TokenChange, 0)
}
