//go:build unix

package edit_test

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/config"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/edit"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/mend"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/migrate"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/reportfile"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/suggest"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/syncer"
	"github.com/skillcue/skillcue/lint"
)

var (
	projects  = flag.Uint64("projects", 16, "how many random projects TestInvariants tries")
	firstSeed = flag.Uint64("seed", 0, "the seed of its first project")
)

// TestInvariants runs random commands on random projects, among the edits of a careless person,
// and holds each command to the invariants of docs/limits.md.
func TestInvariants(t *testing.T) {
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("HOME", t.TempDir())
	for seed := *firstSeed; seed < *firstSeed+*projects; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			p := newProject(t, seed)
			for range 6 {
				p.step(pick(p, p.sync, p.sync, p.sync, p.sync, p.sync, p.fix, p.suggest, p.migrate))
				p.report()
				p.meddle()
			}
		})
	}
}

// A command makes its plan, and returns what carries that out.
type command func() (apply func(*edit.Editor) error, err error)

func (p *project) options() skillcue.Options { return skillcue.Options{Workdir: p.root, NoHome: true} }

func (p *project) agents() []skillcue.Profile {
	names := pick(p, "claude-code,codex", "cursor,codex", "cursor,claude-code", "gemini,copilot")
	p.notef("for %s", names)
	agents, err := config.Agents(strings.Split(names, ","))
	p.must(err)
	return agents
}

func (p *project) sync() (func(*edit.Editor) error, error) {
	opts := syncer.Options{Load: p.options(), Agents: p.agents(), Copy: p.oneIn(2), Move: !p.oneIn(3), Undo: p.oneIn(7)}
	p.notef("sync copy=%v move=%v undo=%v", opts.Copy, opts.Move, opts.Undo)
	plan, err := syncer.New(p.t.Context(), opts)
	return func(e *edit.Editor) error { return plan.Apply(p.t.Context(), e) }, err
}

func (p *project) fix() (func(*edit.Editor) error, error) {
	p.notef("lint --fix")
	plan, err := mend.New(p.t.Context(), lint.Options{Load: p.options(), Agents: p.agents()}, false)
	return func(e *edit.Editor) error { return plan.Apply(p.t.Context(), e) }, err
}

func (p *project) suggest() (func(*edit.Editor) error, error) {
	p.notef("suggest --write")
	var labels strings.Builder
	for i := range 12 {
		fmt.Fprintf(&labels, `{"text": "kubectl %c%[1]c%[1]c", "expect": ["deploy", "review", "other"]}`+"\n", 'a'+i)
	}
	for i := range 400 {
		fmt.Fprintf(&labels, `{"text": "tidy %d", "expect": []}`+"\n", i)
	}
	opts := suggest.Options{Inputs: []string{"-"}, MaxTriggers: 1}
	opts.Read.Stdin = strings.NewReader(labels.String())
	skills, err := skillcue.Open(p.t.Context(), p.options())
	p.must(err)
	report, err := suggest.Run(p.t.Context(), skills, opts)
	return func(e *edit.Editor) error {
		plan, err := report.Plan(p.t.Context(), skills)
		if err != nil {
			return err
		}
		return e.Apply(p.t.Context(), plan, nil)
	}, err
}

func (p *project) migrate() (func(*edit.Editor) error, error) {
	p.notef("migrate --write")
	opts := p.options()
	opts.Home = os.Getenv("HOME")
	plan, err := migrate.New(p.t.Context(), opts)
	return func(e *edit.Editor) error {
		e.BeforeStep = nil // it goes on with the other moves after a failure, each of which is all or nothing
		return plan.Apply(p.t.Context(), e)
	}, err
}

var errDisk = errors.New("the disk fails")

// step runs a command. Someone may edit a file after the plan is made, or a write may fail.
func (p *project) step(plan command) {
	apply, err := plan()
	if err != nil {
		p.notef("refused: %v", err)
		return
	}
	isRaced := p.oneIn(3)
	for _, source := range p.sources {
		if text, err := os.ReadFile(p.abs(source)); err == nil && isRaced && p.oneIn(2) {
			p.write(source, string(text)+"\nMeanwhile "+p.token()+".\n")
		}
	}
	before, published := p.snapshot(), p.published()
	editor, err := edit.Open(p.t.Context(), p.root)
	p.must(err)
	if stepsLeft := p.random.IntN(8); p.oneIn(4) {
		editor.BeforeStep = func(what string) error {
			stepsLeft--
			if stepsLeft != -1 || strings.HasPrefix(what, "remove") && !strings.Contains(path.Base(what), ".") {
				return nil
			}
			return errDisk
		}
	}
	err = apply(editor)
	editor.BeforeStep = nil
	p.must(editor.Close())
	p.notef("result: %v", err)
	after := p.snapshot()
	isMigration := slices.Contains(p.log[max(len(p.log)-3, 0):], "migrate --write")
	if diff := cmp.Diff(before, after, cmp.AllowUnexported(entry{})); err != nil && diff != "" && !isMigration {
		p.failf("4: a command failed, and changed the project:\n%s", diff)
	}
	if err != nil && !isRaced && !errors.Is(err, errDisk) {
		p.failf("the editor refuses a plan that its preview showed")
	}
	p.checkTexts(before, after)
	p.checkGit(published, after)
	p.checkMeaning(before, after)
}

// checkTexts is invariant 1.
func (p *project) checkTexts(before, after snapshot) {
	kept := after.tokens()
	for one := range before.tokens() {
		if !kept[one] && !p.retired[one] && (!p.deleted[one] || p.git("log", "--oneline", "-S"+one) == "") {
			p.failf("1: %s has lost its last copy", one)
		}
	}
}

// checkGit is invariant 2.
func (p *project) checkGit(before map[string]bool, files snapshot) {
	after := p.published()
	for one := range files.tokens() {
		if after[one] && !before[one] {
			p.failf("2: git ignored %s, and would now commit it", one)
		}
		if before[one] && !after[one] && !p.deleted[one] && !p.retired[one] {
			p.failf("2: git would commit %s, and now ignores it", one)
		}
	}
}

var (
	link        = regexp.MustCompile(`\]\((.*?)\)`)
	description = regexp.MustCompile(`(?m)^description: .*`)
)

// checkMeaning is invariant 3.
func (p *project) checkMeaning(before, after snapshot) {
	for name, now := range after {
		was := before[name]
		isSource := slices.Contains(p.sources, name) && !p.deleted[token.FindString(was.text)]
		if isSource && was.text != "" && now.text != "" && was.mode != now.mode {
			p.failf("3: %s has another mode", name)
		}
		for _, found := range link.FindAllStringSubmatch(now.text, -1) {
			target := path.Join(path.Dir(name), found[1])
			_, err := os.Stat(p.abs(target))
			if _, wasThere := before[target]; err != nil && (wasThere || !strings.Contains(was.text, found[0])) {
				p.failf("3: in %s, the link %s leads nowhere", name, found[1])
			}
		}
		if now == was {
			continue
		}
		for _, one := range token.FindAllString(now.text, -1) {
			if p.secret[one] && !p.deleted[one] && now.mode&0o044 != 0 {
				p.failf("3: others can read %s in %s", one, name)
			}
			if p.disabled[one] && !strings.Contains(now.text, "disable-model-invocation: true") {
				p.failf("3: %s turns on %s", name, one)
			}
		}
		lines := description.FindAllString(now.text, -1)
		if path.Base(name) == "SKILL.md" && (len(lines) > 1 || len(lines) == 1 && len(lines[0]) > 1050) {
			p.failf("3: %s has two descriptions, or one that is too long", name)
		}
	}
}

// report aims a page at some path, and checks invariant 5.
func (p *project) report() {
	const page = "<!doctype html>\n<title>Skill replay: x</title>"
	before := p.snapshot()
	name := pick(p, append(slices.Sorted(maps.Keys(before)), "page.html", "page.html")...)
	f, err := reportfile.New(p.root, p.abs(name), reportfile.Page)
	if err == nil {
		_, err = f.Write([]byte(page))
		p.must(errors.Join(err, f.Commit()))
		f.Discard()
	}
	for name, now := range p.snapshot() {
		was, isOld := before[name]
		if isOld && was != now || !isOld && now.mode != fs.FileMode(0o600) {
			p.failf("5: a page took the place of %s, or others can read it", name)
		}
		if !isOld && filepath.Base(name) != "page.html" {
			p.failf("5: a page followed a link to %s", name)
		}
	}
}
