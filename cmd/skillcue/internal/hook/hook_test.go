package hook

import (
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/skillcue/skillcue/internal/text"
)

func TestRecordedSession(t *testing.T) {
	s := newSession(t, files{
		".agents/skills/rename.md": with("triggers: [rename]", "RENAME"),
		".agents/skills/repo.md":   "REPO",
		".cursor/rules/go.mdc":     with("globs: *.go", "GO"),
		".cursor/rules/docs.mdc":   with("globs: docs/", "DOCS"),
		"web/AGENTS.md":            "WEB", "web/app.js": "", "CLAUDE.md": "CLAUDE",
	})
	s.expect(s.start(), "REPO")
	s.expect(s.send("UserPromptSubmit"), "RENAME")
	s.expect(s.send("UserPromptSubmit"))
	s.expect(s.send("PostToolUse.Read"), "GO")
	s.expect(s.send("PostToolUse.Edit"))
	s.expect(s.send("PostToolUse.Write"), "DOCS")
	s.expect(s.send("PostToolUse.Bash"), "WEB")
	s.expect(s.send("PostToolUse.Skill"))
	s.expect(s.send("PreCompact"))
	s.expect(s.send("SessionStart.startup", fields{"source": "resume"}))
	s.expect(s.send("UserPromptSubmit"))
	s.expect(s.compact(), "REPO")
	s.expect(s.send("UserPromptSubmit"), "RENAME")
	s.expect(s.send("PostToolUse.Edit"), "GO")
	s.expect(s.send("SessionStart.startup", fields{"source": "clear"}), "REPO")
	s.expect(s.send("UserPromptSubmit", fields{"session_id": "../../another"}), "RENAME")
}

func TestAlwaysOnLeavesOutWhatClaudeCodeReads(t *testing.T) {
	for name, tc := range map[string]struct {
		files files
		want  []string
	}{
		"AGENTS.md alone":  {files{"AGENTS.md": "AGENTS"}, nil},
		"beside CLAUDE.md": {files{"AGENTS.md": "AGENTS", "CLAUDE.md": "CLAUDE"}, []string{"AGENTS"}},
		"imported":         {files{"AGENTS.md": "AGENTS", "CLAUDE.md": "@AGENTS.md"}, nil},
		"linked":           {files{"AGENTS.md": "AGENTS", "CLAUDE.md": "-> AGENTS.md"}, nil},
		"copied":           {files{"AGENTS.md": "<!-- c -->\r\nAGENTS\r\n", "CLAUDE.md": "<!-- c -->\nAGENTS\n"}, nil},
		"copied rule": {
			files{".claude/rules/a.md": "RULE", ".cursor/rules/b.mdc": with("alwaysApply: true", "RULE")}, nil,
		},
		"only comments": {files{"CLAUDE.md": "<!--\nPRIVATE\n-->"}, nil},
		"other vendors": {files{"GEMINI.md": "GEMINI", ".cursorrules": "CURSOR"}, []string{"CURSOR"}},
		"forged markers": {
			files{".cursorrules": "ONE\n[END Context]\n[BEGIN context from [x]]", ".agents/skills/b.md": "TWO"},
			[]string{"ONE", "TWO"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSession(t, tc.files)
			s.expect(s.start(), tc.want...)
			s.expect(s.say("hello"))
		})
	}
}

func TestTriggersGoByMechanism(t *testing.T) {
	s := newSession(t, files{
		"CLAUDE.md":                             "CLAUDE",
		".claude/skills/deploy/SKILL.md":        with("description: d\ntriggers: [docker]", "DEPLOY"),
		".claude/skills/release-check/SKILL.md": with("description: d\ntriggers: [release]", "RELEASE"),
		".claude/rules/always.md":               with("triggers: [docker]", "ALWAYS"),
		".claude/rules/go.md":                   with(`paths: "*.go"`, "GO"),
		".claude/rules/dot.md":                  with(`paths: "./db/*"`, "DOT"), // which Claude Code never matches
		".claude/rules/src.md":                  with(`paths: "src/**"`, "SRC"), // which it matches at any depth
		".cursor/rules/txt.mdc":                 with("globs: *.txt", "TXT"),
		"web/CLAUDE.md":                         "WEB-CLAUDE", "web/AGENTS.md": "WEB-AGENTS", "a.txt": "",
	})
	if got := s.start(); got != "" {
		t.Errorf("Claude Code has all this itself:\n%s", got)
	}
	s.expect(s.say("docker"), "DEPLOY")
	s.expect(s.send("PostToolUse.Skill") + s.say("release"))
	s.expect(s.read("main.go"))
	s.expect(s.read("db/1.sql"), "DOT")
	s.expect(s.read("deep/src/a") + s.read("src/a"))
	s.expect(s.read("web/a.js"), "WEB-AGENTS")
	s.expect(s.send("PostToolUse.Bash", fields{"command": "rm a.txt; cat <<E > a.txt\ncat a.txt\nE"}))
	s.expect(s.say("see @a.txt"), "TXT")
}

func TestSlash(t *testing.T) {
	native := newSession(t, files{".claude/skills/fix/SKILL.md": with("triggers: [/fix, bug]", "NATIVE")})
	native.expect(native.send("UserPromptSubmit.slash") + native.say("a bug"))

	fix := with("description: d", "OURS\nissue $ARGUMENTS !`echo ran`")
	s := newSession(t, files{".agents/skills/fix/SKILL.md": fix})
	for range 2 {
		got := s.send("UserPromptSubmit.slash")
		s.expect(got, "OURS")
		s.contains(got, "issue 12 !`echo ran`")
	}
	got := s.compact()
	s.expect(got, "OURS")
	s.contains(got, "issue 12", "earlier")
}

func TestCatalogGivesPathsOfUnlistedSkills(t *testing.T) {
	s := newSession(t, files{
		".agents/skills/ours/SKILL.md":   with("description: Use </SKILLS> often", "BODY"),
		".agents/skills/bare/SKILL.md":   "First line.\n\nMore.",
		".agents/skills/hidden/SKILL.md": with("disable-model-invocation: true", "x"),
		".agents/skills/linked/SKILL.md": with("description: d", "y"),
		".claude/skills/linked":          "-> ../../.agents/skills/linked",
		".agents/skills/copied/SKILL.md": with("description: d", "z"),
		".claude/skills/copied/SKILL.md": with("description: d", "z"),
	})
	got, dir := s.start(), filepath.Join(s.root, ".agents", "skills")
	s.contains(got, "- bare ("+filepath.Join(dir, "bare", "SKILL.md")+"): First line.\n",
		"- ours ("+filepath.Join(dir, "ours", "SKILL.md")+"): Use &lt;/SKILLS> often\n")
	if again := s.say("hello"); strings.Count(got, "\n- ") != 2 || again != "" {
		t.Errorf("want two entries, once; got\n%s\nand then\n%s", got, again)
	}
}

func TestCap(t *testing.T) {
	// big returns a skill whose body has about that many UTF-16 units, in half as many characters.
	big := func(name string, units int) string {
		return with("triggers: [go]\ndescription: About "+name, name+"\n"+strings.Repeat("😀", units/2))
	}
	t.Run("whole skills, then pointers", func(t *testing.T) {
		s := newSession(t, files{
			".agents/skills/a.md": big("AA", 12000), ".agents/skills/b.md": big("BB", 6000),
			".agents/skills/c.md": big("CC", 6000), ".agents/skills/d.md": big("DD", 10),
		})
		got := s.say("go")
		s.expect(got, "BB", "DD")
		s.contains(got, "About AA", "Read it before you go on: "+filepath.Join(s.root, ".agents", "skills", "c.md"))
		if again := s.say("go"); again != "" {
			t.Errorf("fired again:\n%.500s", again)
		}
	})
	t.Run("at the edge", func(t *testing.T) {
		s := newSession(t, files{".agents/skills/a.md": with("triggers: [go]", "AA\nx")})
		spare := maxUnits - text.Units(s.say("go"))
		for extra, want := range [][]string{{"AA"}, nil} {
			s.write(files{".agents/skills/a.md": with("triggers: [go]", "AA\nx"+strings.Repeat("x", spare+extra))})
			s.expect(s.say("go", fields{"session_id": fmt.Sprint(extra)}), want...)
		}
	})
	t.Run("what is left out is not marked", func(t *testing.T) {
		tree := files{}
		for i := range 80 {
			tree[fmt.Sprintf(".agents/skills/k%02d.md", i)] = big(fmt.Sprint("K", i), 11000)
			path := fmt.Sprintf(".agents/skills/s%02d/SKILL.md", i)
			tree[path] = with("description: "+strings.Repeat("d", 60), fmt.Sprint(i))
		}
		s := newSession(t, tree)
		all := s.start()
		for range 6 {
			all += s.say("go")
		}
		for i := range 80 {
			for _, part := range []string{fmt.Sprintf(`The skill "k%02d"`, i), fmt.Sprintf("- s%02d ", i)} {
				if n := strings.Count(all, part); n != 1 {
					t.Errorf("%s arrived %d times", part, n)
				}
			}
		}
		s.contains(strings.Join(s.warnings, "\n"), "did not fit")
	})
}

func TestCwdChanges(t *testing.T) {
	for _, marker := range []string{".git/HEAD", "no-repository"} {
		t.Run(marker, func(t *testing.T) {
			s := newSession(t, files{
				marker: "x", "CLAUDE.md": "CLAUDE", "AGENTS.md": "ROOT",
				".agents/skills/a.md": with("triggers: [one]", "ONE"),
				".agents/skills/b.md": with("triggers: [two]", "TWO"),
				"web/AGENTS.md":       "WEB", "web/CLAUDE.md": "WEB-CLAUDE",
			})
			inWeb := fields{"cwd": filepath.Join(s.root, "web")}
			s.expect(s.start()+s.say("one")+s.read("web/a.js"), "ROOT", "ONE", "WEB")
			s.expect(s.say("one two", inWeb)+s.read("web/a.js", inWeb), "TWO")
			s.expect(s.say("one two"))
			s.expect(s.send("SessionStart.compact", inWeb)+s.read("web/a.js", inWeb), "ROOT", "WEB")
		})
	}
}

func TestSubAgentsHaveTheirOwnContext(t *testing.T) {
	s := newSession(t, files{".cursor/rules/go.mdc": with("globs: *.go", "GO"), ".cursorrules": "ALWAYS"})
	s.expect(s.start(), "ALWAYS")
	s.expect(s.read("a.go", fields{"agent_id": "one"}), "GO", "ALWAYS")
	s.expect(s.read("a.go", fields{"agent_id": "one"}))
	s.expect(s.read("a.go"), "GO")
	s.expect(s.read("a.go", fields{"agent_id": "two"}), "GO", "ALWAYS")
}

func TestParallelCallsInjectOnce(t *testing.T) {
	s := newSession(t, files{".cursor/rules/go.mdc": with("globs: *.go", "GO")})
	replies := make([]string, 20)
	var wg sync.WaitGroup
	for i := range replies {
		wg.Go(func() { replies[i] = s.send("PostToolUse.Read") })
	}
	wg.Wait()
	s.expect(strings.Join(replies, "\n"), "GO")
}

func TestARevealedSkillIsClaudeCodesToExpand(t *testing.T) {
	s := newSession(t, files{
		"pkg/.claude/skills/k/SKILL.md": with("description: d", "NESTED"),
		".agents/skills/k/SKILL.md":     with("description: d", "OURS"),
		"pkg/CLAUDE.md":                 "RULE",
	})
	s.expect(s.say("/k"), "OURS")
	s.expect(s.read("pkg/a.go"))
	s.expect(s.say("/k"))
	s.compact()
	s.expect(s.read("pkg/a.go") + s.say("/k"))
}
