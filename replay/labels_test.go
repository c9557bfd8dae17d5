package replay_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/skillcue/skillcue/replay"
)

// scores gives hits, misses, false fires and unmeasured labels, by skill.
func scores(r *replay.Report) map[string][4]int {
	out := map[string][4]int{}
	for _, s := range r.Labels.Skills {
		out[s.Name] = [4]int{s.Hits, s.Misses, s.FalseFires, s.Unmeasured}
	}
	return out
}

func TestLabels(t *testing.T) {
	r := play(t, replay.Options{},
		`{"conversation": "a", "text": "docker", "expect": ["docker", "docker"]}`,
		`{"conversation": "a", "text": "it is in the prompt already", "expect": ["docker"]}`,
		`{"conversation": "a", "text": "docker does not fire again", "expect": []}`,
		`{"text": "two base images and git", "expect": ["docker"]}`,
		`{"text": "git and helm", "expect": ["git"], "allow": ["helm"]}`,
		`{"text": "helm has no label"}`,
		`{"text": "none can be told", "expect": ["review", "sql", "style", "typo"]}`,
	)
	equal(t, "scores", scores(r), map[string][4]int{
		"docker": {2, 1, 0, 0}, "git": {1, 0, 1, 0}, "review": {0, 0, 0, 1}, "sql": {0, 0, 0, 1}, "style": {0, 0, 0, 1},
	})
	equal(t, "total", r.Labels.Total, replay.Score{
		Hits: 3, Misses: 1, FalseFires: 1, Unmeasured: 3, Precision: new(0.75), Recall: new(0.75), F1: new(0.75),
	})
	equal(t, "mistakes", r.Labels.Mistakes, []replay.Mistake{
		{Skill: "docker", Miss: true, Trigger: "base image", NearMiss: "plural",
			Sample: sample(4, "two ", "base images", " and git", "")},
		{Skill: "git", Cause: replay.ByKeyword, Trigger: "git",
			Sample: sample(4, "two base images and ", "git", "", "prose")},
	})
	equal(t, "findings", codes(r), []string{"unknown-label", "needs-chooser", "misses", "false-fires", "near-miss"})
}

func TestAMissNamesTheNearestKeyword(t *testing.T) {
	opts := project(t, map[string]string{"a.md": "---\ntriggers: [docker, dockerfile]\n---\nText."})
	r := play(t, replay.Options{Skills: opts}, `{"text": "Dockerfiles", "expect": ["a"]}`)
	equal(t, "keyword", r.Labels.Mistakes[0].Trigger, "dockerfile")
}

func TestShouldTriggerJudgesOneSkill(t *testing.T) {
	r := play(t, replay.Options{Skill: "git"},
		`[{"query": "git and docker", "should_trigger": true}, {"query": "helm", "should_trigger": true}, `+
			`{"query": "git helm", "should_trigger": false}]`)
	equal(t, "scores", scores(r), map[string][4]int{"git": {1, 1, 1, 0}})
}

func TestALabelJudgesTheTouchesOfItsTurn(t *testing.T) {
	chat := `{"expect": ["sql"], "messages": [{"role": "user", "content": "add a column"}, ` +
		`{"role": "assistant", "tool_calls": ` +
		`[{"id": "1", "type": "function", "function": {"name": "edit", "arguments": "{\"path\": \"%s\"}"}}]}, ` +
		`{"role": "tool", "tool_call_id": "1", "content": "ok"}]}`
	r := play(t, replay.Options{}, fmt.Sprintf(chat, "db/1.sql"), fmt.Sprintf(chat, "main.go"))
	equal(t, "scores", scores(r), map[string][4]int{"sql": {1, 1, 0, 0}})
}

func TestCheck(t *testing.T) {
	const hit, miss = `{"text": "git", "expect": ["git"]}`, `{"text": "vcs", "expect": ["git"]}`
	const falseFire, gone = `{"text": "git", "expect": []}`, `{"text": "a", "expect": ["gone"]}`
	notLoaded := []string{"gone: named in 1 label, but not loaded"}
	both := replay.Minimums{Precision: new(0.5), Recall: new(0.5)}
	for _, c := range []struct {
		least    replay.Minimums
		lines    []string
		failures []string
		cause    string
	}{
		{least: replay.Minimums{}, lines: []string{"no label"}},
		{least: both, lines: []string{hit, miss, falseFire}},
		{least: both, lines: []string{hit, falseFire, falseFire},
			failures: []string{"git: precision 1/3 is below 0.5"}},
		{least: both, lines: []string{miss}, failures: []string{"git: recall 0/1 is below 0.5"}},
		{least: both, lines: []string{hit, gone}, failures: notLoaded},
		{least: replay.Minimums{Precision: new(0.5)}, lines: []string{hit, gone}, failures: notLoaded},
		{least: both, lines: []string{hit, `{"text": "a", "expect": ["review"]}`}, failures: []string{
			"review: 1 label could not be measured, since it has no triggers, and no chooser was asked " +
				"(--allow-unmeasured accepts that)",
		}},
		{least: replay.Minimums{Recall: new(0.5), AllowUnmeasured: true},
			lines: []string{hit, `{"text": "a", "expect": ["review"]}`}},
		{least: both, lines: []string{"no label"}, cause: "no message has a label"},
		{least: both, lines: []string{`{"text": "a", "expect": ["review"]}`}, cause: "--chooser"},
		{least: both, lines: []string{`{"text": "a", "expect": ["gone"]}`}, cause: "no skill that is loaded"},
		{least: replay.Minimums{Precision: new(0.5)}, lines: []string{miss}, cause: "no precision"},
		{least: replay.Minimums{Recall: new(0.5)}, lines: []string{falseFire}, cause: "no recall"},
	} {
		failures, err := play(t, replay.Options{}, c.lines...).Check(c.least)
		equal(t, fmt.Sprint("failures of ", c.lines), failures, c.failures)
		if errors.Is(err, replay.ErrNothingMeasured) != (c.cause != "") || !strings.Contains(fmt.Sprint(err), c.cause) {
			t.Errorf("%s: error %v, want %q", c.lines, err, c.cause)
		}
	}
}

// byFirstWord is a chooser that does what the message says.
func byFirstWord(ctx context.Context, q replay.Question) ([]string, error) {
	switch word, _, _ := strings.Cut(q.Message, " "); word {
	case "none":
		return nil, nil
	case "fail":
		return nil, errors.New("no model")
	case "hang":
		<-ctx.Done()
		return nil, ctx.Err()
	default:
		return []string{word, word}, nil
	}
}

func TestChooser(t *testing.T) {
	var lines []string
	for _, text := range []string{"review", "none", "fail", "hang", "invented", "docker", "review past the limit"} {
		lines = append(lines, fmt.Sprintf(`{"text": %q, "expect": ["review"]}`, text))
	}
	chooser := func(ctx context.Context, q replay.Question) ([]string, error) {
		if !slices.Contains(q.Catalog, replay.Entry{Name: "review", Description: "Reviews a change."}) {
			t.Errorf("the catalog is %v", q.Catalog)
		}
		return byFirstWord(ctx, q)
	}
	r := play(t, replay.Options{ChooserCalls: 6, ChooserTimeout: time.Millisecond, Chooser: chooser}, lines...)
	equal(t, "scores", scores(r), map[string][4]int{"review": {1, 2, 0, 4}, "docker": {0, 0, 1, 0}})
	equal(t, "calls", []int{r.Chooser.Calls, r.Chooser.Errors, r.Chooser.Unasked}, []int{6, 3, 1})
	equal(t, "findings", codes(r)[:2], []string{"chooser-failed", "chooser-limit"})
	docker := skillNamed(t, r, "docker")
	equal(t, "a skill that fired and was chosen", []int{docker.Fires, docker.Chosen}, []int{1, 0})
	equal(t, "status", skillNamed(t, r, "review").Status, replay.Fired)
}

func TestABrokenChooserIsGivenUp(t *testing.T) {
	const line = `{"text": "fail", "expect": ["review"]}` + "\n"
	r := play(t, replay.Options{Chooser: byFirstWord}, strings.Repeat(line, 25))
	equal(t, "calls", []int{r.Chooser.Calls, r.Chooser.Unasked, r.Labels.Total.Misses}, []int{10, 15, 0})
	equal(t, "status", skillNamed(t, r, "review").Status, replay.NotMeasurable)
	if _, err := r.Check(replay.Minimums{Recall: new(0.1)}); !strings.Contains(fmt.Sprint(err), "no model") {
		t.Errorf("error %v, want the chooser's", err)
	}
}
