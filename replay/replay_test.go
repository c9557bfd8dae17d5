package replay_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/internal/benchdata"
	"github.com/skillcue/skillcue/replay"
	"github.com/skillcue/skillcue/replay/transcript"
	"github.com/skillcue/skillcue/trigger"
)

func TestCountsAndStatuses(t *testing.T) {
	var fires []replay.Fire
	r := play(t, replay.Options{OnFire: func(f replay.Fire) error { fires = append(fires, f); return nil }},
		`{"conversation": "a", "text": "see https://docker.com and use Docker"}`,
		`{"conversation": "b", "text": "the base-image on github"}`,
		`{"conversation": "a", "text": "docker again, with git and two base images"}`,
		`not json`,
		`{"conversation": "b", "text": "run `+"`docker ps`"+`"}`,
		`{"text": "hello"}`,
		`{"text": "hello"}`,
	)
	totals := []int{r.Messages, r.Conversations, r.Skipped, r.Fires, r.Reached, r.BadLines[0].Line}
	equal(t, "totals", totals, []int{6, 4, 1, 3, 2, 4})
	statuses := map[string]replay.Status{}
	for _, s := range r.Skills {
		statuses[s.Name] = s.Status
	}
	equal(t, "statuses", statuses, map[string]replay.Status{
		"docker": replay.Fired, "git": replay.Fired, "helm": replay.NeverFired, "ship": replay.SlashOnly,
		"sql": replay.NotMeasurable, "review": replay.NotMeasurable, "style": replay.AlwaysOn,
	})
	docker := skillNamed(t, r, "docker")
	equal(t, "docker", docker.Triggers, []replay.Trigger{{
		Text: "docker", Cause: replay.ByKeyword, Fires: 2, URLOrCode: 1, Tokens: 2 * fires[0].Tokens,
		Conversations: 2, Share: 0.5, Matches: 3, Samples: []replay.Sample{
			sample(1, "see https://docker.com and use ", "Docker", "", trigger.InProse),
			sample(5, "run `", "docker", " ps`", trigger.InCode),
		},
	}, {
		Text: "base image", Cause: replay.ByKeyword, NearMisses: []replay.NearMiss{{
			Kind: trigger.MissSpacing, Messages: 1, Forms: []replay.Count{{Text: "base-image", Count: 1}},
			Samples: []replay.Sample{sample(2, "the ", "base-image", " on github", "")},
		}},
	}})
	forms := skillNamed(t, r, "git").Triggers[0].NearMisses[0].Forms
	equal(t, "git's near misses", forms, []replay.Count{{Text: "github", Count: 1}})
	pair := replay.Pair{Skills: [2]string{"git", "docker"}, Conversations: 1, Overlap: 0.5}
	equal(t, "together", r.Together, []replay.Pair{pair})
	equal(t, "the last fire", fires[2], replay.Fire{
		File: "<stdin>", Line: 5, Conversation: 2, ConversationID: "b", Skill: "docker", ID: docker.ID,
		Cause: replay.ByKeyword, Trigger: "docker", Place: trigger.InCode, Tokens: fires[0].Tokens,
	})
	equal(t, "findings", codes(r), []string{"bad-lines", "url-or-code", "near-miss", "never-fired"})
}

func TestCost(t *testing.T) {
	opts := project(t, everyKind())
	opts.CountTokens = func(string) int { return 10 }
	r := play(t, replay.Options{Skills: opts}, "docker and git", "nothing", "git", "nothing")
	equal(t, "cost", r.Cost, replay.Cost{AlwaysOn: 10, Catalog: 10, Fired: 7.5, Total: 27.5, AllAlwaysOn: 70})
	equal(t, "the always-on skill's tokens", skillNamed(t, r, "style").AlwaysOnTokens, 40)
}

// claudeRows writes a Claude Code session. A step is a message, "Read PATH", "Skill NAME" or "compact".
func claudeRows(steps ...string) (rows []string) {
	row := func(rest string) {
		const format = `{"parentUuid": "u%d", "uuid": "u%d", "sessionId": "s", "cwd": "/repo", %s}`
		rows = append(rows, fmt.Sprintf(format, len(rows)-1, len(rows), rest))
	}
	for i, step := range steps {
		switch tool, argument, _ := strings.Cut(step, " "); {
		case tool == "Read" || tool == "Skill":
			row(fmt.Sprintf(`"type": "assistant", "message": {"content": [{"type": "tool_use", "id": "t%d", `+
				`"name": %q, "input": {"file_path": %[3]q, "skill": %[3]q}}]}`, i, tool, argument))
			row(fmt.Sprintf(`"type": "user", "message": {"content": [`+
				`{"type": "tool_result", "tool_use_id": "t%d"}]}`, i))
		case tool == "compact":
			row(`"type": "system", "subtype": "compact_boundary"`)
		case tool[0] == '/':
			row(fmt.Sprintf(`"type": "user", "message": {"content": "<command-name>%s</command-name>"}`, tool))
			row(`"type": "user", "isMeta": true, "message": {"content": "the body"}`)
		default:
			row(fmt.Sprintf(`"type": "user", "message": {"content": %q}`, step))
		}
	}
	return rows
}

func TestTouchesAndCompactionFollowTheProfile(t *testing.T) {
	rows := claudeRows("git", "Read /repo/db/1.sql", "Read /other/db/1.sql", "git", "compact", "git",
		"Read /repo/db/2.sql")
	for fires, profile := range map[int]skillcue.Profile{2: skillcue.Universal(), 1: skillcue.OpenHands()} {
		opts := project(t, everyKind())
		opts.Profile = profile
		r := play(t, replay.Options{Skills: opts}, rows...)
		git, sql := skillNamed(t, r, "git"), skillNamed(t, r, "sql")
		got := []int{git.Fires, sql.Fires, git.Conversations, r.Touches, r.Compactions}
		equal(t, profile.Name, got, []int{fires, fires, 1, 2, 1})
		equal(t, "the path's sample", sql.Triggers[0].Samples[0].Match, "db/1.sql")
	}
}

func TestRecordedInvocationsCountOnce(t *testing.T) {
	opts := project(t, everyKind())
	opts.CountTokens = func(string) int { return 10 }
	r := play(t, replay.Options{Skills: opts}, claudeRows("/review", "more", "Skill team:review", "Skill gone")...)
	review := skillNamed(t, r, "review")
	equal(t, "fires, invocations and tokens", []int{review.Fires, review.Invocations, review.Tokens}, []int{1, 2, 20})
	equal(t, "status", review.Status, replay.Used)
	equal(t, "others", r.OtherInvocations, []replay.Count{{Text: "gone", Count: 1}})
}

func TestNoCommandRunsEvenIfAllowed(t *testing.T) {
	marker := filepath.ToSlash(filepath.Join(t.TempDir(), "ran"))
	opts := project(t, map[string]string{"status/SKILL.md": "---\ndescription: Status.\n---\n!`touch " + marker + "`"})
	opts.AllowCommands = true
	opts.Observe = func(e skillcue.Event) { t.Errorf("the observer saw %v", e.Kind) }
	chooser := func(context.Context, replay.Question) ([]string, error) { return []string{"status"}, nil }
	rows := claudeRows("choose", "/status", "Skill status")
	r := play(t, replay.Options{Skills: opts, Against: &opts, Chooser: chooser}, rows...)
	s := skillNamed(t, r, "status")
	equal(t, "the ways in", []int{s.Chosen, s.Fires, s.Invocations}, []int{1, 1, 2})
	if _, err := os.Stat(marker); err == nil {
		t.Error("the inline command ran")
	}
}

func TestClaudeCodeReservesItsBundledCatalog(t *testing.T) {
	opts := skillcue.Options{Profile: skillcue.ClaudeCode(), Workdir: t.TempDir(), OnlySources: true}
	for i := range 10 {
		s := skillcue.Skill{Name: fmt.Sprint("s", i), Description: strings.Repeat("word ", 60), Body: "Text."}
		opts.Skills = append(opts.Skills, s)
	}
	equal(t, "findings", codes(play(t, replay.Options{Skills: opts}, "hello")), []string{"catalog-budget"})
	opts.Catalog.Reserved = 1
	reserved := play(t, replay.Options{Skills: opts}, "hello")
	equal(t, "findings with the caller's reserve", codes(reserved), []string{"catalog-cost"})
}

func TestNoSamplesKeepsEveryWordOut(t *testing.T) {
	other := project(t, nil)
	chooser := func(_ context.Context, q replay.Question) ([]string, error) {
		if strings.HasPrefix(q.Message, "gitsecret") {
			return nil, errors.New(q.Message)
		}
		return nil, nil
	}
	r := play(t, replay.Options{NoSamples: true, Against: &other, Chooser: chooser},
		`{"text": "secret git secret", "expect": ["helm"]}`, `{"text": "gitsecret https://secret/docker"}`, `secret {`)
	data, err := json.Marshal(r)
	check(t, err)
	if strings.Contains(string(data), "secret") || len(r.Labels.Mistakes) != 2 || r.Against.Lost != 2 {
		t.Errorf("the report is %s", data)
	}
}

func TestFindingsWithoutLabels(t *testing.T) {
	r := play(t, replay.Options{}, strings.Repeat("docker and git\n", 10), "helm")
	equal(t, "findings", codes(r), []string{"costly-keyword", "costly-keyword", "fire-together"})
	equal(t, "samples of one repeated message", len(skillNamed(t, r, "git").Triggers[0].Samples), 1)
	equal(t, "with no skills", codes(play(t, replay.Options{Skills: project(t, nil)}, "hello")), []string{"no-skills"})
	broken := project(t, map[string]string{"a.md": "---\ntriggers: [\n---\nText."})
	broken.Profile = skillcue.OpenHands()
	equal(t, "with a broken skill", codes(play(t, replay.Options{Skills: broken}, "hello")), []string{"not-loaded"})
}

func TestErrors(t *testing.T) {
	stop := errors.New("stop")
	for want, opts := range map[string]replay.Options{
		"no messages":     {Stdin: strings.NewReader("\n")},
		"<stdin>:2":       {Stdin: strings.NewReader(`{"text": "a"}` + "\n{"), Strict: true},
		`no skill "typo"`: {Skill: "typo"},
		"negative":        {Samples: -1},
		"stop":            {Stdin: strings.NewReader("git"), OnFire: func(replay.Fire) error { return stop }},
	} {
		opts.Skills = project(t, everyKind())
		if _, err := replay.Run(t.Context(), []string{"-"}, opts); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want %q", err, want)
		}
	}
}

// The plain loop here is the definition of what Run's parallel probes must add up to.
func TestAgreesWithPlainConversationsOnAnyNumberOfCores(t *testing.T) {
	opts := skillcue.Options{Workdir: t.TempDir(), OnlySources: true}
	for i, keywords := range benchdata.GeneratedKeywords() {
		opts.Skills = append(opts.Skills, skillcue.Skill{Name: fmt.Sprint("s", i), Triggers: keywords, Body: "Text."})
	}
	skills, err := skillcue.Open(t.Context(), opts)
	check(t, err)
	var lines []string
	want, conversations := map[string][2]int{}, map[int]*skillcue.Conversation{}
	for i, message := range benchdata.GeneratedMessages(900) {
		id := i * i % 397
		if i%50 == 0 {
			message = "/s3 " + message
		}
		if conversations[id] == nil {
			conversations[id] = skills.NewConversation()
		}
		result, err := conversations[id].Message(t.Context(), message)
		check(t, err)
		for _, f := range result.Fired {
			want[f.Name] = [2]int{want[f.Name][0] + 1, want[f.Name][1] + f.Tokens}
		}
		quoted, _ := json.Marshal(message)
		lines = append(lines, fmt.Sprintf(`{"conversation": "c%d", "text": %s}`, id, quoted))
	}
	prose := opts
	prose.TriggerScope = trigger.ScopeProse
	one := play(t, replay.Options{Skills: opts, Against: &prose, Workers: 1}, lines...)
	got := map[string][2]int{}
	for _, s := range one.Skills {
		if s.Fires > 0 {
			got[s.Name] = [2]int{s.Fires, s.Tokens}
		}
	}
	equal(t, "fires and tokens", got, want)
	equal(t, "fires lost", one.Against.Lost-one.Against.Gained, one.Fires-one.Against.Fires)
	seven := play(t, replay.Options{Skills: opts, Against: &prose, Workers: 7}, lines...)
	equal(t, "the report of 7 workers", seven, one)
}

func TestAQuietConversationKeepsLittle(t *testing.T) {
	const conversations = 20_000
	var input strings.Builder
	for i := range conversations {
		fmt.Fprintf(&input, `{"conversation": "c%d", "text": "%s"}`+"\n", i, strings.Repeat("nothing ", 50))
	}
	live := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	var heap []int // at each fire: before those conversations, and after them
	play(t, replay.Options{Workers: 1, OnFire: func(replay.Fire) error { heap = append(heap, live()); return nil }},
		`{"text": "git"}`, input.String()+`{"text": "git"}`)
	if each := (heap[1] - heap[0]) / conversations; each > 300 {
		t.Errorf("a conversation keeps %d bytes", each)
	}
}

func TestPlayTakesMessagesFromAnIterator(t *testing.T) {
	files := everyKind()
	files["ticket.md"] = "---\ntriggers: [jira]\ntrigger-patterns: ['ENG-\\d+']\n---\nLink the ticket."
	opts := replay.Options{Skills: project(t, files)}
	events := func(last error, texts ...string) iter.Seq2[transcript.Event, error] {
		return func(yield func(transcript.Event, error) bool) {
			for _, text := range texts {
				if !yield(transcript.Event{Conversation: "one", Text: text}, last) {
					return
				}
			}
		}
	}
	r, err := replay.Play(t.Context(), events(nil, "see eng-12", "and ENG-13"), opts)
	check(t, err)
	pattern := skillNamed(t, r, "ticket").Triggers[1]
	equal(t, "the pattern's fires and matches", []int{pattern.Fires, pattern.Matches, r.Conversations}, []int{1, 2, 1})
	for last, texts := range map[error][]string{transcript.ErrNoMessages: nil, io.ErrClosedPipe: {"a"}} {
		if _, err := replay.Play(t.Context(), events(last, texts...), opts); !errors.Is(err, last) {
			t.Errorf("got %v, want %v", err, last)
		}
	}
}

func TestASkillThatIsNotSelectedIsLeftOut(t *testing.T) {
	opts := project(t, everyKind())
	opts.Selection.IDs = []skillcue.ID{"workspace-1/git"}
	r := play(t, replay.Options{Skills: opts}, "git and helm", "helms")
	equal(t, "status", skillNamed(t, r, "helm").Status, replay.LeftOut)
	equal(t, "findings", codes(r), nil)
}
