//go:build unix

package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	projects  = flag.Uint64("projects", 8, "how many random projects TestAdviceEnds tries")
	firstSeed = flag.Uint64("seed", 0, "the seed of its first project")
)

// TestAdviceEnds follows each remedy on random projects, and then mends each project twice.
func TestAdviceEnds(t *testing.T) {
	for seed := *firstSeed; seed < *firstSeed+*projects; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			r := newRandomRepo(t, seed)
			before := r.deliveries()
			r.checkCommands(before)
			r.checkEdits(before)
			r.checkMending()
		})
	}
}

// A randomRepo is a git repository with skills and rules for several agents. Each body is one line.
type randomRepo struct {
	*testing.T
	random     *rand.Rand
	root, home string
	bodies     map[string]string // by file
}

func (r *randomRepo) pick(items ...string) string { return items[r.random.IntN(len(items))] }

func newRandomRepo(t *testing.T, seed uint64) *randomRepo {
	root, _ := filepath.EvalSymlinks(t.TempDir())
	r := &randomRepo{t, rand.New(rand.NewPCG(seed, 0)), root, t.TempDir(), map[string]string{}}
	agents := r.pick("claude-code, copilot", "claude-code, codex, cursor", "gemini, copilot, cursor",
		"claude-code, copilot, codex", "opencode, claude-code, gemini", "openhands, cursor, claude-code")
	r.write(".skillcue.yaml", "agents: ["+agents+"]\n")
	r.add("AGENTS.md", "", "")
	for range 8 {
		r.addAny()
	}
	r.run("git", "init", "-q")
	r.run("git", "add", "-A")
	r.write(".gitignore", r.pick("", "", "", ".claude/\n", ".agents/\n", "GEMINI.md\n"))
	r.commit()
	return r
}

func (r *randomRepo) addAny() {
	name := r.pick("deploy", "review", "style", "queues", "tides", "docks")
	described := "description: Use when asked about " + name + strings.Repeat(" and more", 10*r.random.IntN(9))
	switch r.random.IntN(10) {
	case 0, 1, 2:
		file := r.pick(".agents", ".claude", ".github") + "/skills/" + name + "/SKILL.md"
		r.add(file, "name: "+name+"\n"+described+r.pick("", "", "\ntriggers: [rollout]", ": all of it"), "")
	case 3, 4:
		head := r.pick("alwaysApply: true", described, "globs: src/**")
		r.add(".cursor/rules/"+name+r.pick(".mdc", ".mdc", ".md"), head, "")
	case 5:
		r.add(".claude/rules/"+name+".md", r.pick("", `paths: ["src/**"]`), "")
	case 6:
		r.add(".github/instructions/"+name+".instructions.md", r.pick(`applyTo: "**"`, `applyTo: "src/**"`), "")
	case 7:
		r.add(r.pick("CLAUDE.md", "GEMINI.md", "src/AGENTS.md"), "", "")
	case 8:
		r.add(".claude/rules/base.md", "", "")
		r.add("CLAUDE.md", "", r.pick("@AGENTS.md\n", "@.claude/rules/base.md\n"))
	default:
		twin := r.pick(".claude/rules/twin.md", ".github/copilot-instructions.md")
		r.bodies[twin] = r.bodies["AGENTS.md"]
		r.write(twin, r.bodies[twin])
	}
}

func (r *randomRepo) add(file, head, imports string) {
	r.bodies[file] = fmt.Sprintf("Mind rule %d at all times.\n", r.random.Uint32())
	if head != "" {
		head = "---\n" + head + "\n---\n"
	}
	r.write(file, head+imports+r.bodies[file])
}

func (r *randomRepo) write(file, text string) {
	r.Logf("write %s: %.90q", file, text)
	file = filepath.Join(r.root, file)
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		r.Fatal(err)
	}
	if err := os.WriteFile(file, []byte(text), 0o644); err != nil {
		r.Fatal(err)
	}
}

// erase takes a line out of a file.
func (r *randomRepo) erase(file, line string) {
	if text, _ := os.ReadFile(filepath.Join(r.root, file)); strings.Contains(string(text), line) {
		r.write(file, strings.Replace(string(text), line, "", 1))
	}
}

// run returns what a command prints, with paths from the root. It may exit with 1, as lint does.
func (r *randomRepo) run(command ...string) string {
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir, cmd.Env = r.root, append(os.Environ(), "HOME="+r.home, "GIT_CONFIG_GLOBAL="+os.DevNull)
	var complaint strings.Builder
	cmd.Stderr = &complaint
	out, err := cmd.Output()
	if code := cmd.ProcessState.ExitCode(); code != 0 && code != 1 {
		r.Fatalf("%v: %v\n%s", command, err, &complaint)
	}
	return strings.ReplaceAll(string(out), r.root+"/", "")
}

func (r *randomRepo) commit() {
	r.run("git", "add", "-A")
	r.run("git", "-c", "user.name=t", "-c", "user.email=t@example.com", "commit", "-qm", "work")
}

func (r *randomRepo) reset() {
	r.run("git", "reset", "-q", "--hard")
	r.run("git", "clean", "-qfdx")
}

// A said is a delivery of compare, or a finding of lint.
type said struct {
	Agent, Source, Verdict, Cause string
	Path, Message                 string
	Remedy                        string
	Carriers                      []string
}

// An answer has the fields of the commands' JSON that the test reads.
type answer struct {
	Agents []struct {
		Name       string
		Deliveries []said
	}
	Diagnostics []said
	Steps       []struct{ Path string }
	Moves       []struct{ From, To string }
}

func (r *randomRepo) ask(args ...string) (a answer) {
	out := r.run(slices.Concat([]string{"skillcue"}, args, []string{"--format", "json"})...)
	if err := json.Unmarshal([]byte(out), &a); err != nil {
		r.Fatalf("%v: %v", args, err)
	}
	return a
}

func (r *randomRepo) deliveries() (all []said) {
	for _, agent := range r.ask("compare").Agents {
		for _, d := range agent.Deliveries {
			d.Agent = agent.Name
			all = append(all, d)
		}
	}
	return all
}

// deliveryOf returns the delivery of the text in a file, or a zero one.
func deliveryOf(all []said, agent, file string) (found said) {
	for _, d := range all {
		if d.Agent == agent && (d.Source == file || found.Source == "" && slices.Contains(d.Carriers, file)) {
			found = d
		}
	}
	return found
}

var namedCommand = regexp.MustCompile(`\brun skillcue ((?:sync|lint)[^,;]*)`)

// checkCommands runs each command that a remedy names, which has to end all that it was named for.
func (r *randomRepo) checkCommands(before []said) {
	byCommand := map[string][]said{}
	for _, s := range slices.Concat(before, r.ask("lint").Diagnostics) {
		if found := namedCommand.FindStringSubmatch(s.Remedy); found != nil {
			byCommand[found[1]] = append(byCommand[found[1]], s)
		}
	}
	for command, promised := range byCommand {
		r.Logf("follow %s", command)
		r.ask(strings.Fields(command)...)
		after, findings := r.deliveries(), r.ask("lint").Diagnostics
		for _, s := range promised {
			now := deliveryOf(after, s.Agent, s.Source)
			isSame := func(f said) bool { return f.Path == s.Path && f.Message == s.Message }
			stays := s.Source != "" && now.Verdict == s.Verdict && now.Cause == s.Cause
			if stays || slices.ContainsFunc(findings, isSame) {
				r.Errorf("%s does not end %+v", command, s)
			}
		}
		r.reset()
	}
}

// checkEdits makes each edit that is advised against a repeat. It has to end that, and cost no agent a text.
func (r *randomRepo) checkEdits(before []said) {
	for _, d := range before {
		kept, isOfCopies := strings.CutPrefix(d.Remedy, "keep it only in ")
		kept, _, _ = strings.Cut(kept, ",")
		switch {
		case strings.HasPrefix(d.Remedy, "remove the import"):
			r.erase("CLAUDE.md", "@"+d.Source+"\n")
		case isOfCopies:
			for _, carrier := range d.Carriers {
				if !strings.HasPrefix(carrier, kept) {
					r.erase(carrier, r.bodies[d.Source])
				}
			}
		default:
			continue
		}
		r.Logf("follow %s", d.Remedy)
		after := r.deliveries()
		for _, had := range before {
			hasIt := func(has said) bool {
				isSame := has.Agent == had.Agent && r.bodies[has.Source] == r.bodies[had.Source]
				return isSame && has.Verdict != "lost" && (has.Cause != d.Cause || has.Source != d.Source)
			}
			if had.Verdict != "lost" && !slices.ContainsFunc(after, hasIt) {
				r.Errorf("after the remedy for %+v, this is lost or still repeated: %+v", d, had)
			}
		}
		r.reset()
	}
}

// checkMending holds one round of lint --fix and sync to doing no harm, and to leaving nothing for a second.
func (r *randomRepo) checkMending() {
	r.ask("lint", "--fix")
	fixed := r.deliveries()
	synced := r.ask("sync", "--move", "--write")
	ignored := r.run("git", "ls-files", "--others", "--ignored", "--exclude-standard")
	for _, step := range synced.Steps {
		if strings.Contains("\n"+ignored, "\n"+step.Path+"\n") {
			r.Errorf("git ignores the output %s", step.Path)
		}
	}
	r.commit()
	after, findings := r.deliveries(), r.ask("lint").Diagnostics
	for _, s := range slices.Concat(after, findings) {
		if namedCommand.MatchString(s.Remedy) {
			r.Errorf("a remedy goes in a circle: %+v", s)
		}
		for _, step := range synced.Steps {
			if strings.HasPrefix(s.Path+"/", step.Path+"/") {
				r.Errorf("lint blames an output: %+v", s)
			}
		}
	}
	for _, had := range fixed {
		file := had.Source
		for _, move := range synced.Moves {
			if move.From == file {
				file = move.To
			}
		}
		has := deliveryOf(after, had.Agent, file)
		isCut := has.Verdict == "cut" && had.Verdict != "cut" && had.Agent != "codex" // which shows no description
		if isCut || had.Verdict != "lost" && has.Verdict == "lost" {
			r.Errorf("sync has turned %+v into %+v", had, has)
		}
	}
	r.ask("lint", "--fix")
	r.ask("sync", "--move", "--write")
	if changed := r.run("git", "status", "--porcelain"); changed != "" {
		r.Errorf("a second round changes:\n%s", changed)
	}
}
