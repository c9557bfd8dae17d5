package replay_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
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
		{Name: "git", Gained: 1, Tokens: skillNamed(t, r, "git").Tokens,
			GainedSamples: []replay.Sample{sample(2, "use ", "vcs", "", "prose")}},
		{Name: "helm", Lost: 1, Cause: "it no longer loads", Tokens: -skillNamed(t, r, "helm").Tokens,
			LostSamples: []replay.Sample{sample(4, "", "helm", " and docker", "prose")}},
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

func TestASkillThatLostItsTriggersItsNameOrItsFileHasMissed(t *testing.T) {
	for name, edit := range map[string]func(map[string]string){
		"triggers": func(files map[string]string) {
			files["docker/SKILL.md"] = strings.Replace(files["docker/SKILL.md"], "triggers", "trigger", 1)
		},
		"name": func(files map[string]string) {
			files["images/SKILL.md"] = files["docker/SKILL.md"]
			delete(files, "docker/SKILL.md")
		},
		"file": func(files map[string]string) { delete(files, "docker/SKILL.md") },
	} {
		files := everyKind()
		before := project(t, files)
		edit(files)
		after := project(t, files)
		lines := []string{`{"text": "docker", "expect": ["docker"]}`, `{"text": "git", "expect": ["git"]}`}
		base := play(t, replay.Options{Skills: after, Base: &before}, lines...)
		against := play(t, replay.Options{Skills: before, Against: &after}, lines...)
		for _, r := range []*replay.Report{base, against} {
			was, is := r.Sides()
			equal(t, name+": recall", []float64{*was.Labels.Total.Recall, *is.Labels.Total.Recall}, []float64{1, 0.5})
			equal(t, name+": verdict", r.Against.Verdict, "worse")
			equal(t, name+": lost", r.Against.Changes[0].LostSamples[0].Judgement, "wrong")
			equal(t, name+": the miss is a finding", slices.Contains(codes(r.After()), "misses"), true)
		}
		least := replay.Minimums{Recall: new(0.9), AllowUnmeasured: true}
		failures, _ := base.Check(least)
		equal(t, name+": with a base", failures, []string{"docker: recall 0/1 is below 0.9"})
		failures, _ = against.Check(least)
		equal(t, name+": against a draft", failures, nil)
	}
}

func TestTokenGrowth(t *testing.T) {
	files := everyKind()
	before := project(t, files)
	files["style.md"] = strings.Repeat("Write plainly. ", 1000)
	r := play(t, replay.Options{Skills: project(t, files), Base: &before}, "hello")
	for percent, want := range map[float64]int{10: 1, 10_000: 0} {
		failures, err := r.Check(replay.Minimums{MaxTokenGrowth: &percent})
		check(t, err)
		equal(t, "failures", len(failures), want)
	}
	alone := play(t, replay.Options{}, "hello")
	if _, err := alone.Check(replay.Minimums{MaxTokenGrowth: new(10.0)}); !errors.Is(err, replay.ErrNothingMeasured) {
		t.Errorf("with nothing to compare, got %v", err)
	}
}
