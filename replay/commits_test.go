package replay_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/internal/benchdata"
	"github.com/skillcue/skillcue/internal/git"
	"github.com/skillcue/skillcue/replay"
	"github.com/skillcue/skillcue/replay/transcript"
)

func runGit(tb testing.TB, dir, input string, args ...string) {
	tb.Helper()
	cmd := git.Command(tb.Context(), dir, args...)
	cmd.Stdin = strings.NewReader(input)
	if out, err := cmd.CombinedOutput(); err != nil {
		tb.Fatalf("git %v: %v\n%s", args, err, out)
	}
}

// commit returns a commit for git fast-import. A change is a path to write, or one of its commands.
func commit(branch, subject string, changes ...string) string {
	text := fmt.Sprintf("commit refs/heads/%s\ncommitter T <t@example.com> 1700000000 +0000\ndata %d\n%s\n",
		branch, len(subject), subject)
	for _, change := range changes {
		if command, isCommand := strings.CutPrefix(change, "!"); isCommand {
			text += command + "\n"
		} else {
			text += fmt.Sprintf("M 644 inline %s\ndata %d\n%s\n", change, len(subject), subject)
		}
	}
	return text
}

// repository has the commits, and in its working tree only the files.
func repository(tb testing.TB, files map[string]string, commits ...string) string {
	dir := tb.TempDir()
	runGit(tb, dir, "", "init", "-q", "-b", "main")
	runGit(tb, dir, strings.Join(commits, ""), "fast-import", "--quiet")
	writeFiles(tb, dir, files)
	return dir
}

func writeFiles(tb testing.TB, dir string, files map[string]string) {
	for name, content := range files {
		check(tb, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
		check(tb, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644))
	}
}

func pathRule(glob string) string { return "---\npaths: ['" + glob + "']\n---\nMind " + glob + "." }

func profileNamed(name string) skillcue.Profile {
	all := skillcue.Profiles()
	return all[slices.IndexFunc(all, func(p skillcue.Profile) bool { return p.Name == name })]
}

// firesOn returns each fire as "CONVERSATION SKILL PATH".
func firesOn(t *testing.T, dir, profile string, n int) (fires []string, r *replay.Report) {
	t.Helper()
	opts := replay.Options{Skills: skillcue.Options{Workdir: dir, Home: t.TempDir(), Profile: profileNamed(profile)}}
	opts.OnFire = func(f replay.Fire) error {
		fires = append(fires, strings.TrimSpace(fmt.Sprint(f.Conversation, " ", f.Skill, " ", f.Path)))
		return nil
	}
	r, err := replay.Commits(t.Context(), n, opts)
	check(t, err)
	return fires, r
}

func TestCommitsFireExactly(t *testing.T) {
	rules := map[string]string{
		".claude/rules/api.md": pathRule("api/**"), ".claude/rules/docs.md": pathRule("文档/é *.md"),
		".claude/rules/old.md": pathRule("old/**"), ".agents/skills/docker.md": "---\ntriggers: [docker]\n---\nPin.",
	}
	dir := repository(t, rules,
		commit("main", "Start", "old/a.go", "README.md"),
		commit("main", "Two files of one rule", "api/b.go", "api/c.go"),
		commit("side", "Translate", "!from refs/heads/main", "文档/é 1.md"),
		commit("main", "Merge docker", "!merge refs/heads/side", "文档/é 1.md", "api/merged.go"),
		commit("main", "Rename", "!R old/a.go api/a.go"),
		commit("main", ""),
		commit("main", "Use docker", `"api/\"two\nlines\".go"`),
		commit("main", "Delete\n\nNot about docker.", "!D api/b.go"),
	)
	for _, setting := range []string{"diff.renames=copies", "log.showRoot=false", "i18n.logOutputEncoding=UTF-16"} {
		runGit(t, dir, "", append([]string{"config"}, strings.Split(setting, "=")...)...)
	}
	want := []string{
		"1 api api/b.go", "2 docker", "2 api api/\"two\nlines\".go", "4 api api/a.go", "4 old old/a.go",
		"5 api api/b.go", "6 docs 文档/é 1.md", "7 old old/a.go",
	}
	fires, r := firesOn(t, dir, "universal", 100)
	equal(t, "fires", fires, want)
	equal(t, "commits and touches", []int{r.Conversations, r.Touches}, []int{7, 9})
	fires, _ = firesOn(t, dir, "universal", 4)
	equal(t, "fires of the last four", fires, want[:5])

	// The oldest commit of a shallow clone seems to add every file, unless it is the first of all.
	for depth, want := range map[int][]string{3: want[:3], 7: want} {
		clone := t.TempDir()
		runGit(t, clone, "", "clone", "-q", "--no-checkout", fmt.Sprint("--depth=", depth), "file://"+dir, ".")
		writeFiles(t, clone, rules)
		fires, r = firesOn(t, clone, "universal", 100)
		equal(t, "fires of a shallow clone", fires, want)
		equal(t, "shallow-clone", slices.Contains(codes(r), "shallow-clone"), depth == 3)
	}
}

func TestCommitsFromBelowTheRoot(t *testing.T) {
	dir := repository(t, map[string]string{
		".claude/rules/root.md": pathRule("src/*.go"), "web/.claude/rules/web.md": pathRule("src/*.go"),
		"web/.agents/skills/go.md": pathRule("**/*.go"),
	}, commit("main", "Root", "src/a.go"), commit("main", "Web", "web/src/a.go"), commit("main", "No", "webs/src/a.go"))
	for profile, want := range map[string][]string{
		"claude-code": {"2 .claude/rules/web.md src/a.go", "3 ../.claude/rules/root.md ../src/a.go"},
		"openhands":   {"2 go src/a.go"},
	} {
		fires, _ := firesOn(t, filepath.Join(dir, "web"), profile, 3)
		equal(t, profile, fires, want)
	}
}

func TestCommitsTouchFilesThatAreGone(t *testing.T) {
	dir := repository(t, map[string]string{"api/AGENTS.md": "Version every route."}, commit("main", "A", "api/gone.go"))
	for _, profile := range []string{"copilot", "opencode"} {
		fires, _ := firesOn(t, dir, profile, 1)
		equal(t, profile, len(fires), 1)
	}
}

func TestNoCommitsAreAnError(t *testing.T) {
	opts := replay.Options{Skills: skillcue.Options{Workdir: repository(t, nil), NoHome: true}}
	if _, err := replay.Commits(t.Context(), 5, opts); !errors.Is(err, transcript.ErrNoMessages) {
		t.Errorf("got %v", err)
	}
}

func TestRuleEverywhereNeedsOverFourFifths(t *testing.T) {
	commits := []string{commit("main", "Other", "README.md")}
	for i := range 5 {
		commits = append(commits, commit("main", fmt.Sprint("Change ", i), "src/a.go"))
	}
	for n, want := range map[int]bool{5: false, 6: true} { // 4 of 5, and 5 of 6
		dir := repository(t, map[string]string{".claude/rules/src.md": pathRule("src/**")}, commits[:n]...)
		_, r := firesOn(t, dir, "universal", n)
		equal(t, fmt.Sprint("of ", n), slices.Contains(codes(r), "rule-everywhere"), want)
	}
}

// BenchmarkRatioCommitsToGitLog is a replay of 10,000 commits over "git log --name-only" and one load.
// It should be at most 2. A commit changes three of 3,000 files, under 20 rules and 5 folders' own files.
func BenchmarkRatioCommitsToGitLog(b *testing.B) {
	const n = 10_000
	files := map[string]string{"CLAUDE.md": "Run the checks."}
	for i := range 20 {
		files[fmt.Sprintf(".claude/rules/r%d.md", i)] = pathRule(fmt.Sprintf("pkg%d/**/*.go", i))
		files[fmt.Sprintf("pkg%d/CLAUDE.md", i%5)] = fmt.Sprint("Keep package ", i%5, " small.")
	}
	var commits []string
	for i := range n {
		var paths []string
		for k := range 3 {
			paths = append(paths, fmt.Sprintf("pkg%d/part%d/f%d.go", i%30, (i/30+k)%10, (i/300+k)%10))
			files[paths[k]] = "package p"
		}
		commits = append(commits, commit("main", fmt.Sprint("Mend the parser, step ", i), paths...))
	}
	dir := repository(b, files, commits...)
	runGit(b, dir, "", "repack", "-adfq") // as a clone has it; fast-import's own pack is slow to read
	for _, profile := range []string{"universal", "claude-code"} {
		opts := skillcue.Options{Workdir: dir, NoHome: true, Profile: profileNamed(profile)}
		b.Run(profile, func(b *testing.B) {
			benchdata.Ratio(b, benchdata.Side{Name: "replay", Items: n, Run: func() {
				r, err := replay.Commits(b.Context(), n, replay.Options{Skills: opts})
				check(b, err)
				if r.Conversations != n || r.Fires < n/2 {
					b.Fatalf("%d commits, and %d fires", r.Conversations, r.Fires)
				}
			}}, benchdata.Side{Name: "git-log", Items: n, Run: func() {
				_, err := skillcue.Open(b.Context(), opts)
				check(b, err)
				check(b, exec.CommandContext(b.Context(), "git", "-C", dir, "log", "--name-only").Run())
			}})
		})
	}
}
