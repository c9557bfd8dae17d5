package hook

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/skillcue/skillcue"
)

func (s *session) setState(data []byte) {
	err := errors.Join(os.MkdirAll(filepath.Dir(s.stateFile()), 0o700), os.WriteFile(s.stateFile(), data, 0o600))
	if err != nil {
		s.Fatal(err)
	}
}

// The fixture is frozen: every release must read it.
func TestStateVersion1(t *testing.T) {
	tree := files{".agents/skills/fix/SKILL.md": with("description: d", "FIX")}
	for _, name := range []string{"by-file", "by-copy", "by-text", "fresh"} {
		tree[".agents/skills/"+name+".md"] = with("triggers: [go]", strings.ToUpper(name))
	}
	s := newSession(t, tree)
	s.setState(s.fixture("state-v1"))
	got := s.say("go")
	s.expect(got, "FRESH")
	s.expect(s.say("go", fields{"agent_id": "agent-1"}), "BY-COPY", "BY-FILE", "BY-TEXT")
	s.expect(s.compact(), "FIX")
	if len(s.warnings) > 0 || strings.Contains(got, "<SKILLS>") {
		t.Errorf("the state was not read in full: %q\n%s", s.warnings, got)
	}
}

func TestUnreadableStateStartsAfresh(t *testing.T) {
	for state, message := range map[string]string{
		``: "damaged", `{"version":1,"contexts":{"":`: "damaged", `{}`: "damaged", `[1]`: "damaged",
		`{"version":3,"contexts":[]}`: "version 3",
	} {
		s := newSession(t, files{".agents/skills/a.md": with("triggers: [go]", "GO")})
		s.setState([]byte(state))
		s.expect(s.say("go"), "GO")
		s.expect(s.say("go"))
		if len(s.warnings) != 1 || !strings.Contains(s.warnings[0], message) {
			t.Errorf("%s: got the warnings %q, want one with %q", state, s.warnings, message)
		}
	}
}

func TestOldStateExpires(t *testing.T) {
	s := newSession(t, files{".agents/skills/a.md": with("triggers: [go]", "GO")})
	age := func(by time.Duration) {
		names, _ := filepath.Glob(filepath.Join(s.config().StateDir, "*"))
		for _, name := range names {
			if err := os.Chtimes(name, time.Time{}, time.Now().Add(-by)); err != nil {
				t.Fatal(err)
			}
		}
	}
	s.expect(s.say("go"), "GO")
	age(maxAge - time.Hour)
	s.expect(s.say("go"))
	age(maxAge + time.Hour)
	s.expect(s.say("go"), "GO")
	age(maxAge + time.Hour)
	s.send("SessionStart.startup", fields{"session_id": "other"})
	if names, _ := filepath.Glob(strings.TrimSuffix(s.stateFile(), "json") + "*"); len(names) > 0 {
		t.Errorf("not swept: %q", names)
	}
}

func TestAFailedRunLosesNothing(t *testing.T) {
	s := newSession(t, files{".agents/skills/a.md": with("triggers: [rename]", "RENAME"), ".cursorrules": "ALWAYS"})
	broken := s.config()
	broken.Options = func(string) (skillcue.Options, error) { return skillcue.Options{}, io.ErrNoProgress }
	reader, closed := io.Pipe()
	reader.Close()
	err := errors.Join(
		Run(t.Context(), strings.NewReader(string(s.fixture("SessionStart.startup"))), io.Discard, broken),
		Run(t.Context(), strings.NewReader(string(s.fixture("UserPromptSubmit"))), closed, s.config()))
	if !errors.Is(err, io.ErrNoProgress) || !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v, want both failures", err)
	}
	s.expect(s.send("UserPromptSubmit"), "RENAME", "ALWAYS")
}

func FuzzState(f *testing.F) {
	seed, _ := os.ReadFile("testdata/state-v1.json")
	f.Add(seed)
	f.Add([]byte(`{"version":1,"start":"/","contexts":{"":null}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		if st, err := decodeState(data); err == nil {
			if m := st.enter(event{kind: prompted, cwd: "/"}); m.Has == nil || m.Listed == nil {
				t.Errorf("%s gives a memory that cannot be written to", data)
			}
		}
	})
}

func FuzzPayload(f *testing.F) {
	seeds, _ := filepath.Glob("testdata/*.json")
	for _, seed := range seeds {
		data, _ := os.ReadFile(seed)
		f.Add(data)
	}
	f.Add([]byte(`{"sessionId":"s","cwd":".","toolName":"bash",` +
		`"toolArgs":{"command":"cat 'a b' | grep -n x c > d <<E"},"toolResult":{"resultType":"success"}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, host := range Hosts() {
			e, err := host.read(data, host.Tools)
			if err == nil && e.kind != ignored && (e.session == "" || e.cwd == "") {
				t.Errorf("%s takes %s for an event, with no session or no folder", host.Name, data)
			}
		}
	})
}

func TestAForkHasWhatItsParentHad(t *testing.T) {
	s := newSession(t, files{
		".agents/skills/dock.md": with("triggers: [docker]", "DOCK"),
		".cursor/rules/a.mdc":    with("alwaysApply: true", "ALWAYS"),
	})
	s.expect(s.start()+"\n"+s.say("docker"), "ALWAYS", "DOCK")
	answered := func(at time.Time) string {
		return `{"type":"assistant","timestamp":"` + at.Format(time.RFC3339Nano) + `"}` + "\n"
	}
	s.write(files{
		"logs/session-1.jsonl": answered(time.Now()), "logs/other.jsonl": answered(time.Now().Add(-time.Hour)),
	})
	fork := fields{"session_id": "fork", "source": "fork", "transcript_path": filepath.Join(s.root, "logs/fork.jsonl")}
	s.expect(s.send("SessionStart.startup", fork) + s.say("docker", fork))
}
