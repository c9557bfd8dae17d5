package baseline_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/baseline"
	"github.com/skillcue/skillcue/lint"
)

// checkOut writes the fixture to a new folder, with one text replaced, and lints it.
func checkOut(t *testing.T, from, to string) (root string, report lint.Report) {
	t.Helper()
	archive, err := txtar.ParseFile("testdata/version1.txtar")
	if err != nil {
		t.Fatal(err)
	}
	root = t.TempDir()
	for _, f := range archive.Files {
		path, text := filepath.Join(root, f.Name), string(f.Data)
		if filepath.Ext(path) == ".md" {
			text = strings.Replace(text, from, to, 1)
		}
		err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644))
	}
	opts := lint.Options{Load: skillcue.Options{Workdir: root}, Agents: []skillcue.Profile{skillcue.ClaudeCode()}}
	report, lintErr := lint.Run(t.Context(), opts)
	if err := errors.Join(err, lintErr); err != nil || len(report.Diagnostics) < 5 {
		t.Fatal(report, err)
	}
	return root, report
}

// unexcused returns the code and the subject of each finding that is left.
func unexcused(b baseline.Baseline, report lint.Report, root string) (left []string) {
	for i, isExcused := range b.Excuses(report, root) {
		if d := report.Diagnostics[i]; !isExcused {
			left = append(left, string(d.Code)+" "+d.Subject)
		}
	}
	return left
}

func TestEachVersionExcusesItsOwnFindingsOnly(t *testing.T) {
	root, report := checkOut(t, "", "")
	baselines := map[string]baseline.Baseline{"today's": baseline.Of(report, root)}
	for _, name := range []string{"baseline.json", "output.json"} {
		b, err := baseline.Read(filepath.Join(root, name))
		if err != nil {
			t.Fatal(err)
		}
		baselines[name] = b
	}
	for _, c := range []struct {
		name, from, to string
		isReworded     bool
		want           []string
	}{
		{name: "the same"},
		{name: "reworded", isReworded: true},
		{name: "moved down", from: "triggers:", to: "license: MIT\ntriggers:"},
		{name: "one more", from: "[code,", to: "[app, code,", want: []string{"trigger-common app"}},
		{"reworded, and one more", "file]", "file, test]", true, []string{"trigger-common test"}},
		{"reworded, and another code", "name: pdf", "name: Pdf", true, []string{"spec-name Pdf"}},
	} {
		root, report := checkOut(t, c.from, c.to)
		for i := range report.Diagnostics {
			if c.isReworded {
				report.Diagnostics[i].Message = "in other words"
			}
		}
		for name, b := range baselines {
			if got := unexcused(b, report, root); !slices.Equal(got, c.want) {
				t.Errorf("%s, against %s: got %q, want %q", c.name, name, got, c.want)
			}
		}
	}
}

func TestANewFindingDoesNotPassForAMendedOne(t *testing.T) {
	root, report := checkOut(t, "", "")
	b := baseline.Of(report, root)
	for _, c := range []struct{ from, to, want string }{
		{"[code,", "[test,", "trigger-common test"},
		{"guide.md", "notes.md", "link-missing notes.md"},
		{"../src/**", "../lib/**", "glob-never-matches ../lib/**"},
	} {
		root, report := checkOut(t, c.from, c.to)
		if got := unexcused(b, report, root); !slices.Equal(got, []string{c.want}) {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestAFingerprintThatWasTakenOutExcusesNothing(t *testing.T) {
	root, report := checkOut(t, "", "")
	b, err := baseline.Read(filepath.Join(root, "baseline.json"))
	if err != nil {
		t.Fatal(err)
	}
	b.Fingerprints = b.Fingerprints[1:]
	if got := unexcused(b, report, root); len(got) != 1 {
		t.Errorf("got %q, want one finding", got)
	}
}
